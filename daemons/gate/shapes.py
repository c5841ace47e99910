"""The SHACL shapes in `ontology/`, and pySHACL's verdict on a piece of the graph."""

import threading
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from rdflib import RDF, SH, Graph
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node

from daemons.errors import Refused
from daemons.gate.rdf import GD, Item, add_subject, describe, iri, term
from daemons.gate.tiers import Write
from daemons.model.fragment import Edge, Fragment, Props

_FILES = ("people", "edges", "machine", "tiers")


class Violation(NamedTuple):
    item: Item | None
    """`None` for a fault of the write as a whole."""
    message: str
    value: str

    def __str__(self) -> str:
        said = f"{self.message} ({self.value[:80]})" if self.value else self.message
        return f"{self.item}: {said}" if self.item else said


class Shapes:
    def __init__(self, folder: Path) -> None:
        # Imported late throughout the gate, so that a command which only reads does not wait for it.
        from pyshacl import ShapesGraph

        self.graph = Graph()
        for name in _FILES:
            self._load(folder / f"{name}.shapes.ttl")
        self._classes = set(self.graph.objects(None, SH.targetClass))
        self._types = set(self.graph.objects(None, SH.targetSubjectsOf))
        # `pyshacl.validate` would take the shapes apart again on every call, which costs more than a check.
        targeted = (
            (shape, [set(part) for part in shape.target()]) for shape in ShapesGraph(self.graph).shapes
        )
        self._shapes = [(shape, parts[0], set().union(*parts)) for shape, parts in targeted if any(parts)]
        self._lock = threading.Lock()
        # Most writes are described just as an earlier one was.
        self.tier_faults = lru_cache(maxsize=1024)(self._tier_faults)

    def _load(self, path: Path) -> None:
        size = len(self.graph)
        try:
            self.graph.parse(path, format="turtle")
        except (OSError, BadSyntax, UnicodeError) as error:
            raise Refused(f"nothing can be written without the shapes in {path}: {error}") from error
        if len(self.graph) == size:
            raise Refused(f"nothing can be written without the shapes in {path}: it is empty")

    def covers(self, class_name: str) -> bool:
        return term(class_name) in self._classes

    def violations(self, fragment: Fragment, write: Graph | None = None) -> set[Violation]:
        """What breaks the shapes in a fragment and in the description of the write that leads to it."""
        items: list[Item] = [*fragment.nodes, *fragment.edges]
        found = {Violation(item, "no shape covers this", "") for item in items if not self._covered(item)}
        data = describe(fragment)
        if write is not None:
            data += write
        if results := list(self._results(data)):
            named: dict[Node, Item] = {iri(item): item for item in items}
            found |= {_violation(result, named) for result in results}
        return found

    def _tier_faults(self, write: Write) -> frozenset[Violation]:
        return frozenset(self.violations(Fragment(), write_as_rdf(write)))

    def _covered(self, item: Item) -> bool:
        # SHACL passes in silence whatever no shape targets, a misspelt label included.
        return term(item.type) in self._types if isinstance(item, Edge) else self.covers(item.label)

    def _results(self, data: Graph) -> Iterable[dict[Node, Node]]:
        from pyshacl.pytypes import SHACLExecutor

        # Most shapes target nothing in a small write, and pySHACL is slow to find that out.
        present = {*data.objects(None, RDF.type), *data.predicates()}
        due = [shape for shape, nodes, terms in self._shapes if nodes or not present.isdisjoint(terms)]
        with self._lock:
            reports = [report for shape in due for report in shape.validate(SHACLExecutor(), data)[1]]
        return map(result_of, reports)


def write_as_rdf(write: Write) -> Graph:
    role, name = write.actor
    data = Graph(bind_namespaces="none")
    props: Props = {role: name, "act": list(write.acts), "accepted_by": list(write.accepted_by)}
    add_subject(data, GD.write, [f"tier-{write.tier}"], props)
    return data


def result_of(report: tuple[str, Node, Iterable[Any]]) -> dict[Node, Node]:
    """One of pySHACL's reports, by property."""
    _, result, triples = report
    # The triples of a nested shape's result come along, and name neither the item nor our message.
    own = ((key, value) for subject, key, value in triples if subject == result)
    return {key: value[1] if isinstance(value, tuple) else value for key, value in own}


def _violation(result: dict[Node, Node], named: dict[Node, Item]) -> Violation:
    value = str(result.get(SH.value, ""))
    return Violation(
        named.get(result[SH.focusNode]), str(result[SH.resultMessage]), "" if value.startswith(GD) else value
    )
