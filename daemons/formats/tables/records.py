"""A table's rows with their cells by meaning, each of which knows where it stands."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from daemons.errors import BadInput
from daemons.formats.faults import Faults, shown, suggestion
from daemons.formats.tables import cells, columns
from daemons.formats.tables.sets import named_kind
from daemons.formats.tables.sheet import read_sheet

T = TypeVar("T")


@dataclass(slots=True)
class Record:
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
    def __init__(self, path: Path, content: bytes, *, first: bool) -> None:
        """A place in any table but the first of a set names its file."""
        self.path, self.faults = path, Faults(str(path))
        self._where = "" if first else f" of {path.name}"
        named = named_kind(path)
        sheet = read_sheet(content, str(path), lambda row: columns.kind_of(row, named)[1], columns.EXPECTED)
        self.kind = str(columns.kind_of(sheet.header, named)[0])
        meanings = columns.meanings(self.kind, sheet.header, named)
        self._refuse_repeats(sheet.header, meanings, sheet.header_line)
        unread: set[int] = set()
        self.records = [self._record(line, row, meanings, unread) for line, row in sheet.rows]
        self.skipped = [
            f"line {sheet.header_line}{self._where}: {self._unread(at, sheet.header[at])}"
            for at in sorted(unread)
        ]

    def _record(self, line: int, row: list[str], meanings: list[str | None], unread: set[int]) -> Record:
        found: dict[str, str] = {}
        for at, (column, cell) in enumerate(zip(meanings, row, strict=True)):
            if cells.is_empty(cell):
                continue
            if column is None:
                unread.add(at)
            else:
                found[column] = f"{found[column]}\n{cell}" if column in found else cell
        return Record(found, line, f"line {line}{self._where}", self.faults)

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
                advice = "rename one" + ("" if self.kind == columns.CLAIMS else ". Claims need a column text")
                raise BadInput(f"{self.path}: line {line}: in a table of {self.kind}, {both}; {advice}")
            if column and column not in columns.LISTS:
                first[column] = name
