"""The document being built, and its ids. Nothing in it depends on the order of the file."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePath
from unicodedata import normalize

from daemons.files.formats.argdown.syntax import Element, Fault, SyntaxTree
from daemons.model.codec import digest
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.parsing import values
from daemons.model.vocabulary import ARGUMENT, CLAIM

LONGEST_TITLE = 200
# Generated ids are marked with these characters, so a title never holds one bare.
_ESCAPES = {ord(mark): f"%{ord(mark):X}" for mark in "%<>~"}


class Draft:
    def __init__(self, file: str, place: Callable[[int], str] = "line {}".format) -> None:
        self.place = place
        self.scope = normalize("NFC", PurePath(file).stem).encode(errors="replace").decode()
        self.document = Document(file=file, scope=self.scope)
        self._notes: set[tuple[int, str]] = set()

    def ref(self, element: Element) -> Ref:
        """The claim of a statement, or of an argument's description."""
        if element.title is None:
            return self.generated(CLAIM, element.spelling, element.twin)
        name = element.title.translate(_ESCAPES)
        if len(name) > LONGEST_TITLE:
            raise Fault(element.line, f"the title is longer than {LONGEST_TITLE} characters")
        return Ref(CLAIM, f"{self.scope}:<{name}>" if element.is_argument else f"{self.scope}:{name}")

    def generated(self, label: str, *parts: str) -> Ref:
        self.document.worded.add(ref := Ref(label, f"{self.scope}:~{_digest(parts)[:16]}"))
        return ref

    def shared(self, label: str, name: str) -> Ref:
        """An id that means the same in every file, such as a URL."""
        return Ref(label, name) if len(name) <= values.LONGEST_ID else self.generated(label, name)

    def node(self, ref: Ref, props: Props, line: int) -> None:
        self.document.add(ref, self.place(line))
        self.document.nodes[ref].update(props)

    def edge(self, type_: str, start: Ref, end: Ref, line: int) -> None:
        self.document.add(Edge(type_, start, end), self.place(line))

    def argument(self, premise: Ref, type_: str, target: Ref, line: int) -> Ref:
        argument = self.generated(ARGUMENT, type_, premise.id, target.id)
        self.node(argument, {}, line)
        self.edge("PREMISE_OF", premise, argument, line)
        self.edge(type_, argument, target, line)
        return argument

    def skip(self, line: int, cause: str) -> None:
        self._notes.add((line, cause))

    def finished(self) -> Document:
        self.document.skipped += [f"{self.place(line)}: {cause}" for line, cause in sorted(self._notes)]
        return self.document


def mark_twins(outline: SyntaxTree) -> None:
    """Untitled statements with one text are different statements. Where they stand tells them apart."""
    by_text: dict[str, list[Element]] = defaultdict(list)
    for element in outline.elements:
        if element.title is None:
            by_text[element.spelling].append(element)
    settings = _settings(outline)
    for twins in by_text.values():
        where = [_digest(sorted(settings[twin])) for twin in twins] if len(twins) > 1 else [""]
        # One keeps the id of the text alone, so that a new twin takes no id away.
        least = min(where)
        for twin, place in zip(twins, where, strict=True):
            twin.twin = "" if place == least else place


def _settings(outline: SyntaxTree) -> dict[Element, list[str]]:
    names = {element: _digest([element.title or element.spelling]) for element in outline.elements}
    settings: dict[Element, list[str]] = defaultdict(list)
    for structure in outline.structures:
        statements = [step.statement for step in structure.steps]
        owner = names[structure.argument] if structure.argument else _digest([names[s] for s in statements])
        for step in structure.steps:
            settings[step.statement].append(f"{'from' if step.inference else 'in'} {owner}")
    for relation in outline.relations:
        if isinstance(relation.target, Element):
            settings[relation.source].append(f"{relation.type} {names[relation.target]}")
            settings[relation.target].append(f"{names[relation.source]} {relation.type}")
    return settings


def _digest(parts: Iterable[str]) -> str:
    return digest("\n".join(parts))
