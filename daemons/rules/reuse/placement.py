"""Where claims stand towards each other, which decides whether two like claims may be joined."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from daemons.model.graph import ArgumentGraph

Role = tuple[str, int]
"""`SUPPORTS` or `ATTACKS` with a set of same-as claims, or `UNDERCUTS` with an argument."""

_SEARCHED = 1000
_OTHER_SIDE = {"SUPPORTS": "ATTACKS", "ATTACKS": "SUPPORTS"}


class Placement:
    def __init__(self, graph: ArgumentGraph) -> None:
        self._graph = graph
        same = graph["SAME_AS"]
        matrix = coo_array((np.ones(len(same)), (same.start, same.end)), shape=same.shape)
        self.point: list[int] = connected_components(matrix, directed=False)[1].tolist()
        """One number for all the claims that are joined by `SAME_AS`."""
        self.roles: dict[int, set[Role]] = defaultdict(set)
        self._arguments: dict[int, set[int]] = defaultdict(set)
        self._above: dict[int, list[int]] = defaultdict(list)
        self._below: dict[int, list[int]] = defaultdict(list)
        self._read_arguments()
        for reuser, reused in graph["REUSES"].pairs():
            self._rest(reuser, reused)
        self._linked = {
            frozenset((self.point[a], self.point[b]))
            for type_ in ("CONTRADICTS", "MISREPRESENTS", "REUSES")
            for a, b in graph[type_].pairs()
        }

    def may_join(self, a: int, b: int) -> bool:
        """Not one already, not premises of one argument, not at odds, and of kinds that agree."""
        kinds = [self._graph.claims.get(claim, "kind") for claim in (a, b)]
        return (
            self.point[a] != self.point[b]
            and (None in kinds or kinds[0] == kinds[1])
            and self._arguments[a].isdisjoint(self._arguments[b])
            and frozenset((self.point[a], self.point[b])) not in self._linked
            and ("ATTACKS", self.point[a]) not in self.roles[b]
            and ("ATTACKS", self.point[b]) not in self.roles[a]
        )

    def on_opposite_sides(self, a: int, b: int) -> bool:
        few, many = sorted((self.roles[a], self.roles[b]), key=len)
        return any((_OTHER_SIDE.get(type_), target) in many for type_, target in few)

    def rests_on(self, conclusion: int, premise: int) -> bool | None:
        """Whether support flows from the premise to the conclusion; `None` if that is too far to tell."""
        low, high = self.point[premise], self.point[conclusion]
        for start, goal, steps in ((low, high, self._above), (high, low, self._below)):
            met = list(islice(_walk(start, steps), _SEARCHED))
            if len(met) < _SEARCHED:
                return goal in met
        return None

    def _read_arguments(self) -> None:
        graph = self._graph
        for type_, steps in (
            ("SUPPORTS", graph.supports),
            ("ATTACKS", graph.attacks),
            ("UNDERCUTS", graph.undercuts),
        ):
            for premise, argument, target in zip(*(column.tolist() for column in steps), strict=True):
                self.roles[premise].add((type_, target if type_ == "UNDERCUTS" else self.point[target]))
                self._arguments[premise].add(argument)
                if type_ == "SUPPORTS":
                    self._rest(target, premise)

    def _rest(self, conclusion: int, premise: int) -> None:
        self._above[self.point[premise]].append(self.point[conclusion])
        self._below[self.point[conclusion]].append(self.point[premise])


def _walk(start: int, steps: Mapping[int, list[int]]) -> Iterator[int]:
    """The far end of every step that can be reached, so that cutting it short bounds the work."""
    seen, waiting = {start}, [start]
    while waiting:
        for reached in steps.get(waiting.pop(), ()):
            yield reached
            if reached not in seen:
                seen.add(reached)
                waiting.append(reached)
