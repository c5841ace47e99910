"""Puts the text of each `@include(file)` in its place, and remembers where each line came from."""

import os
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from daemons.errors import BadInput
from daemons.files.formats.argdown.lines import KEPT
from daemons.model.parsing.faults import shown
from daemons.model.parsing.text import decode_text, read_start

LARGEST_MEGABYTES = 10
DEEPEST = 20
MOST = 1000
_LARGEST = LARGEST_MEGABYTES * 1_000_000
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_INCLUDE = re.compile(
    rf"{KEPT}|//.*|/\*(?s:.*?)(?:\*/|\Z)|<!--(?s:.*?)(?:-->|\Z)|@include\((?P<name>[^)\n]{{1,1000}}+)\)"
)
_FRONT_MATTER = re.compile(r"\s*+={3,}+.*?={3,}+", re.DOTALL)


class Piece(NamedTuple):
    file: Path
    start: int
    text: str


class Spliced:
    """A map's whole text. It may include what lies in its own folder, or in one of `given` that holds it."""

    def __init__(
        self,
        file: str,
        given: Sequence[Path] = (),
        edited: Mapping[Path, str] | None = None,
        *,
        verbatim: bool = False,
    ) -> None:
        """`edited` stands in for included files, by real path. `verbatim` keeps each character in place."""
        self._file, self._given, self._edited, self._verbatim = file, given, edited or {}, verbatim
        self.parts: list[Path] = []
        """The real paths of the included files."""
        self.notes: list[str] = []
        self.pieces: list[Piece] = []
        self._starts: list[tuple[int, str, int]] = [(1, "", 1)]
        """From which line of the whole text on which file's lines follow, and the first of them."""
        self._line, self._blank, self._size, self._followed = 1, True, 0, 0

    def text(self, content: bytes) -> str:
        self._add(content, Path(self._file), "", 0)
        return "".join(piece.text for piece in self.pieces)

    def place(self, line: int) -> str:
        start, name, first = self._starts[max(bisect_right(self._starts, line, key=lambda at: at[0]) - 1, 0)]
        return _place(first + line - start, name)

    def _add(self, content: bytes, path: Path, name: str, depth: int) -> None:
        self._size += len(content)
        if self._size > _LARGEST:
            whole = ", with all that it includes" if name else ""
            raise BadInput(
                f"{self._file}: an Argdown map may be at most {LARGEST_MEGABYTES} MB{whole}; split it"
            )
        text, file = decode_text(content, str(path) if name else self._file), _real(path) if name else path
        text = text if self._verbatim else self._tidied(text, name)
        position, line = 0, 1
        if name and (front := _FRONT_MATTER.match(text)):
            position, line = front.end(), 1 + front[0].count("\n")
            self.notes.append(f"{_place(1, name)}: the front matter of an included file")
        for found in _INCLUDE.finditer(text, position) if "@include(" in text else ():
            if found["name"]:
                line = self._append(Piece(file, position, text[position : found.start()]), name, line)
                position = found.end()
                self._follow(path.parent, found["name"].strip(), _place(line, name), depth + 1)
        self._append(Piece(file, position, text[position:]), name, line)

    def _tidied(self, text: str, name: str) -> str:
        # A tab is one step of indentation in Argdown, and YAML allows none.
        text = re.sub(r"\r\n?", "\n", text).replace("\t", " ").replace("\xa0", " ")
        if control := _CONTROL.search(text):
            place = _place(text.count("\n", 0, control.start()) + 1, name)
            cause = f"it holds the control character {control[0]!r}; save the file as plain UTF-8 text"
            raise BadInput(f"{self._file}: {place}: {cause}")
        return normalize("NFC", text)

    def _append(self, piece: Piece, name: str, line: int) -> int:
        # A line that two files share belongs to the first that writes on it.
        later = not self._blank
        while self._starts and self._starts[-1][0] >= self._line + later:
            self._starts.pop()
        self._starts.append((self._line + later, name, line + later))
        self.pieces.append(piece)
        breaks = piece.text.count("\n")
        self._line += breaks
        self._blank = (self._blank or breaks > 0) and not piece.text.rpartition("\n")[2].strip()
        return line + breaks

    def _follow(self, folder: Path, written: str, place: str, depth: int) -> None:
        fault = f"{self._file}: {place}: cannot include {shown(written)}"
        self._followed += 1
        if depth > DEEPEST or self._followed > MOST:
            raise BadInput(f"{fault}: a map may have {MOST:,} includes, nested {DEEPEST} deep")
        path = Path(os.path.normpath(folder / written.replace("\\", "/")))
        real = _real(path)
        if not self._allowed(real):
            raise BadInput(
                f"{fault}: it is hidden, or outside the folder given; name a folder that holds both"
            )
        if real == _real(Path(self._file)) or real in self.parts:
            self.notes.append(f"{place}: {shown(written)} is in the map already, and is not included again")
            return
        try:
            # Opening a pipe would wait for ever.
            if not real.is_file():
                raise BadInput(f"{fault}: there is no such file")
            content = read_start(real, _LARGEST - self._size + 1)
        except OSError as error:
            raise BadInput(f"{fault}: {error.strerror}") from error
        self.parts.append(real)
        content = self._edited[real].encode() if real in self._edited else content
        self._add(content, path, os.path.relpath(path, Path(self._file).parent), depth)

    def _allowed(self, real: Path) -> bool:
        own = _real(Path(self._file).parent)
        roots = [own, *(root for root in map(_real, self._given) if own.is_relative_to(root))]
        inside = (real.relative_to(root).parts for root in roots if real.is_relative_to(root))
        return any(not any(part.startswith(".") for part in parts) for parts in inside)


def parts_of(path: Path, given: Sequence[Path]) -> list[Path]:
    """The files that a map includes, as far as they can be followed."""
    spliced = Spliced(str(path), given)
    try:
        if path.is_file():
            spliced.text(read_start(path, _LARGEST + 1))
    except (BadInput, OSError):
        pass  # Reading the map will name the cause.
    return spliced.parts


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _place(line: int, name: str) -> str:
    return f"line {line} of {name}" if name else f"line {line}"
