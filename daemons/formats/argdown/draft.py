"""The document being built, and its ids. Nothing in it depends on the order of the file."""

from hashlib import sha256
from pathlib import PurePath
from unicodedata import normalize

from daemons.formats import values
from daemons.formats.argdown.syntax import Element, Fault
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.vocabulary import CLAIM

LONGEST_TITLE = 200
# Generated ids are marked with these characters, so a title never holds one bare.
_ESCAPES = {ord(mark): f"%{ord(mark):X}" for mark in "%<>~"}


class Draft:
    def __init__(self, file: str) -> None:
        self.scope = normalize("NFC", PurePath(file).stem).encode(errors="replace").decode()
        self.document = Document(file=file, scope=self.scope)
        self._lines: dict[Ref | Edge, int] = {}
        self._notes: set[tuple[int, str]] = set()

    def ref(self, element: Element) -> Ref:
        """The claim of a statement, or of an argument's description."""
        if element.title is None:
            return self.generated(CLAIM, element.text, element.twin)
        name = element.title.translate(_ESCAPES)
        if len(name) > LONGEST_TITLE:
            raise Fault(element.line, f"the title is longer than {LONGEST_TITLE} characters")
        return Ref(CLAIM, f"{self.scope}:<{name}>" if element.is_argument else f"{self.scope}:{name}")

    def generated(self, label: str, *parts: str) -> Ref:
        digest = sha256("\n".join(parts).encode()).hexdigest()
        return Ref(label, f"{self.scope}:~{digest[:16]}")

    def shared(self, label: str, name: str) -> Ref:
        """An id that means the same in every file, such as a URL."""
        return Ref(label, name) if len(name) <= values.LONGEST_ID else self.generated(label, name)

    def node(self, ref: Ref, props: Props, line: int) -> None:
        self.document.nodes.setdefault(ref, {}).update(props)
        self._lines.setdefault(ref, line)

    def edge(self, type_: str, start: Ref, end: Ref, line: int) -> None:
        self.document.edges[edge := Edge(type_, start, end)] = {}
        self._lines.setdefault(edge, line)

    def skip(self, line: int, cause: str) -> None:
        self._notes.add((line, cause))

    def finished(self) -> Document:
        self.document.places = {item: f"line {line}" for item, line in self._lines.items()}
        self.document.skipped = [f"line {line}: {cause}" for line, cause in sorted(self._notes)]
        return self.document
