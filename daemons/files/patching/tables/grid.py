"""A table whose cells keep their spelling, so that changing one leaves the rest of its row alone."""

import re
from pathlib import Path

from daemons.files.formats.tables import cells
from daemons.files.formats.tables.columns import CLAIMS
from daemons.files.formats.tables.reader import tables_of
from daemons.files.formats.tables.records import Table
from daemons.files.patching.editor import Texts
from daemons.settings.importing import Importing

_STAND_INS = {"text": ("title", "name"), "id": ("handle",)}
"""The columns of a tool's export that serve where it lacks ours."""


def grids_of(texts: Texts, importing: Importing) -> dict[Path, "Grid"]:
    tables = tables_of({path: text.encode() for path, text in texts.items()}, importing)
    return {table.path: Grid(table, texts[table.path]) for table in tables}


class Grid:
    def __init__(self, table: Table, text: str) -> None:
        path, self.kind, self._words = table.path, table.kind, table.words
        self.columns = list(table.layout.meanings)
        for ours, others in _STAND_INS.items() if table.layout.export and self.kind == CLAIMS else ():
            if ours not in self.columns and (
                found := [column for column in others if column in self.columns]
            ):
                self.columns[self.columns.index(found[0])] = ours
        self.lines = [record.line for record in table.records]
        """Where each row below the header starts. It stays the row's name while the grid is edited."""
        self._header, self._ended = table.header_line, text.endswith("\n")
        # A table of one column shows no delimiter, and may gain a second column.
        usual = "\t" if path.suffix.lower() == ".tsv" else ","
        self.delimiter = table.delimiter if len(table.header) > 1 else usual
        self._rows = _split(text, self.delimiter)

    @property
    def text(self) -> str:
        return "\n".join(map(self.delimiter.join, self._rows.values())) + "\n" * self._ended

    def get(self, line: int, column: str) -> str:
        return "\n".join(self.filled(line, column).values())

    def relation(self, line: int, column: str) -> tuple[str | None, bool]:
        """The type of link that a cell names, and whether it is in the passive."""
        word = self._words.get(cells.folded(cell := self.get(line, column)), cell)
        return cells.known_relation(word), cells.is_passive(word)

    def word(self, type_: str, column: str) -> str:
        """For a type of link: as another row has it, or the user has named it, or like the other words."""
        used = (self.get(at, column) for at in self.lines if self.relation(at, column) == (type_, False))
        named = (theirs for theirs, ours in self._words.items() if ours == type_.lower())
        if known := next(used, None) or next(named, None):
            return known
        like = next((self.get(at, column) for at in self.lines if self.relation(at, column)[0]), "")
        short = {"SUPPORTS": "pro", "ATTACKS": "con"}
        word = short.get(type_, type_.lower()) if like.lower() in short.values() else type_.lower()
        return word.upper() if like.isupper() else word.title() if like.istitle() else word

    def filled(self, line: int, column: str) -> dict[int, str]:
        """By position, since a column such as `source` may be repeated."""
        row = zip(self.columns, self._rows[line], strict=False)
        found = {at: _value(cell) for at, (name, cell) in enumerate(row) if name == column}
        return {at: value for at, value in found.items() if not cells.is_empty(value)}

    def set(self, line: int, column: str, value: str) -> None:
        if self.get(line, column) == value:
            return
        if column not in self.columns:
            self.columns.append(column)
            self.put(self._header, len(self.columns) - 1, column)
        for at in self.filled(line, column):
            self.put(line, at, "")
        self.put(line, self.columns.index(column), value)

    def put(self, line: int, at: int, value: str) -> None:
        row = self._rows[line]
        row += [""] * (at + 1 - len(row))
        quoted = (value and row[at].startswith('"')) or any(
            mark in value for mark in ('"', "\n", self.delimiter)
        )
        row[at] = '"' + value.replace('"', '""') + '"' if quoted else value

    def add(self, given: dict[str, str]) -> int:
        line = max(self._rows) + 1
        self._rows[line] = [""] * len(self.columns)
        self.lines.append(line)
        for column, value in given.items():
            self.set(line, column, value)
        return line

    def remove(self, line: int) -> None:
        del self._rows[line]
        self.lines.remove(line)


def _split(text: str, delimiter: str) -> dict[int, list[str]]:
    mark = re.escape(delimiter)
    cell = re.compile(rf'( *"(?>(?:[^"]++|"")*)"[^{mark}\n]*|[^{mark}\n]*)([{mark}\n])')
    rows: dict[int, list[str]] = {}
    start = line = 1
    for found in cell.finditer(text.removesuffix("\n") + "\n"):
        rows.setdefault(start, []).append(found[1])
        line += found[0].count("\n")
        start = line if found[2] == "\n" else start
    return rows


def _value(cell: str) -> str:
    if (cell := cell.strip()).startswith('"'):
        cell = cell[1:].removesuffix('"').replace('""', '"')
    return cell.replace("\xa0", " ").strip()
