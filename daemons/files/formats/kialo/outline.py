"""The lines of an export as a title, numbered entries and numbered sources."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from daemons.errors import BadInput
from daemons.model.parsing.faults import Faults, shown
from daemons.model.parsing.text import decode_text

DEEPEST = 100
MOST_ENTRIES = 200_000
LONGEST_ENTRY = 10_000
HEAD = 65_536
"""This much of its start tells an export from another text."""

_TITLE = re.compile(r"discussion (?:title|name) ?:(.*)", re.IGNORECASE)
NUMBER = r"(?>[0-9]+(?:\.[0-9]+)*)"
_ENTRY = re.compile(rf"({NUMBER})(\.?) ?(?:(pro|con|thesis|question) ?:)?(.*)", re.IGNORECASE)
_SOURCE = re.compile(r"\[([0-9]{1,9})\](?!\((?i:http|www)) ?(.+)")
_ITEM = re.compile(r"(?<!\S)([0-9]{1,3})[.)](?!\S)")
_SIGN = re.compile(r"discussion (?:title|name) ?:|[0-9]\. (?:pro|con|thesis):", re.IGNORECASE)
_HEADING = "sources:"
_OPENING, _CLOSING = ('"', "“"), ('"', "”")

Lines = list[tuple[int, str]]


@dataclass
class NumberedClaim:
    number: str
    line: int
    role: str
    """pro, con, thesis or question."""
    text: str
    labelled: bool = True
    in_block: bool = False
    """Whether its text stands below its number, as in the export that lists sources."""

    @property
    def parent(self) -> str:
        return self.number.rpartition(".")[0]


@dataclass
class KialoExport:
    title: str = ""
    entries: dict[str, NumberedClaim] = field(default_factory=dict)
    sources: dict[str, tuple[int, str]] = field(default_factory=dict)
    """By number: the line, and the address or title."""
    quotes: dict[str, str] = field(default_factory=dict)
    """By the source's number, without the quotation marks."""
    skipped: list[str] = field(default_factory=list)


class _Ahead(NamedTuple):
    """What follows a line that has a number but no label, as far as the next line with both."""

    labelled: str = ""
    """That line's number."""
    repeated: bool = False
    """Whether the first line's number comes again on the way."""


def is_kialo(text: str) -> bool:
    return bool(_SIGN.search(text[:HEAD]))


def read_outline(content: bytes, file: str) -> KialoExport:
    text = decode_text(content, file)
    outline, faults, lines = KialoExport(), Faults(file), list(_lines(text, file))
    below = _read_entries(outline, lines, faults)
    _check_unlabelled(outline, faults)
    if not outline.entries:
        faults.add("line 1", 'no claim follows; expected a thesis numbered "1."')
    for entry in outline.entries.values():
        if not entry.text:
            faults.add(f"line {entry.line}", f"{entry.number} has no text")
        if entry.parent and entry.parent not in outline.entries:
            faults.add(f"line {entry.line}", f"{entry.number} stands under {entry.parent}, which is missing")
        elif not entry.parent and entry.role in ("pro", "con"):
            faults.add(f"line {entry.line}", f"{entry.number} is a {entry.role} with no claim above it")
        elif entry.parent and entry.role == "thesis" and "." not in entry.parent:
            # The one-line export does not label its root.
            outline.entries[entry.parent].role = "question"
    _read_sources(outline, below, faults)
    faults.raise_any()
    return outline


def _lines(text: str, file: str) -> Iterator[tuple[int, str]]:
    for at, line in enumerate(io.StringIO(text, newline=None), 1):
        if "\0" in line:
            raise BadInput(f"{file}: line {at}: not text (it has a zero byte); save the file as UTF-8")
        # DOS tools end a file with Ctrl-Z.
        if words := line.rstrip("\x1a").split():
            yield at, " ".join(words)


