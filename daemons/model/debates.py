"""Which claims belong to one debate, which are at its top, and on which side."""

import re
from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np
import scipy
from numpy.typing import NDArray

from daemons.model.fragment import Ref
from daemons.model.graph import ArgumentGraph, Indexes, Mask, components, is_text
from daemons.model.vocabulary import ARGUMENT, CLAIM, CLAIM_LINKS, QUESTIONS, SOURCE

LONGEST_TITLE = 300
_DISCUSSION = re.compile(r"kialo-[0-9a-f]{8}(?=:)")


def branches(graph: ArgumentGraph) -> Indexes:
    """For each claim, a number shared by all that arguments or `SAME_AS` join to it."""
    return _joined(graph, np.empty((2, 0), np.int64))


def debates(graph: ArgumentGraph) -> Indexes:
    """As `branches`, but the theses of one Kialo discussion, which its export does not link, are together.

    So are a question and its answers.
    """
    first: dict[str, int] = {}
    named = ((claim, _DISCUSSION.match(id_)) for claim, id_ in enumerate(graph.claims.ids))
    pairs = [(claim, first.setdefault(found[0], claim)) for claim, found in named if found]
    asked = graph.claims.column(QUESTIONS).items()
    pairs += [(claim, graph.claims.index[question]) for claim, questions in asked for question in questions]
    return _joined(graph, np.array(pairs, np.int64).reshape(-1, 2).T)


def debates_around(graph: ArgumentGraph, nodes: Collection[Ref]) -> set[str]:
    """The claims in the debates of these nodes, and in each debate that a link between claims joins to those.

    A claim that is named, but is not in the graph, is among them.
    """
    claims_at: dict[str, Callable[[int], list[int]]] = {
        CLAIM: lambda claim: [claim],
        ARGUMENT: graph["PREMISE_OF"].into,
        SOURCE: graph["CITES"].into,
    }
    found = ((claims_at[node.label], graph.find(node)) for node in nodes if node.label in claims_at)
    seeds = [claim for claims, place in found if place is not None for claim in claims(place)]
    debate = debates(graph)
    links = np.concatenate([(graph[type_].start, graph[type_].end) for type_ in CLAIM_LINKS], axis=1)
    group = components(int(debate.max(initial=0)) + 1, *debate[links])[debate]
    members = np.flatnonzero(np.isin(group, group[seeds])).tolist()
    return {graph.claims.ids[claim] for claim in members} | {n.id for n in nodes if n.label == CLAIM}


def discussion_of(claim: str) -> str | None:
    """What the ids of all claims from one Kialo discussion start with."""
    return found[0] if (found := _DISCUSSION.match(claim)) else None


class Debates:
    """A graph's debates by number. Each is named after its question, or its weightiest conclusion."""

    def __init__(self, graph: ArgumentGraph, load: Callable[[], NDArray[np.float64]]) -> None:
        self._graph, self._load = graph, load
        self.of: Indexes = np.unique(debates(graph), return_inverse=True)[1]
        self.sizes: Indexes = np.bincount(self.of)

    @cached_property
    def tops(self) -> dict[int, int]:
        rank = self._load().round(6) + concluding(self._graph) * (len(self.of) + 1.0)
        claims = self._graph.claims
        asked = {
            claims.index[question]
            for questions in claims.column(QUESTIONS).values()
            for question in questions
        }
        rank[list(asked)] += 2 * (len(self.of) + 1.0)
        best = np.zeros(len(self.sizes))
        np.maximum.at(best, self.of, rank)
        tied = np.flatnonzero(rank == best[self.of]).tolist()
        tied.sort(key=self._graph.claims.ids.__getitem__, reverse=True)
        return dict(zip(self.of[tied].tolist(), tied, strict=True))

    def id(self, debate: int) -> str:
        top = self._graph.claims.ids[self.tops[debate]]
        return discussion_of(top) or top

    def id_of(self, claim: int) -> str:
        return self.id(int(self.of[claim]))

    def title(self, debate: int) -> str:
        return self._titles.get(debate) or self._graph.text[self.tops[debate]][:LONGEST_TITLE]

    @cached_property
    def _titles(self) -> dict[int, str]:
        given = self._graph.claims.column("debate_title").items()
        texts = sorted(((title, claim) for claim, title in given if is_text(title)), reverse=True)
        return {int(self.of[claim]): title[:LONGEST_TITLE] for title, claim in texts}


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
    matrix = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(2 * size + 1, 2 * size + 1)).tocsr()
    reached = np.zeros(2 * size + 1, np.int64)
    reached[scipy.sparse.csgraph.breadth_first_order(matrix, 2 * size, return_predecessors=False)] = 1
    return reached[:size] - reached[size:-1]


def _joined(graph: ArgumentGraph, more: Indexes) -> Indexes:
    shift, size = len(graph.claims), len(graph.claims) + len(graph.arguments)
    pro, con, cut, premise, same = (
        graph[type_] for type_ in ("SUPPORTS", "ATTACKS", "UNDERCUTS", "PREMISE_OF", "SAME_AS")
    )
    start = np.r_[pro.start + shift, con.start + shift, cut.start + shift, premise.start, same.start, more[0]]
    end = np.r_[pro.end, con.end, cut.end + shift, premise.end + shift, same.end, more[1]]
    return components(size, start, end)[:shift]
