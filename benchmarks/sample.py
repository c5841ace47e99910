"""A generated graph, with the faults that were put in it."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from daemons.model.fragment import Fragment, Ref, edge
from daemons.model.vocabulary import ARGUMENT, CLAIM

TODAY = date(2026, 6, 1)
Faults = set[tuple[str, str]]
"""Each rule with each claim that it should name."""


@dataclass
class Sample:
    graph: Fragment = field(default_factory=Fragment)
    planted: Faults = field(default_factory=set)

    def node(self, label: str, **props: Any) -> str:
        id_ = f"{label.lower()}-{len(self.graph.nodes)}"
        self.graph.nodes[Ref(label, id_)] = props
        return id_

    def claim(self, **props: Any) -> str:
        text = f"Invented claim {len(self.graph.nodes)}, which is about as long as a sentence in a debate."
        return self.node(CLAIM, text=text, **props)

    def link(self, start: str, type_: str, end: str) -> None:
        self.graph.edges[edge(start, type_, end)] = {}

    def argue(self, premises: list[str], type_: str, target: str) -> str:
        argument = self.node(ARGUMENT)
        for premise in premises:
            self.link(premise, "PREMISE_OF", argument)
        self.link(argument, type_, target)
        return argument

    def plant(self, rule: str, *claims: str) -> None:
        self.planted.update((rule, claim) for claim in claims)

    def require_found(self, found: Faults, by: str) -> None:
        missed, extra = self.planted - found, found - self.planted
        if missed or extra:
            raise AssertionError(
                f"{by} missed {len(missed)} planted faults {sorted(missed)[:5]} "
                f"and named {len(extra)} others {sorted(extra)[:5]}"
            )