def _read_entries(outline: KialoExport, lines: Lines, faults: Faults) -> Lines:
    """Reads as far as the line that opens the sources, and returns the lines below it."""
    entry: NumberedClaim | None = None
    title_follows = False
    preface: list[int] = []
    below: Lines = []
    ahead, only_heading = _ahead(lines), sum(line.lower() == _HEADING for _, line in lines) == 1
    for index, (at, line) in enumerate(lines):
        if title := _TITLE.fullmatch(line):
            if entry is None:
                outline.title = title[1].strip()
                title_follows = not outline.title
                continue
            if entry.text:
                faults.refuse(f"line {at}", "a second debate starts here; keep each in a file of its own")
        if (
            entry
            and entry.text
            and line.lower() == _HEADING
            and (_ends_the_claims(lines, index, entry) or (only_heading and _is_cited(outline, lines, index)))
        ):
            below = lines[index + 1 :]
            break
        if started := _entry(outline, entry, at, line, ahead.get(at, _Ahead())):
            entry = started
            _add(outline, entry, faults)
        elif entry:
            entry.text = f"{entry.text} {line}".lstrip()
        elif title_follows:
            outline.title, title_follows = line, False
        else:
            preface = [*preface[:1], at]
        if entry and len(entry.text) > LONGEST_ENTRY:
            cause = f"the claim is longer than the limit of {LONGEST_ENTRY:,} characters"
            faults.refuse(f"line {entry.line}", cause)
    if preface:
        place = f"line {preface[0]}" if len(preface) == 1 else f"lines {preface[0]} to {preface[1]}"
        outline.skipped.append(f"{place}: text before the first claim")
    return below


def _ahead(lines: Lines) -> dict[int, _Ahead]:
    ahead, labelled, seen = {}, "", set[str]()
    for at, line in reversed(lines):
        if (found := _ENTRY.fullmatch(line)) and found[3]:
            labelled, seen = found[1], set()
        elif found and found[2]:
            ahead[at] = _Ahead(labelled, found[1] in seen)
            seen.add(found[1])
    return ahead


def _entry(
    outline: KialoExport, last: NumberedClaim | None, at: int, line: str, ahead: _Ahead
) -> NumberedClaim | None:
    """The entry that a line starts. A claim's own text may start with a number too, or hold a list."""
    if not (found := _ENTRY.fullmatch(line)):
        return None
    text = found[4].strip()
    entry = NumberedClaim(found[1], at, (found[3] or "thesis").lower(), text, bool(found[3]), not text)
    if entry.labelled:
        return entry
    if not found[2] or line[found.end(2) : found.end(2) + 1].strip() or (last and not last.text):
        return None
    if last is None:
        return entry if entry.number == "1" else None
    items = _ITEM.findall(last.text)
    too_early = bool(ahead.labelled) and _order(entry.number) >= _order(ahead.labelled)
    if entry.parent in outline.entries:
        in_list = too_early or entry.number in outline.entries or f" {entry.parent}.1. " in last.text
        return None if items and in_list else entry
    root = last.number.partition(".")[0]
    if len(root) > 8 or entry.number != str(int(root) + 1) or too_early:
        return None
    if root not in items or entry.number in items or (ahead.labelled and not ahead.repeated):
        return entry
    if not ahead.labelled and not ahead.repeated and not last.in_block:
        advice = f'if it is a thesis, write "{entry.number}. Thesis:"'
        outline.skipped.append(f"line {at}: read as an item of a list in the claim above; {advice}")
    return None


def _order(number: str) -> list[tuple[int, str]]:
    return [(len(part), part) for part in number.split(".")]


def _check_unlabelled(outline: KialoExport, faults: Faults) -> None:
    """Only a thesis has no label. It stands under a question, or under a title that nothing argues about."""
    argued = {entry.parent for entry in outline.entries.values() if entry.role in ("pro", "con")}
    for entry in outline.entries.values():
        if entry.labelled or not (parent := outline.entries.get(entry.parent)) or parent.role == "question":
            continue
        # With no pro or con anywhere, "Word:" is rather a label in another language.
        is_title = parent.number not in argued and (argued or not re.match(r"\w+ ?:", entry.text))
        if parent.parent or not (is_title or parent.text.endswith("?")):
            found = shown(f"{entry.number}. {entry.text}")
            faults.add(f"line {entry.line}", f'expected "Pro:" or "Con:" after the number, found {found}')


