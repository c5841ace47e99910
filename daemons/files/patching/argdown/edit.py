"""One attempt at a step in an Argdown map, and the ways to find, write and move its lines."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from daemons.files.formats.argdown.escaping import escaped, spelt
from daemons.files.formats.argdown.syntax import Element, Relation
from daemons.files.formats.argdown.titles import title_for
from daemons.files.patching.argdown.page import COMMENT, Page
from daemons.files.patching.argdown.parts import Whole
from daemons.files.patching.editor import CannotHold, ParsedFiles
from daemons.files.patching.steps import PatchStep
from daemons.model.fragment import Edge, Ref
from daemons.model.vocabulary import CLAIM, PROPERTIES


class Edit(ABC):
    """Without `gently`, it takes the second way where there are two.

    With `linking`, an argument gets a title and `{premises: linked}`, so that it shares nothing with another.
    """

    def __init__(
        self, file: Path, whole: Whole, reading: ParsedFiles, step: PatchStep, gently: bool, linking: bool
    ) -> None:
        self._linking = linking
        self._file, self._whole, self.page = str(file), whole, Page(whole.text, str(file))
        self._said, self._derived, self._gently = reading.document, dict(reading.derived), gently
        self._subject, self._wanted, self._order = step.subject, step.wanted, step.order

    def make(self) -> None:
        self._change()
        for node in self._said.nodes.keys() - self._wanted.nodes.keys():
            if node.label == CLAIM:
                self._drop_paragraph(node)

    @abstractmethod
    def _change(self) -> None:
        """Changes the page where the step's subject stands."""

    def _put(self, start: int, end: int, new: str) -> None:
        self.page = Page(self.page.text[:start] + new + self.page.text[end:], self._file)

    def _members(self, claim: Ref) -> list[Element]:
        return self.page.members(self._derived[claim])

    def _each(self, claim: Ref) -> Iterator[Callable[[], Element]]:
        """Each appearance, as it stands after the edits so far. An edit may change its id, not its turn."""
        for at in [self.page.outline.elements.index(member) for member in self._members(claim)]:
            yield lambda at=at: self.page.outline.elements[at]  # type: ignore[misc]

    def _before(self, claim: Ref) -> list[Ref]:
        """For the part of a split claim: that claim and its earlier parts, as far as the map has them."""
        earlier = self._order[: self._order.index(claim)] if claim in self._order else ()
        return [ref for ref in earlier if ref in self._derived]

    def _drop_paragraph(self, claim: Ref) -> None:
        """Any other line that says the claim has gone with its relation."""
        page = self.page
        for element in page.outline.elements:
            if page.ref(element) == self._derived[claim] and not page.depth(element):
                self._put(len(page.text[: page.item(element).start].rstrip("\n")), page.tree_end(element), "")
                return

    def _append(self, paragraph: str) -> None:
        end = len(re.sub(r"(?:\s*^// graph-id \S+)*\s*\Z", "", self.page.text, flags=re.MULTILINE))
        self._put(end, end, f"\n\n{paragraph}")

    def _rehang(self, element: Element, sign: str, parent: Element) -> bool:
        page = self.page
        item, end, at = page.item(element), page.tree_end(element), page.tree_end(parent)
        if item.start <= page.item(parent).start < end:
            return False
        indent = page.indent_under(parent)
        block = page.text[item.marker[1] : end].replace(f"\n{page.indent(element)}", f"\n{indent}")
        edits = [(item.start - 1, end, ""), (at, at, f"\n{indent}{sign}{block}")]
        text = page.text
        for start, stop, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[stop:]
        self._put(0, len(page.text), text)
        return True

    def _line(self, item: Ref | Edge) -> int:
        if not (line := self._whole.line(self._said.places[item])):
            raise CannotHold("this file does not spell it out itself")
        return line

    def _relations(self, item: Ref | Edge) -> list[Relation]:
        """A map may state one relation from both of its ends. The last comes first."""

        def key(one: Relation) -> tuple[str, Ref, object]:
            target = self.page.ref(one.target) if isinstance(one.target, Element) else one.target
            return one.type, self.page.ref(one.source), target

        every = self.page.outline.relations
        line = self._line(item)
        meant = [key(candidate) for candidate in every if candidate.line == line]
        return sorted(
            (candidate for candidate in every if key(candidate) in meant),
            key=lambda candidate: -candidate.line,
        )

    def _child(self, relation: Relation) -> Element:
        return next(element for element in self.page.outline.elements if element.line == relation.line)

    def _unrelate(self, relations: list[Relation]) -> None:
        for relation in relations:
            self._detach(self._child(relation))

    def _detach(self, element: Element) -> None:
        """What the line says besides, and all under it, becomes a paragraph of its own."""
        page, text = self.page, self.page.text
        start, end = page.item(element).start, page.tree_end(element)
        at = page.paragraph_end(end) if self._gently else max(end, len(text.rstrip("\n")))
        self._put(max(start - 1, 0), at, text[end:at] + self._paragraph(element))

    def _paragraph(self, element: Element) -> str:
        """Nothing for a mere reference, or for a claim that goes."""
        page = self.page
        item, end, ref = page.item(element), page.tree_end(element), page.ref(element)
        is_bare = not (element.text or element.data or element.tags or page.children(element))
        is_bare &= len(page.members(ref)) > 1 and COMMENT not in page.masked[item.start : end]
        undone = any(
            self._derived[removed] == ref for removed in self._said.nodes.keys() - self._wanted.nodes.keys()
        )
        block = page.text[item.content : end].replace(f"\n{page.indent(element)}", "\n")
        return "" if is_bare or undone else f"\n\n{block}"

    def _statement(self, claim: Ref) -> str:
        """A new claim in full, or a reference to one that the map has."""
        if claim in self._derived:
            if (element := self._members(claim)[0]).title is None:
                at, start = self.page.outline.elements.index(element), self.page.item(element).content
                self._put(start, start, f"[{self._title(element.text)}]: ")
                self._derived[claim] = self.page.ref(element := self.page.outline.elements[at])
            return element.name
        props = self._wanted.nodes[claim]
        data = {key: props[key] for key in PROPERTIES[CLAIM] if key in props and key != "text"}
        # In strict mode, only an argument attacks without contradicting.
        title = f"[{self._title(props['text'])}]: " if self._gently else f"<{self._title(props['text'])}>: "
        if self._gently and not self._has_titles():
            title = ""
        return title + escaped(props["text"]) + (f" {spelt(data)}" if data else "")

    def _has_titles(self) -> bool:
        """Whether it is the map's habit to title what it says."""
        titled = [element.title is not None for element in self.page.outline.elements if element.text]
        return 2 * sum(titled) > len(titled)

    def _title(self, text: str) -> str:
        return title_for(text, {element.title or "" for element in self.page.outline.elements})

    def _hang(self, sign: str, statement: str, target: Ref, after: Sequence[Ref] = ()) -> None:
        """Below the last of `after` that hangs under the target, or else below all that does."""
        page, members, wanted = self.page, self._members(target), {self._derived[ref] for ref in after}
        places = [
            (one, child)
            for one in members
            for child in page.children(one)
            if page.ref(child) in wanted and page.indent(child) == page.indent_under(one)
        ]
        parent, above = places[-1] if places else (members[0], members[0])
        self._put(end := page.tree_end(above), end, f"\n{page.indent_under(parent)}{sign} {statement}")
