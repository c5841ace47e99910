"""Which links a `retract` move names."""

from collections.abc import Iterable, Sequence

from daemons.model.finding import Move
from daemons.model.fragment import Edge
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import ARGUMENT_TARGETS


def retract(links: Iterable[Edge]) -> Move:
    return Move("retract", tuple(("link", str(link)) for link in sorted(links)))


def target_link(graph: ArgumentGraph, argument: int) -> Edge:
    (link,) = (graph.edge(argument, t, end) for t in ARGUMENT_TARGETS for end in graph[t].out(argument))
    return link


def link_to_cut(graph: ArgumentGraph, argument: int, premises: Sequence[int]) -> Edge:
    """The one link that ends these premises' part in an argument, sparing its others where it can."""
    if len(premises) == 1 and graph["PREMISE_OF"].in_degree[argument] > 1:
        return graph.edge(premises[0], "PREMISE_OF", argument)
    return target_link(graph, argument)
