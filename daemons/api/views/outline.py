"""One debate as an outline: each claim once, under the first conclusion that it bears on."""

from collections import deque
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from daemons.api.views.marks import Mark, Marks, Suggestion
from daemons.model.debates import Debates, concluding
from daemons.model.graph import ArgumentGraph
from daemons.model.load import load
from daemons.model.strength import Strengths
from daemons.rules.shared.ages import freshness
from daemons.rules.shared.backing import grounded, terminated
from daemons.rules.shared.objections import standing_attacks
from daemons.settings.rules import Horizons

MOST_ROWS, DEEPEST, MOST_WEIGHED = 5_000, 30, 20_000
_LONGEST_TEXT, _TWINS = 1_000, 5

Side = Literal["conclusion", "for", "against", "undercut"]


class Twin(TypedDict):
    claim: str
    text: str


class Row(TypedDict):
    claim: str
    text: str
    depth: int
    side: Annotated[Side, Field(description="Towards the nearest row above it that is one level less deep.")]
    argument: str | None
    undercuts: Annotated[str | None, Field(description="A premise of the argument that it undercuts.")]
    linked: Annotated[bool, Field(description="Its argument also needs the premise before it.")]
    strength: float | None
    load: Annotated[float, Field(description="How much of the debate turns on it.")]
    repeated: Annotated[
        bool, Field(description="The claim stands elsewhere in the outline, with its reasons.")
    ]
    continues: Annotated[bool, Field(description="It has reasons that did not fit. Ask for it as the root.")]
    unanswered: Annotated[bool, Field(description="It is an objection that nobody has answered.")]
    conceded: Annotated[bool, Field(description="It is an objection that someone has granted.")]
    same: Annotated[list[Twin], Field(description="At most five claims that are marked as the same point.")]
    supported: Annotated[bool, Field(description="It has a support or a terminus, its own or borrowed.")]
    terminus: str | None
    sorry: bool
    aged: bool
    sources: int
    findings: list[Mark]
    suggestions: list[Suggestion]