def _ends_the_claims(lines: Lines, heading: int, last: NumberedClaim) -> bool:
    """Whether "Sources:" heads the export's own list. A writer may also have typed it in a claim."""
    size, listed, quoting = 0, False, False
    for index in range(heading + 1, len(lines)):
        line = lines[index][1]
        if (size := size + len(line)) > LONGEST_ENTRY:
            return True
        starts_again = (
            line.startswith("[1]") and index > heading + 1 and lines[index - 1][1].lower() == _HEADING
        )
        if not (quoting and last.in_block) and (starts_again or _is_labelled_below_the_top(line)):
            return False
        listed = listed or bool(_SOURCE.fullmatch(line))
        quoting = listed and (quoting or line.startswith(_OPENING)) and not line.endswith(_CLOSING)
    return listed or not size


def _is_cited(outline: KialoExport, lines: Lines, heading: int) -> bool:
    """Whether a claim further up cites the first source, so that the list is not the last claim's own."""
    first = _SOURCE.fullmatch(lines[heading + 1][1])
    return bool(first and any(f"[{first[1]}]" in entry.text for entry in [*outline.entries.values()][:-1]))


def _is_labelled_below_the_top(line: str) -> bool:
    return bool((found := _ENTRY.fullmatch(line)) and found[3] and "." in found[1])


def _add(outline: KialoExport, entry: NumberedClaim, faults: Faults) -> None:
    if entry.number.count(".") >= DEEPEST or len(entry.number) > 9 * DEEPEST:
        faults.refuse(f"line {entry.line}", f"the claim is nested more than {DEEPEST} levels deep")
    if len(outline.entries) == MOST_ENTRIES:
        faults.refuse(f"line {entry.line}", f"the debate has more than {MOST_ENTRIES:,} claims")
    if (first := outline.entries.setdefault(entry.number, entry)) is not entry:
        faults.add(f"line {entry.line}", f"the number {entry.number} is already used on line {first.line}")


def _read_sources(outline: KialoExport, lines: Lines, faults: Faults) -> None:
    """A quote may hold any line, even a footnote, so within one only the next source's address counts."""
    number, quoting = "0", False
    below: dict[str, list[str]] = {}
    for at, line in lines:
        if found := _SOURCE.fullmatch(line):
            is_next = int(found[1]) == int(number) + 1
            is_address = found[2].lower().startswith(("http", "www."))
            if not quoting or (is_next and is_address):
                if len(line) > LONGEST_ENTRY:
                    faults.refuse(f"line {at}", f"the source is longer than {LONGEST_ENTRY:,} characters")
                if found[1] not in outline.sources and (is_next or is_address):
                    outline.sources[found[1]] = (at, found[2])
                    number, quoting = found[1], False
                    continue
        if not quoting and _is_labelled_below_the_top(line):
            faults.add(f"line {at}", 'a claim stands among the sources; move it above "Sources:"')
        quoting = (quoting or line.startswith(_OPENING)) and not line.endswith(_CLOSING)
        below.setdefault(number, []).append(line)
    parts = {number: _split_quote(text) for number, text in below.items()}
    outline.quotes = {number: quote for number, (quote, _) in parts.items() if quote}
    if others := sum(count for _, count in parts.values()):
        outline.skipped.append(f"lines among the sources that are neither a source nor a quote: {others:,}")


def _split_quote(lines: list[str]) -> tuple[str, int]:
    """The quote in the lines below a source, and how many of them are no part of it."""
    first = next((at for at, line in enumerate(lines) if line.startswith(_OPENING)), len(lines))
    ends = [at + 1 for at, line in enumerate(lines) if at >= first and line.endswith(_CLOSING)]
    quoted = lines[first : max(ends, default=len(lines))]
    return " ".join(quoted)[1 : -1 if ends else None].strip(), len(lines) - len(quoted)
