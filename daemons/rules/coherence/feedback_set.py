"""Few arguments to retract from a strongly connected component, so that no cycle is left.

Put the claims in a row, and the arguments with a premise that is not before their conclusion are such a set.
The task is to find a good row. Claims are numbered from 0, and ties go by number.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

EXACT_UP_TO = 10
"""The exact search doubles its work with each claim."""


class Support(NamedTuple):
    premises: Sequence[int]
    conclusion: int


def backward_premises(size: int, supports: Sequence[Support]) -> list[list[int]]:
    """The premises to take from each support. Among few claims, the fewest possible supports lose any."""
    row = _best_row(size, supports) if size <= EXACT_UP_TO else _Peeling(size, supports).row()
    place = {claim: i for i, claim in enumerate(row)}
    return [[p for p in premises if place[p] >= place[conclusion]] for premises, conclusion in supports]


def _best_row(size: int, supports: Sequence[Support]) -> tuple[int, ...]:
    """Dynamic programming over the sets of claims that can begin the row, as bit masks."""
    needs: list[Counter[int]] = [Counter() for _ in range(size)]
    for premises, conclusion in supports:
        needs[conclusion][sum(1 << premise for premise in premises)] += 1
    best: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    for placed in range(1, 1 << size):
        options = []
        for last in (claim for claim in range(size) if placed >> claim & 1):
            before = placed ^ (1 << last)
            cost, row = best[before]
            options.append((cost + sum(n for need, n in needs[last].items() if need & ~before), (*row, last)))
        best.append(min(options))
    return best[-1][1]


class _Peeling:
    """The heuristic of Eades, Lin and Smyth: sinks go last; sources, then claims that give most, go first."""

    def __init__(self, size: int, supports: Sequence[Support]) -> None:
        self.onward: list[list[int]] = [[] for _ in range(size)]
        self.back: list[list[int]] = [[] for _ in range(size)]
        for premises, conclusion in supports:
            for premise in set(premises) - {conclusion}:
                self.onward[premise].append(conclusion)
                self.back[conclusion].append(premise)
        self.gives, self.takes = [len(c) for c in self.onward], [len(c) for c in self.back]
        self.left = set(range(size))
        self.queue = sorted(map(self._rank, range(size)))

    def row(self) -> list[int]:
        front: list[int] = []
        rear: list[int] = []
        while self.left:
            rank = heapq.heappop(self.queue)
            if (claim := rank[-1]) in self.left and rank == self._rank(claim):
                (front if self.gives[claim] else rear).append(claim)
                self._remove(claim)
        return front + rear[::-1]

    def _rank(self, claim: int) -> tuple[bool, int, int]:
        gives, takes = self.gives[claim], self.takes[claim]
        return gives > 0 and takes > 0, takes - gives, claim

    def _remove(self, claim: int) -> None:
        self.left.remove(claim)
        for neighbours, degree in ((self.onward[claim], self.takes), (self.back[claim], self.gives)):
            for neighbour in filter(self.left.__contains__, neighbours):
                degree[neighbour] -= 1
                heapq.heappush(self.queue, self._rank(neighbour))
