"""Where in a map's text each statement stands, with its marker, title, words and metadata."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from daemons.files.formats.argdown.draft import Draft, mark_twins
from daemons.files.formats.argdown.grammar import parse
from daemons.files.formats.argdown.lines import KEPT, metadata_end
from daemons.files.formats.argdown.syntax import Element, Fault
from daemons.files.patching.editor import CannotHold
from daemons.model.fragment import Ref

COMMENT, DATA = "\0", "\1"
_ASIDE = re.compile(
    rf"{KEPT}"
    r"""|(?P<comment>//.*|(?s:/\*.*?\*/|<!--.*?-->|\A\s*===.*?===))"""
    r"""|(?P<data>\{(?=[ ]*+(?:[\n}]|["']?[\w -]++["']?[ ]*+:)))"""
)
_MARKER = re.compile(r"[ \t\xa0\0]*+(\+>|->|<?\+|<?-|><|_>|<_|_(?=\s)|\(\d+\)|(?:\*|\d+\.)(?=\s))?[ \t\0]*")
_TITLE = re.compile(r"\s*(?:\[(?:[^\[\]\n]|\[[^\[\]\n]*\])+\]|<(?:[^>\n]|(?<=[-= ])>(?= ))+>)( *:)?\s*")
_EMPTY_LINE = re.compile(r"\n[ \t\xa0]*(?:\n|\Z)|\Z")

Span = tuple[int, int]


@dataclass
class Item:
    start: int
    """Of its first line."""
    marker: Span
    content: int
    words: Span
    """Empty for a reference."""
    data: Span | None
    end: int
    """Of what it says."""
    line_end: int


class Page:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.masked = text, _masked(text)
        """The same, with comments and metadata blotted out."""
        try:
            self.outline = parse(normalize("NFC", text.replace("\t", " ").replace("\xa0", " ")))
        except Fault as fault:
            raise CannotHold(f"the map cannot be edited by itself ({fault})") from fault
        mark_twins(self.outline)
        self.ref = Draft(file).ref
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]
        inferences = (step.inference for structure in self.outline.structures for step in structure.steps)
        self._items = {item.line for item in (*self.outline.elements, *inferences) if item}

    def members(self, ref: Ref) -> list[Element]:
        """The one that defines it comes first."""
        found = [item for item in self.outline.elements if self.ref(item) == ref]
        if not found:
            raise CannotHold("this file does not spell it out itself")
        return sorted(found, key=lambda item: -len(item.text))

    def line_start(self, line: int) -> int:
        return self._starts[line - 1]

    def paragraph_end(self, at: int) -> int:
        return next(_EMPTY_LINE.finditer(self.masked, at)).start()

    def item(self, element: Element) -> Item:
        start, masked = self.line_start(element.line), self.masked
        following = min((line for line in self._items if line > element.line), default=0)
        limit = min(self.paragraph_end(start), self.line_start(following) if following else len(masked))
        end = start + len(masked[start:limit].rstrip(f" \t\xa0\n{COMMENT}"))
        marker = _MARKER.match(masked, start)
        assert marker
        title = _TITLE.match(masked, marker.end(), end) if element.title else None
        first, opening = title.end() if title else marker.end(), masked.find(DATA, start, end)
        last = first + len(masked[first : end if opening < 0 else opening].rstrip(f" \t\n{COMMENT}"))
        data = None if opening < 0 else (opening, masked.rfind(DATA, start, end) + 1)
        sign = marker.span(1) if marker[1] else (marker.end(), marker.end())
        return Item(start, sign, marker.end(), (first, last), data, end, (masked + "\n").index("\n", end))

    def children(self, element: Element) -> list[Element]:
        """The statements of the relations under it, at any depth."""
        item, found = self.item(element), []
        limit, depth = self.paragraph_end(item.start), self.depth(element)
        for other in sorted(self.outline.elements, key=lambda item: item.line):
            if other.line > element.line:
                if self.line_start(other.line) > limit or self.depth(other) <= depth:
                    break
                found.append(other)
        inferred = self._items - {item.line for item in self.outline.elements}
        return [item for item in found if not any(element.line < line < item.line for line in inferred)]

    def depth(self, element: Element) -> int:
        item = self.item(element)
        is_nested = self.text[slice(*item.marker)][:1] not in ("", "(")
        return item.marker[0] - item.start + 1 if is_nested else 0

    def indent(self, element: Element) -> str:
        item = self.item(element)
        return re.sub(r"\S", " ", self.text[item.start : item.marker[0]])

    def indent_under(self, parent: Element) -> str:
        """That of its relations, or else one of the map's own steps further in."""
        if children := self.children(parent):
            return self.indent(children[0])
        steps = (self.indent(element) for element in self.outline.elements if self.depth(element))
        return self.indent(parent) + min(filter(None, steps), key=len, default="  ")

    def tree_end(self, element: Element) -> int:
        return self.item([element, *self.children(element)][-1]).line_end


def _masked(text: str) -> str:
    parts, at = [], 0
    while found := _ASIDE.search(text, at):
        end = (metadata_end(text, found.start()) or len(text)) if found["data"] else found.end()
        blot = {"comment": COMMENT, "data": DATA}.get(found.lastgroup or "")
        parts += [text[at : found.start()], blot * (end - found.start()) if blot else found[0]]
        at = end
    return "".join(parts) + text[at:]
