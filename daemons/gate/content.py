"""What the shapes say of the graph as a change would leave it, new cycles of support included.

It only reads, so a preview can ask too.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from daemons.errors import Refused, Stale
from daemons.gate.tiers import Tier
from daemons.model.change import AddEdge, Operation
from daemons.model.concepts import Senses
from daemons.model.fragment import Edge, Fragment, Ref, ends_of
from daemons.model.graph import ArgumentGraph
from daemons.store.reader import Reader
from daemons.terminal import one_line

if TYPE_CHECKING:
    from rdflib import Graph

    from daemons.gate.shapes import Shapes, Violation

_MAY_NOT_MAKE_CYCLES = (Tier.PROPOSE, Tier.ACCEPT, Tier.MOVE)


def require_sound(
    reader: Reader,
    shapes: "Shapes",
    change: Sequence[Operation],
    tier: Tier,
    before: Fragment,
    after: Fragment,
) -> None:
    supports = describe_supports(change, after, reader) if tier in _MAY_NOT_MAKE_CYCLES else None
    for link in _added(change, "SAME_AS", "REUSES") if supports is not None else ():
        if crossing := _crossed_senses(reader, link):
            # A daemon may have read the graph before the sense was named. It loses only this proposal.
            raise (Stale if tier is Tier.PROPOSE else Refused)(f"these claims cannot be joined: {crossing}")
    # An old fault nearby never blocks a sound write.
    if (found := shapes.violations(after, supports)) and (new := found - shapes.violations(before)):
        if supports is not None and (circle := next(circles(change, after, reader), None)):
            raise Refused(f"it would make a cycle of support: {circle}")
        refuse(new)


def refuse(violations: Iterable["Violation"]) -> None:
    if said := sorted(map(str, violations)):
        raise Refused("; ".join(said[:10]) + (f"; and {len(said) - 10} more" if len(said) > 10 else ""))


def describe_supports(change: Sequence[Operation], after: Fragment, reader: Reader) -> "Graph":
    from rdflib import RDF, BNode, Graph

    from daemons.gate.rdf import GD, iri

    data = Graph(bind_namespaces="none")
    for concept in ends_of(_added(change, "SAME_CONCEPT")):
        data.add((iri(concept), RDF.type, GD.NewlyJoined))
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


def _added(change: Sequence[Operation], *types: str) -> list[Edge]:
    return [step.edge for step in change if isinstance(step, AddEdge) and step.edge.type in types]


def _crossed_senses(reader: Reader, link: Edge) -> str | None:
    piece = Fragment(edges=reader.edges_at(link[1:], ("USES_CONCEPT",)))
    if len({use.start for use in piece.edges}) < 2:
        return None
    piece.edges |= reader.other_names(ends_of(piece.edges))
    # Without their other properties, since a merge retires one of the claims.
    piece.nodes = reader.nodes(ends_of(piece.edges)) | {claim: {"text": "?"} for claim in link[1:]}
    senses = Senses(graph := ArgumentGraph.of(piece))
    shifts = senses.shifts(*(graph.claims.index[claim.id] for claim in link[1:]))
    return next((f"they use {senses.in_words(shift)}" for shift in shifts), None)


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
