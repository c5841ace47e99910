"""The graph as strength sees it: same claims as one point, and repeated arguments as one reason."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from daemons.model.graph import ArgumentGraph, components
from daemons.model.strength_base import Base, base_of


class Telling(NamedTuple):
    """One statement of a reason. A `REUSES` has no argument, and its lender is its premise."""

    argument: int | None
    premises: list[int]


class Reason(NamedTuple):
    type: str
    tellings: list[Telling]
    helps: bool
    """Whether the claim gains when this reason does."""
    undercuts: int | None = None
    """The place, in the same case, of the reason that this one undercuts."""


@dataclass
class Case:
    """All that is said of one point. An undercut comes after the reason that it undercuts."""

    base: Base
    reasons: list[Reason]


class Cases:
    def __init__(self, graph: ArgumentGraph) -> None:
        self._graph = graph
        same = graph["SAME_AS"].pairs()
        self.point = groups_of(len(graph.claims), same)
        """For each claim, the point that it makes."""
        self.wording = _wordings(graph.text, same)
        """For each claim, a number shared by all that repeat it."""
        self.members: dict[int, list[int]] = defaultdict(list)
        for claim, point in enumerate(self.point):
            self.members[point].append(claim)

    def of(self, point: int) -> Case:
        graph, same = self._graph, self.members[point]
        reasons = [
            Reason(type_, tellings, helps=type_ == "SUPPORTS")
            for type_ in ("SUPPORTS", "ATTACKS")
            for tellings in self._grouped(a for claim in same for a in graph[type_].into(claim))
        ]
        # The list grows as it is walked. An argument has one target, so the walk meets none twice.
        for place, reason in enumerate(reasons):
            told = (telling.argument for telling in reason.tellings if telling.argument is not None)
            for tellings in self._grouped(a for argument in told for a in graph["UNDERCUTS"].into(argument)):
                reasons.append(Reason("UNDERCUTS", tellings, not reason.helps, place))
        lenders = {lender for claim in same for lender in graph["REUSES"].out(claim)}
        reasons += [Reason("REUSES", [Telling(None, [lender])], helps=True) for lender in lenders]
        return Case(base_of(graph, same), reasons)

    def _grouped(self, arguments: Iterable[int]) -> list[list[Telling]]:
        groups = defaultdict(list)
        for argument in sorted(arguments, key=self._graph.arguments.ids.__getitem__):
            premises = self._graph["PREMISE_OF"].into(argument)
            groups[frozenset(self.wording[p] for p in premises)].append(Telling(argument, premises))
        return list(groups.values())


def groups_of(size: int, pairs: Sequence[tuple[int, int]], *, strong: bool = False) -> list[int]:
    # Few maps have a cycle, and loading SciPy would take longer than all the rest of a preview.
    if strong and not _has_cycle(pairs):
        return list(range(size))
    return list(components(size, *np.array(pairs, np.int64).reshape(-1, 2).T, strong=strong).tolist())


def _has_cycle(pairs: Sequence[tuple[int, int]]) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for pair in pairs:
        sorter.add(*pair)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False


def _wordings(texts: list[str], same: list[tuple[int, int]]) -> list[int]:
    numbers: dict[str, int] = {}
    wording = [numbers.setdefault(_words(text), len(numbers)) for text in texts]
    group = groups_of(len(numbers), [(wording[a], wording[b]) for a, b in same])
    return [group[number] for number in wording]


def _words(text: str) -> str:
    """Inner punctuation stays, since "1.5" is not "15"."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".! ")
