"""Describes the supports that a change adds, so that a shape can refuse a new cycle."""

from collections.abc import Iterator, Sequence

from rdflib import RDF, BNode, Graph

from daemons.gate.rdf import GD, iri
from daemons.model.change import AddEdge, Operation
from daemons.model.fragment import Fragment, Ref
from daemons.store.reader import Reader
from daemons.terminal import one_line


def describe_supports(change: Sequence[Operation], after: Fragment, reader: Reader) -> Graph:
    data = Graph(bind_namespaces="none")
    supports = _new_supports(change, after)
    for premise, conclusion in supports:
        support = BNode()
        data.add((support, RDF.type, GD.NewSupport))
        data.add((support, GD.premise, iri(premise)))
        data.add((support, GD.conclusion, iri(conclusion)))
        data.add((iri(premise), GD.feeds, iri(conclusion)))
        # A stored chain stands here as one step, so what is checked does not grow with its length.
        for other, _ in supports:
            if reader.feeds(conclusion.id, other.id):
                data.add((iri(conclusion), GD.feeds, iri(other)))
    return data


def circles(change: Sequence[Operation], after: Fragment, reader: Reader) -> Iterator[str]:
    """In the claims' words, each new support that closes a cycle by itself."""
    for ends in sorted(_new_supports(change, after)):
        nodes = reader.nodes(ends) | after.nodes
        premise, conclusion = (
            f"“{one_line(nodes.get(end, {}).get('text', ''), 100)}” ({end.id})" for end in ends
        )
        if ends[0] == ends[1]:
            yield f"{premise} would be a reason for itself"
        elif reader.feeds(ends[1].id, ends[0].id):
            yield f"{premise} cannot support {conclusion}, on which it rests"


def _new_supports(change: Sequence[Operation], after: Fragment) -> set[tuple[Ref, Ref]]:
    added = {operation.edge for operation in change if isinstance(operation, AddEdge)}
    premises = [edge for edge in after.edges if edge.type == "PREMISE_OF"]
    return {(edge.end, edge.start) for edge in added if edge.type == "REUSES"} | {
        (premise.start, support.end)
        for support in after.edges
        if support.type == "SUPPORTS"
        for premise in premises
        if premise.end == support.start and (premise in added or support in added)
    }
