"""Validation of many items, or of the same few again and again: pySHACL judges one example of each kind of
item.

Two items are of one kind when no shipped shape could tell them apart. A differential test holds this to
pySHACL's verdict on the whole.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from rdflib import SH, Graph, Literal
from rdflib.term import Node

from daemons.gate.rdf import GD, Item, node_classes
from daemons.gate.shapes import Shapes, Violation
from daemons.model.fragment import Edge, Fragment, Props, Ref, ends_of
from daemons.model.vocabulary import ARGUMENT, JUDGMENT


@dataclass
class _Probe:
    """All that the shapes ask of the strings in one property."""

    patterns: list[re.Pattern[str]] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    constants: set[str] = field(default_factory=set)

    def __call__(self, text: str) -> Hashable:
        if text in self.constants:
            return text
        return (bisect(self.lengths, len(text)), *[p.search(text) is None for p in self.patterns])


class BulkShapes:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._probes = _probes(shapes.graph)
        self._sound: set[Hashable] = set()
        self._judged: dict[Hashable, list[tuple[str, str | None]]] = {}

    def violations(self, fragment: Fragment, items: Iterable[Item]) -> set[Violation]:
        """What breaks the shapes at one example of each kind among these items."""
        edges_of = _edges_by_argument(fragment)
        found: set[Violation] = set()
        for kind, item in self._new_kinds(fragment, items, edges_of).items():
            if faults := self._faults(fragment, item, edges_of):
                found |= faults
            else:
                self._sound.add(kind)
        return found

    def all_violations(self, fragment: Fragment) -> set[Violation]:
        """pySHACL's verdict on the whole, which is spared if it finds each kind of item in it sound."""
        # A judgment's shapes compare one value with another, which its kind does not show.
        if any(ref.label == JUDGMENT for ref in fragment.nodes):
            return self._shapes.violations(fragment)
        edges_of = _edges_by_argument(fragment)
        examples = self._new_kinds(fragment, [*fragment.nodes, *fragment.edges], edges_of)
        is_doubtful = examples and self._shapes.violations(_around(fragment, examples.values(), edges_of))
        # The examples lack their surroundings, so only the whole can tell what is wrong.
        found = self._shapes.violations(fragment) if is_doubtful else set()
        if not found:
            self._sound |= examples.keys()
        return found

    def faults_of(self, fragment: Fragment, item: Item) -> list[tuple[str, str | None]]:
        """Each fault of one item, with the property that holds the wrong value, if one does.

        The fragment is the item alone: an edge with its ends, or an argument with its edges.
        """
        edges_of = {item: list(fragment.edges)} if isinstance(item, Ref) else {}
        if (kind := self._kind(fragment, item, edges_of)) not in self._judged:
            props = fragment.nodes[item] if isinstance(item, Ref) else fragment.edges[item]
            found = self._faults(fragment, item, edges_of)
            self._judged[kind] = list({v.message: _named(v, props) for v in found}.items())
        return self._judged[kind]

    def _new_kinds(
        self, fragment: Fragment, items: Iterable[Item], edges_of: dict[Ref, list[Edge]]
    ) -> dict[Hashable, Item]:
        """An example of each kind that is not yet known to be sound."""
        examples: dict[Hashable, Item] = {}
        for item in items:
            if (kind := self._kind(fragment, item, edges_of)) not in self._sound:
                examples.setdefault(kind, item)
        return examples

    def _kind(self, fragment: Fragment, item: Item, edges_of: dict[Ref, list[Edge]]) -> Hashable:
        if isinstance(item, Edge):
            return item.type, item.start.label, item.end.label, *self._values(fragment.edges[item])
        kind = (item.label, self._probes["id"](item.id), *self._values(fragment.nodes[item]))
        if item.label == "Finding":
            # Its rule and its witness choose the shapes that it must fit.
            return kind, *node_classes(item, fragment.nodes[item])
        if item.label != ARGUMENT:
            return kind
        return kind, *sorted(Counter(edge.type for edge in edges_of[item]).items())

    def _values(self, props: Props) -> list[Hashable]:
        return [(key, self._value(key, value)) for key, value in props.items()]

    def _value(self, key: str, value: Any) -> Hashable:
        if isinstance(value, str):
            return self._probes[key](value)
        if isinstance(value, list):
            return "list", len(set(map(repr, value))) > 1, frozenset(self._value(key, item) for item in value)
        return type(value).__name__, repr(value) if self._probes[key].constants or self._probes[
            key
        ].patterns else None

    def _faults(self, fragment: Fragment, item: Item, edges_of: dict[Ref, list[Edge]]) -> set[Violation]:
        around = _around(fragment, [item], edges_of)
        found = self._shapes.violations(around)
        if isinstance(item, Edge):
            # A wrong end is reported at the node, so take what the edge adds to its bare ends.
            return {v._replace(item=item) for v in found - self._shapes.violations(Fragment(around.nodes))}
        return {violation for violation in found if violation.item == item}


def _around(fragment: Fragment, items: Collection[Item], edges_of: dict[Ref, list[Edge]]) -> Fragment:
    """These items, with the edges of the arguments among them and the ends of every edge."""
    edges = [
        edge for item in items for edge in ([item] if isinstance(item, Edge) else edges_of.get(item, []))
    ]
    nodes = ends_of(edges) | {item for item in items if isinstance(item, Ref)}
    return Fragment(
        {ref: fragment.nodes[ref] for ref in nodes}, {edge: fragment.edges[edge] for edge in edges}
    )


def _edges_by_argument(fragment: Fragment) -> dict[Ref, list[Edge]]:
    edges_of: dict[Ref, list[Edge]] = defaultdict(list)
    for edge in fragment.edges:
        if edge.start.label == ARGUMENT:
            edges_of[edge.start].append(edge)
        elif edge.end.label == ARGUMENT:
            edges_of[edge.end].append(edge)
    return edges_of


def _named(violation: Violation, props: Props) -> str | None:
    """A shape's message names the property that it is about."""
    words = re.findall(r"\w+", violation.message) if violation.value else []
    return next((word for word in words if word in props), None)


def _probes(shapes: Graph) -> dict[str, _Probe]:
    probes: dict[str, _Probe] = defaultdict(_Probe)
    for shape, path in shapes.subject_objects(SH.path):
        probe = probes[str(path).removeprefix(GD)]
        for key, value in _reachable(shapes, shape):
            if key == SH.pattern:
                probe.patterns.append(re.compile(value))
            elif key in (SH.minLength, SH.maxLength):
                probe.lengths = sorted([*probe.lengths, int(value), int(value) + 1])
            elif key not in (SH.message, SH.minCount, SH.maxCount):
                probe.constants.add(str(value))
    return probes


def _reachable(shapes: Graph, shape: Node) -> Iterable[tuple[Node, Literal]]:
    for key, value in shapes.predicate_objects(shape):
        if isinstance(value, Literal):
            yield key, value
        else:
            yield from _reachable(shapes, value)
