"""A piece of the graph with all its properties: what a file holds, and what a change is checked on."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from daemons.model.vocabulary import ENDS

Props = dict[str, Any]


class Ref(NamedTuple):
    """A node's identity. Ids are unique within a label."""

    label: str
    id: str

    def __str__(self) -> str:
        return f"{self.label} {self.id}"


class Edge(NamedTuple):
    """An edge's identity. Parallel edges of one type say one thing, so they are one edge."""

    type: str
    start: Ref
    end: Ref

    def __str__(self) -> str:
        return f"{self.start.id}:{self.type}:{self.end.id}"


def edge(start: str, type_: str, end: str) -> Edge:
    """An edge of the argument graph, whose type implies the labels at its ends."""
    start_label, end_label = ENDS[type_]
    return Edge(type_, Ref(start_label, start), Ref(end_label, end))


@dataclass
class Fragment:
    """Nodes and edges with their properties. A node's properties do not repeat its id."""

    nodes: dict[Ref, Props] = field(default_factory=dict)
    edges: dict[Edge, Props] = field(default_factory=dict)


@dataclass
class Document(Fragment):
    """What one file holds, where in the file each item stands, and what had to be left out."""

    file: str = ""
    places: dict[Ref | Edge, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    scope: str | None = None
    """Set where a format's ids need not be unique beyond the file: a stable prefix that makes them so."""
    worded: set[Ref] = field(default_factory=set)
    """The nodes whose ids the reader made from words, so that other words give another id."""
    id_notes: list[str] = field(default_factory=list)
    """As the file spells them. `formats/kept_ids.py` applies them."""
    kept: frozenset[Ref] = frozenset()
    """The nodes that have their id from such a note, or from the graph. It takes no prefix."""
    aliases: dict[Ref, Ref] = field(default_factory=dict)
    """The ids that titles give, where the graph knows their items by others."""

    def add(self, item: Ref | Edge, place: str, props: Props | None = None) -> None:
        """An item that the file has given before keeps its first place and properties."""
        if isinstance(item, Edge):
            self.edges.setdefault(item, props or {})
        else:
            self.nodes.setdefault(item, props or {})
        self.places.setdefault(item, place)


def ends_of(edges: Iterable[Edge]) -> set[Ref]:
    return {end for edge in edges for end in (edge.start, edge.end)}
