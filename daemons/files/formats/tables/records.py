"""A table's rows with their cells by meaning, each of which knows where it stands."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from daemons.errors import BadInput
from daemons.files.formats.tables import cells, columns, date_order, naming
from daemons.files.formats.tables.layout import Layout, Meanings, header_score, layout_of, with_directions
from daemons.files.formats.tables.sets import named_kind
from daemons.files.formats.tables.sheet import NoHeader, Row, key, likely_header, read_sheet
from daemons.model.parsing import values
from daemons.model.parsing.faults import Faults, shown, suggestion
from daemons.model.parsing.text import decode_text
from daemons.settings.importing import Importing

T = TypeVar("T")
_DIRECTIONS = frozenset(("directed", "undirected", "mutual", "mixed"))
_SIGNS = {"1": "supports", "+1": "supports", "-1": "attacks", "0": "unrelated"}
_RELATION_COLUMNS = ("type", "relation")
_COLUMNS_SHOWN = 20


@dataclass(slots=True)
class TableRow:
    cells: dict[str, str]
    """Those that hold something."""
    line: int
    place: str
    faults: Faults

    def fault(self, cause: object) -> None:
        self.faults.add(f"line {self.line}", cause)

    def clean(self, column: str, cleaner: Callable[[str], T], cell: str | None = None) -> T | None:
        try:
            return cleaner(self.cells.get(column, "") if cell is None else cell)
        except ValueError as error:
            self.fault(f"{column}: {error}")
            return None


class Table:
    def __init__(
        self, path: Path, content: bytes, importing: Importing, *, first: bool, export: bool
    ) -> None:
        """A place in any table but the first of a set names its file. `export` is said of the set."""
        self.path, self.faults = path, Faults(str(path))
        self._where = "" if first else f" of {path.name}"
        named = named_kind(path)
        text = decode_text(content, str(path))
        try:
            sheet = read_sheet(
                text, str(path), lambda row: header_score(row, named, importing), columns.EXPECTED
            )
        except NoHeader as error:
            raise NoHeader(f"{error}. {columns_seen(likely_header(text, str(path)))}") from error
        self.header, self.header_line, rows = sheet.header, sheet.header_line, list(sheet.rows)
        self.layout = layout = _layout(self.header, rows, named, importing, export)
        self.kind, self.delimiter = layout.kind, sheet.delimiter
        self._refuse_repeats(self.header, layout.meanings, sheet.header_line)
        if rows and self.kind == columns.LINKS and "type" not in layout.meanings:
            cause = f"no column type says whether a link supports or attacks. {columns_seen(self.header)}"
            self.faults.refuse(f"line {sheet.header_line}", cause)
        signed = any("-1" in _words_in(column, layout, rows) for column in _RELATION_COLUMNS)
        self.words = (_SIGNS if signed else {}) | naming.named_words(importing)
        unread: set[int] = set()
        self.records: list[TableRow] = []
        self.links: list[TableRow] = []
        """Those that stand among the nodes, as in APOC's one file."""
        ends = [at for at, column in enumerate(layout.of_links or ()) if column in ("from", "to")]
        for line, row in rows:
            if layout.of_links and any(row[at] for at in ends):
                self.links.append(self._record(line, row, layout.of_links, unread))
            else:
                self.records.append(self._record(line, row, layout.meanings, unread))
        for column in filter(layout.meanings.__contains__, values.DATES):
            dated = [(record.line, record.cells) for record in self.records]
            date_order.settle(column, dated, importing.date_order, self.faults)
        notes = [self._unread(at, self.header[at]) for at in sorted(unread)]
        if layout.assumed:
            start, end = (self.header[at] for at in layout.assumed)
            other = shlex.join(["--column", f"from={end}", "--column", f"to={start}"])
            notes.insert(
                0, f"{shown(start)} is taken to support or attack {shown(end)}; for the reverse, give {other}"
            )
        self.skipped = [f"line {sheet.header_line}{self._where}: {note}" for note in notes]

    def _record(self, line: int, row: list[str], meanings: Meanings, unread: set[int]) -> TableRow:
        found: dict[str, str] = {}
        for at, (column, given) in enumerate(zip(meanings, row, strict=True)):
            cell = self.words.get(cells.folded(given), given) if column in _RELATION_COLUMNS else given
            if cells.is_empty(cell):
                continue
            if column is None:
                unread.add(at)
            else:
                found[column] = f"{found[column]}\n{cell}" if column in found else cell
        return TableRow(found, line, f"line {line}{self._where}", self.faults)

    def _unread(self, at: int, name: str) -> str:
        if not name:
            return f"column {at + 1} has no header"
        known = dict.fromkeys(sorted(columns.NAMES[self.kind].values()))
        return f"unknown column {shown(name)}; {suggestion(name, known)}"

    def _refuse_repeats(self, header: list[str], meanings: list[str | None], line: int) -> None:
        first: dict[str, str] = {}
        for name, column in zip(header, meanings, strict=True):
            if column in first:
                both = f"the columns {shown(first[column])} and {shown(name)} both stand for {column}"
                advice = "rename one, or choose with --column" + (
                    "" if self.kind == columns.CLAIMS else ". Claims need a column text"
                )
                raise BadInput(f"{self.path}: line {line}: in a table of {self.kind}, {both}; {advice}")
            if column and column not in columns.LISTS:
                first[column] = name


def columns_seen(header: list[str]) -> str:
    """The end of a message about a header that is not understood."""
    names = [shown(name) for name in header if name]
    listed = ", ".join(names[:_COLUMNS_SHOWN] + ["…"] * (len(names) > _COLUMNS_SHOWN))
    return f"Columns seen: {listed or 'none'}. {naming.COLUMN_ADVICE}"


def _layout(
    header: list[str], rows: list[Row], named: str | None, importing: Importing, export: bool
) -> Layout:
    layout = layout_of(header, named, importing, export)
    assert layout, "the header was chosen for having one"
    # Gephi's Type is known only by what it holds, and would otherwise stand for the type of link.
    for at in (at for at, name in enumerate(header) if key(name) == "type" and layout.kind == columns.LINKS):
        if (held := {key(row[at]) for _, row in rows} - {""}) and held <= _DIRECTIONS:
            return with_directions(layout, header, at)
    return layout


def _words_in(column: str, layout: Layout, rows: list[Row]) -> set[str]:
    places = [at for at, meaning in enumerate(layout.meanings) if meaning == column]
    return set(map(cells.folded, {row[at] for at in places for _, row in rows}))
