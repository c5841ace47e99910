"""From the text of a CSV or TSV file to its header and its rows, whatever the columns mean."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from daemons.errors import BadInput

HEADER_WITHIN = 30
MOST_COLUMNS = 1000
_LONGEST_TOP = 4_000_000
# Among equals the first wins, and a tab leaves the commas of a table with one column alone.
_DELIMITERS = "\t,;|"
_DECLARED = re.compile(r'"?sep=([^\r\n"])', re.IGNORECASE)

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


class NoHeader(BadInput):
    """The file is text, but not the table that was looked for."""


@dataclass
class Sheet:
    delimiter: str
    header_line: int
    header: list[str]
    rows: Iterator[Row]
    """Those below the header that hold anything, each as wide as the header."""


def key(name: str) -> str:
    """A word of a header or a cell, without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, name[:200].casefold()))


def read_sheet(text: str, file: str, score: Callable[[list[str]], int], expected: str) -> Sheet:
    """The header is the row near the top to which `score` gives most, and more than 0."""
    if "\0" in text:
        raise BadInput(f'{file}: it is not text; save it as "CSV UTF-8"')
    declared = _DECLARED.match(text)
    best: tuple[tuple[int, int, int], str, list[str]] | None = None
    for delimiter in declared[1] if declared else _DELIMITERS:
        for line, cells in _top(text, file, delimiter):
            rank = (score(cells[:MOST_COLUMNS]), -line, len(cells))
            if rank[0] and (best is None or rank > best[0]):
                best = rank, delimiter, cells
    if best is None:
        raise NoHeader(f"{file}: none of the first {HEADER_WITHIN} rows is a header; expected {expected}")
    (_, above, _), delimiter, header = best
    if any(header[MOST_COLUMNS:]):
        raise BadInput(f"{file}: line {-above}: a table may have at most {MOST_COLUMNS:,} columns")
    header = header[:MOST_COLUMNS]
    return Sheet(delimiter, -above, header, _body(_rows(text, file, delimiter), file, -above, header))


def likely_header(text: str, file: str) -> list[str]:
    """For a message about a table that is not understood: the first row of the commonest width."""
    rows = [(mark, cells) for mark in _DELIMITERS for _, cells in _top(text, file, mark)]
    counts = Counter((mark, len(cells)) for mark, cells in rows if len(cells) > 1)
    best = max(
        rows, key=lambda row: (counts[row[0], len(row[1])], sum(map(bool, row[1])) > 1), default=("", [])
    )
    return [cell for cell in best[1] if cell]


def _top(text: str, file: str, delimiter: str) -> Iterator[Row]:
    try:
        yield from islice(_rows(text[:_LONGEST_TOP], file, delimiter, strict=False), HEADER_WITHIN)
    except BadInput:
        # The delimiter may be the wrong one. If it is not, reading the rows names the fault.
        return


def _rows(text: str, file: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.replace("\xa0", " ").strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"a cell has over {csv.field_size_limit():,} characters, or a quotation mark is never closed"
            if "limit" in str(error)
            else 'a cell that starts with " must end with one, and have each " inside it doubled'
        )
        raise BadInput(f"{file}: line {line}: {cause}") from error


def _body(rows: Iterator[Row], file: str, header_line: int, header: list[str]) -> Iterator[Row]:
    width = len(header)
    for line, cells in rows:
        if line <= header_line or cells == header:
            continue
        if any(cells[width:]):
            cause = "the row has more cells than the header; put a text that holds the separator in quotes"
            raise BadInput(f"{file}: line {line}: {cause}")
        yield line, cells[:width] + [""] * (width - len(cells))
