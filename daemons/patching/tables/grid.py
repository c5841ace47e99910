"""A table whose cells keep their spelling, so that changing one leaves the rest of its row alone."""

import re
from pathlib import Path

from daemons.formats.tables import cells, columns
from daemons.formats.tables.sets import named_kind
from daemons.formats.tables.sheet import read_sheet


class Grid:
    def __init__(self, path: Path, text: str) -> None:
        named = named_kind(path)
        sheet = read_sheet(text.encode(), str(path), lambda row: columns.kind_of(row, named)[1], "")
        self.kind = str(columns.kind_of(sheet.header, named)[0])
        self.columns = columns.meanings(self.kind, sheet.header, named)
        self.lines = [line for line, _ in sheet.rows]
        """Where each row below the header starts. It stays the row's name while the grid is edited."""
        self._header, self._ended = sheet.header_line, text.endswith("\n")
        splits = {one: _split(text, one) for one in ("\t,;|" if path.suffix.lower() == ".tsv" else ",\t;|")}
        self.delimiter = next(
            (one for one in splits if list(map(_value, splits[one].get(self._header, ()))) == sheet.header),
            ",",
        )
        self._rows = splits[self.delimiter]

    @property
    def text(self) -> str:
        return "\n".join(map(self.delimiter.join, self._rows.values())) + "\n" * self._ended

    def get(self, line: int, column: str) -> str:
        return "\n".join(self.filled(line, column).values())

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
        quoted = (value and row[at].startswith('"')) or re.search(f'["\n{self.delimiter}]', value)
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
    cell = re.compile(rf'( *"(?:[^"]|"")*+"[^{delimiter}\n]*|[^{delimiter}\n]*)([{delimiter}\n])')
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
