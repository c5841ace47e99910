"""Which claims belong to one debate, which are at its top, and on which side."""

import re

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from daemons.model.graph import ArgumentGraph, Indexes, Mask

_DISCUSSION = re.compile(r"kialo-[0-9a-f]{8}(?=:)")


def branches(graph: ArgumentGraph) -> Indexes:
    """For each claim, a number shared by all that arguments or `SAME_AS` join to it."""
    return _joined(graph, np.empty((2, 0), np.int64))


def debates(graph: ArgumentGraph) -> Indexes:
    """As `branches`, but the theses of one Kialo discussion, which its export does not link, are together."""
    first: dict[str, int] = {}
    named = ((claim, _DISCUSSION.match(id_)) for claim, id_ in enumerate(graph.claims.ids))
    pairs = [(claim, first.setdefault(found[0], claim)) for claim, found in named if found]
    return _joined(graph, np.array(pairs, np.int64).reshape(-1, 2).T)


def concluding(graph: ArgumentGraph) -> Mask:
    """The claims that are no argument's premise."""
    conclusions: Mask = graph["PREMISE_OF"].out_degree == 0
    return conclusions


def direct_reasons(graph: ArgumentGraph, conclusions: Mask) -> Mask:
    reasons = np.zeros(len(graph.claims), dtype=bool)
    reasons[graph.supports.premise[conclusions[graph.supports.target]]] = True
    return reasons


def sides(graph: ArgumentGraph) -> Indexes:
    """1 for a claim that tells only for the conclusions above it, -1 if only against, and otherwise 0."""
    size, pro, con = len(graph.claims), graph.supports, graph.attacks
    # Each claim has two nodes, for and against. An attack crosses from one to the other.
    upper = np.r_[pro.target, pro.target + size, con.target, con.target + size]
    lower = np.r_[pro.premise, pro.premise + size, con.premise + size, con.premise]
    tops = np.flatnonzero(concluding(graph))
    ends = np.r_[upper, np.full(len(tops), 2 * size)], np.r_[lower, tops]
    matrix = coo_array((np.ones(len(ends[0])), ends), shape=(2 * size + 1, 2 * size + 1)).tocsr()
    reached = np.zeros(2 * size + 1, np.int64)
    reached[breadth_first_order(matrix, 2 * size, return_predecessors=False)] = 1
    return reached[:size] - reached[size:-1]


def _joined(graph: ArgumentGraph, more: Indexes) -> Indexes:
    shift, size = len(graph.claims), len(graph.claims) + len(graph.arguments)
    pro, con, cut, premise, same = (
        graph[type_] for type_ in ("SUPPORTS", "ATTACKS", "UNDERCUTS", "PREMISE_OF", "SAME_AS")
    )
    start = np.r_[pro.start + shift, con.start + shift, cut.start + shift, premise.start, same.start, more[0]]
    end = np.r_[pro.end, con.end, cut.end + shift, premise.end + shift, same.end, more[1]]
    matrix = coo_array((np.ones(len(start)), (start, end)), shape=(size, size))
    labels: Indexes = connected_components(matrix, directed=False)[1][:shift].astype(np.int64)
    return labels
