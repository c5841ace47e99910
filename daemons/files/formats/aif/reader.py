"""Reads AIF and xAIF: imports what is sound, and lists the rest."""

from itertools import count, product

from daemons.errors import BadInput
from daemons.files.formats.aif import ova
from daemons.files.formats.aif.nodeset import RESTATING, TYPES, Nodeset, read_nodeset
from daemons.files.formats.aif.speech import add_speech
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.parsing.faults import NotRead
from daemons.model.vocabulary import ARGUMENT, CLAIM
from daemons.settings.importing import Importing

MOST_CONCLUSIONS = 100
"""Each conclusion repeats the premises, and undercuts of undercuts multiply them."""

WRAPPERS = ("AIF", "aif")
_NAMES = {"RA": "support", "CA": "attack", "MA": "rephrase"}
_NO_SCHEME = {"", "ra", "ca", "default", "inference", "conflict", "default inference", "default conflict"}


def is_aif(data: Props) -> bool:
    return "claims" not in data and any(key in data for key in (*WRAPPERS, "nodes"))


def read_aif(data: Props, file: str, settings: Importing) -> Document:
    body = next((data[key] for key in WRAPPERS if key in data), data)
    if not isinstance(body, dict) or "nodes" not in body:
        raise BadInput(f'{file}: AIF: expected an object with "nodes" and "edges"')
    if ova.is_ova(body):
        body = ova.as_tables(body)
    elif body is data and _are_foreign(body["nodes"]):
        raise NotRead(f"{file}: nodes: these are not AIF's, which have a nodeID and a type such as I or RA")
    nodeset = read_nodeset(body, file)
    document = Document(file=file, skipped=nodeset.skipped, scope=nodeset.fingerprint())
    _add_claims(document, nodeset)
    relations = _Relations(document, nodeset)
    for id_ in [*_undercut_before_undercutter(nodeset), *nodeset.of_type("MA")]:
        relations.add(id_)
    add_speech(document, nodeset, settings.placeholder)
    return document


def _are_foreign(nodes: object) -> bool:
    """Many formats have a list of nodes."""
    rows = [*nodes.values()] if isinstance(nodes, dict) else nodes if isinstance(nodes, list) else []
    objects = [row for row in rows if isinstance(row, dict)]
    return bool(objects) and not any("nodeID" in row or row.get("type") in TYPES for row in objects)


def _add_claims(document: Document, nodeset: Nodeset) -> None:
    for id_, node in nodeset.nodes.items():
        if node.type not in TYPES:
            document.skipped.append(f"node {id_}: the graph has no place for the type {node.type}")
        elif node.type == "I" and not node.text:
            document.skipped.append(f"node {id_}: a claim with no text")
        elif node.type == "I":
            document.add(Ref(CLAIM, id_), f"node {id_}", {"text": node.text})


def _undercut_before_undercutter(nodeset: Nodeset) -> list[str]:
    waits = {id_: len(nodeset.after(id_, "RA", "CA")) for id_ in nodeset.of_type("CA")}
    order = nodeset.of_type("RA") + [id_ for id_, targets in waits.items() if not targets]
    for id_ in order:
        for undercutter in nodeset.before(id_, "CA"):
            waits[undercutter] -= 1
            if not waits[undercutter]:
                order.append(undercutter)
    in_rings = [id_ for id_, targets in waits.items() if targets]
    return order + in_rings


class _Relations:
    """`RA` supports, `CA` attacks or undercuts, and `MA` rephrases."""

    def __init__(self, document: Document, nodeset: Nodeset) -> None:
        self.document, self.nodeset = document, nodeset
        self.arguments: dict[str, list[Ref]] = {}

    def add(self, id_: str) -> None:
        premises = [Ref(CLAIM, premise) for premise in self.nodeset.before(id_, "I")]
        targets, lost = self._targets(id_)
        if cause := self._fault(premises, targets, lost):
            self._skip(id_, cause)
            return
        for target in lost:
            self._skip(id_, f"points at node {target} too, which it cannot bear on; the rest is kept")
        if (node := self.nodeset.nodes[id_]).type == "MA":
            type_ = "SAME_AS" if node.text == RESTATING["SAME_AS"] else "REPHRASES"
            for start, end in product(premises, targets):
                self.document.add(Edge(type_, start, end), f"node {id_}")
        else:
            self.arguments[id_] = self._argument_refs(id_, len(targets))
            for ref, end in zip(self.arguments[id_], targets, strict=True):
                self._argument(id_, ref, premises, end)

    def _targets(self, id_: str) -> tuple[list[Ref], list[str]]:
        """What the relation bears on, and the nodes that it points at in vain."""
        targets, lost = [], []
        for other in self.nodeset.after(id_, "I", "L", *_NAMES):
            if Ref(CLAIM, other) in self.document.nodes:
                targets.append(Ref(CLAIM, other))
            elif other in self.arguments and self.nodeset.nodes[id_].type == "CA":
                targets += self.arguments[other]
            else:
                lost.append(other)
        return targets, lost

    def _fault(self, premises: list[Ref], targets: list[Ref], lost: list[str]) -> str | None:
        if not premises:
            return "has no premise"
        if any(premise not in self.document.nodes for premise in premises):
            return "has a premise with no text"
        if not targets:
            return f"points only at node {lost[0]}, which it cannot bear on" if lost else "has no conclusion"
        return f"has more than {MOST_CONCLUSIONS} conclusions" if len(targets) > MOST_CONCLUSIONS else None

    def _skip(self, id_: str, cause: str) -> None:
        self.document.skipped.append(f"node {id_}: the {_NAMES[self.nodeset.nodes[id_].type]} {cause}")

    def _argument_refs(self, id_: str, conclusions: int) -> list[Ref]:
        if conclusions == 1:
            return [Ref(ARGUMENT, id_)]
        free = (name for n in count(1) if (name := f"{id_}#{n}") not in self.nodeset.nodes)
        return [Ref(ARGUMENT, next(free)) for _ in range(conclusions)]

    def _argument(self, id_: str, ref: Ref, premises: list[Ref], target: Ref) -> None:
        node = self.nodeset.nodes[id_]
        scheme = node.text.strip()
        self.document.add(ref, f"node {id_}", {} if scheme.lower() in _NO_SCHEME else {"scheme": scheme})
        for premise in premises:
            self.document.add(Edge("PREMISE_OF", premise, ref), f"node {id_}")
        type_ = "UNDERCUTS" if target.label == ARGUMENT else "SUPPORTS" if node.type == "RA" else "ATTACKS"
        self.document.add(Edge(type_, ref, target), f"node {id_}")
