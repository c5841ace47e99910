"""A generated graph, with the faults that were put in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from daemons.files.formats.files import find_files, read_file
from daemons.files.formats.merge import Merger
from daemons.model.fragment import Edge, Fragment, Ref, edge
from daemons.model.vocabulary import ARGUMENT, CLAIM
from daemons.settings import Settings

TODAY = date(2026, 6, 1)
Faults = set[tuple[str, str]]
"""Each rule with each claim that it should name."""


@dataclass
class Sample:
    graph: Fragment = field(default_factory=Fragment)
    planted: Faults = field(default_factory=set)

    @classmethod
    def of_files(cls, folder: Path) -> Self:
        """Real maps, with nothing planted."""
        merger = Merger()
        for file in find_files([folder]):
            merger.add(read_file(file, Settings()))
        return cls(merger.fragment)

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

    def parts(self, size: int) -> Iterator[Fragment]:
        """Pieces of about so many nodes. Each repeats the nodes that it refers to, so it is a sound file."""
        nodes, edges = self.graph.nodes, self.graph.edges
        part_of = {ref: place // size for place, ref in enumerate(nodes)}
        owned: dict[Ref, list[Edge]] = defaultdict(list)
        for link in edges:
            owned[link.end if link.type in ("PREMISE_OF", "ASSERTS") else link.start].append(link)
        for _, refs in groupby(nodes, key=part_of.__getitem__):
            part, waiting = Fragment(), list(refs)
            for ref in waiting:
                part.nodes[ref] = nodes[ref]
                for link in owned.get(ref, ()):
                    part.edges[link] = edges[link]
                    part.nodes |= {link.start: nodes[link.start], link.end: nodes[link.end]}
                    # An argument that is undercut must come whole.
                    waiting += [link.end] * (link.type == "UNDERCUTS" and part_of[link.end] != part_of[ref])
            yield part

    def plant(self, rule: str, *claims: str) -> None:
        self.planted.update((rule, claim) for claim in claims)

    def require_found(self, found: Faults, by: str) -> None:
        missed, extra = self.planted - found, found - self.planted
        if missed or extra:
            raise AssertionError(
                f"{by} missed {len(missed)} planted faults {sorted(missed)[:5]} "
                f"and named {len(extra)} others {sorted(extra)[:5]}"
            )