class Outline:
    def __init__(
        self,
        graph: ArgumentGraph,
        claim: str,
        marks: Marks,
        horizons: Horizons,
        today: date,
    ) -> None:
        """Of the debate that the claim is in."""
        self._graph, self._marks, self._load = graph, marks, load(graph)
        debates = Debates(graph, partial(np.asarray, self._load))
        self._inside = debates.of == debates.of[graph.claims.index[claim]]
        self._strengths = Strengths(graph) if len(graph.claims) <= MOST_WEIGHED else None
        self._standing, self._ended = standing_attacks(graph), terminated(graph)
        self._aged = freshness(graph, horizons, today)["aged"]
        self._grounded = grounded(graph)
        self._sorry = graph.claims.where("sorry", True) & ~self._grounded & (graph["CITES"].out_degree == 0)
        weights = graph["SUPPORTS"].in_degree + graph["ATTACKS"].in_degree
        self._rank = lambda one: (-int(weights[one]), graph.claims.ids[one])

    def rows(self, root: str | None = None) -> list[Row]:
        """In reading order. Where not all fit, those nearest the top are kept."""
        graph, beneath = self._graph, dict[int, list[Row]]()
        placed: set[int] = set()
        tops: list[Row] = []
        room = MOST_ROWS
        for roots in self._roots(root):
            if not (group := [claim for claim in roots if claim not in placed][:room]):
                continue
            placed.update(group)
            waiting = deque(self._row(claim, 0, "conclusion") for claim in group)
            tops += waiting
            room -= len(waiting)
            while waiting:
                row = waiting.popleft()
                for claim, side, argument, linked in self._reasons(above := graph.claims.index[row["claim"]]):
                    if room <= 0 or row["depth"] == DEEPEST:
                        row["continues"] = True
                        break
                    below = self._row(claim, row["depth"] + 1, side, argument)
                    below |= {"linked": linked, "repeated": claim in placed}
                    beneath.setdefault(above, []).append(below)
                    room -= 1
                    if claim not in placed:
                        placed.add(claim)
                        waiting.append(below)
            if any(row["continues"] for rows in beneath.values() for row in rows):
                break
        return list(self._in_order(tops, beneath))

    def _in_order(self, rows: list[Row], beneath: dict[int, list[Row]]) -> Iterator[Row]:
        for row in rows:
            yield row
            if not row["repeated"]:
                yield from self._in_order(beneath.get(self._graph.claims.index[row["claim"]], []), beneath)

    def _roots(self, root: str | None) -> Iterator[list[int]]:
        """The conclusions together, and then one by one whatever only a ring leads to."""
        claims = self._graph.claims
        if root is not None:
            yield [claims.index[root]]
            return
        questions = claims.where("kind", "question")
        order = sorted(
            np.flatnonzero(self._inside).tolist(),
            key=lambda one: (not questions[one], -round(float(self._load[one]), 6), claims.ids[one]),
        )
        top = concluding(self._graph)
        yield [claim for claim in order if top[claim]]
        yield from ([claim] for claim in order if not top[claim])

    def _reasons(self, claim: int) -> Iterator[tuple[int, Side, int, bool]]:
        """Each premise with its side, its argument, and whether it follows another of that argument."""
        graph = self._graph
        sides: tuple[tuple[Side, str], ...] = (("for", "SUPPORTS"), ("against", "ATTACKS"))
        waiting = [(side, one) for side, type_ in sides for one in self._by_rank(graph[type_].into(claim))]
        waiting.reverse()
        seen: set[int] = set()
        while waiting:
            side, argument = waiting.pop()
            if argument not in seen:
                seen.add(argument)
                for place, premise in enumerate(sorted(graph["PREMISE_OF"].into(argument), key=self._rank)):
                    yield premise, side, argument, place > 0
                waiting += [
                    ("undercut", one) for one in self._by_rank(graph["UNDERCUTS"].into(argument))[::-1]
                ]

    def _undercut(self, argument: int | None) -> str | None:
        graph = self._graph
        if argument is None or not (targets := graph["UNDERCUTS"].out(argument)):
            return None
        return graph.claims.ids[min(graph["PREMISE_OF"].into(targets[0]), key=self._rank)]

    def _is_conceded(self, claim: int, argument: int | None) -> bool:
        claims = self._graph.claims
        attacked = [] if argument is None else self._graph["ATTACKS"].out(argument)
        return any(claims.ids[claim] in claims.listed(target, "conceded") for target in attacked)

    def _twins(self, claim: int) -> list[Twin]:
        ids, same = self._graph.claims.ids, self._graph["SAME_AS"]
        others = sorted({*same.out(claim), *same.into(claim)} - {claim}, key=ids.__getitem__)
        return [{"claim": ids[other], "text": self._text(other)} for other in others[:_TWINS]]

    def _text(self, claim: int) -> str:
        text = self._graph.text[claim]
        return text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT)

    def _by_rank(self, arguments: list[int]) -> list[int]:
        premises, ids = self._graph["PREMISE_OF"], self._graph.arguments.ids
        return sorted(arguments, key=lambda one: (min(map(self._rank, premises.into(one))), ids[one]))

    def _row(self, claim: int, depth: int, side: Side, argument: int | None = None) -> Row:
        graph = self._graph
        return {
            "claim": graph.claims.ids[claim],
            "text": self._text(claim),
            "depth": depth,
            "side": side,
            "argument": None if argument is None else graph.arguments.ids[argument],
            "undercuts": self._undercut(argument),
            "linked": False,
            "strength": None if self._strengths is None else round(self._strengths[claim], 3),
            "load": round(float(self._load[claim]), 3),
            "repeated": False,
            "continues": False,
            "unanswered": argument is not None and bool(self._standing[argument]),
            "conceded": self._is_conceded(claim, argument),
            "same": self._twins(claim),
            "supported": bool(self._grounded[claim]),
            "terminus": str(graph.claims.get(claim, "terminus")) if self._ended[claim] else None,
            "sorry": bool(self._sorry[claim]),
            "aged": bool(self._aged[claim]),
            "sources": int(graph["CITES"].out_degree[claim]),
            "findings": self._marks.findings.get(graph.claims.ids[claim], []),
            "suggestions": self._marks.suggestions.get(graph.claims.ids[claim], []),
        }
