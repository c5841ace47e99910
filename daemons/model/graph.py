"""The read-only picture that daemons see: columns and integer indexes, so that a million claims fit."""

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from daemons.model.fragment import Edge, Fragment, Ref
from daemons.model.hanging import with_hanging
from daemons.model.vocabulary import (
    ARGUMENT,
    ARGUMENT_TARGETS,
    AUTHOR,
    CLAIM,
    CONCEPT,
    DETAILS,
    ENDS,
    JUDGMENT,
    JUDGMENT_COLUMNS,
    PROPERTIES,
    QUESTIONS,
    RETIRED,
    SHARED,
    SOURCE,
)

Indexes = NDArray[np.int64]
Mask = NDArray[np.bool_]
Details = dict[tuple[str, int, int], str]
"""Details and senses, by the type of their link, its claim and its other end."""


@dataclass
class Nodes:
    """The nodes of one label. Their order means nothing: break ties by id.

    Values are as people wrote them, which may be of any type.
    """

    label: str
    ids: list[str]
    props: dict[str, dict[int, Any]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self.ids)), strict=True))

    def ref(self, i: int) -> Ref:
        return Ref(self.label, self.ids[i])

    def column(self, key: str) -> dict[int, Any]:
        """A property's values, by the index of each node that has it."""
        return self.props.get(key, {})

    def get(self, i: int, key: str) -> Any:
        return self.column(key).get(i)

    def listed(self, i: int, key: str) -> list[Any]:
        """A property that holds a list, or a single entry."""
        value = self.get(i, key)
        return value if isinstance(value, list) else [] if value is None else [value]

    def where(self, key: str, *values: Any) -> Mask:
        """Which nodes have one of these values, or any value if none is given."""
        if key not in self._arrays:
            column = self.column(key)
            self._arrays[key] = np.fromiter(column, np.int64), np.fromiter(column.values(), object)
        having, held = self._arrays[key]
        mask = np.zeros(len(self), dtype=bool)
        for nodes in [having[held == value] for value in values] or [having]:
            mask[nodes] = True
        return mask

    def only(self, keep: Mask) -> "Nodes":
        kept, at = keep.tolist(), (np.cumsum(keep) - 1).tolist()
        props = {key: {at[i]: v for i, v in column.items() if kept[i]} for key, column in self.props.items()}
        return Nodes(self.label, list(compress(self.ids, kept)), props)

    @cached_property
    def _arrays(self) -> dict[str, tuple[Indexes, NDArray[Any]]]:
        return {}


class _Adjacency:
    def __init__(self, keys: Indexes, values: Indexes, degree: Indexes) -> None:
        self._values = values[np.argsort(keys, kind="stable")]
        self._offsets = np.concatenate(([0], np.cumsum(degree)))

    def __getitem__(self, key: int) -> list[int]:
        found: list[int] = self._values[self._offsets[key] : self._offsets[key + 1]].tolist()
        return found


@dataclass
class Edges:
    """The distinct edges of one type, as indexes into the nodes at each end."""

    start: Indexes
    end: Indexes
    shape: tuple[int, int]
    machine: Mask
    """Which of them a daemon wrote or proposed."""

    def __len__(self) -> int:
        return len(self.start)

    def pairs(self) -> list[tuple[int, int]]:
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    def out(self, start: int) -> list[int]:
        return self._forward[start]

    def into(self, end: int) -> list[int]:
        return self._backward[end]

    def only(self, keep: Mask | Indexes) -> "Edges":
        return Edges(self.start[keep], self.end[keep], self.shape, self.machine[keep])

    @cached_property
    def out_degree(self) -> Indexes:
        return np.bincount(self.start, minlength=self.shape[0])

    @cached_property
    def in_degree(self) -> Indexes:
        return np.bincount(self.end, minlength=self.shape[1])

    @cached_property
    def _forward(self) -> _Adjacency:
        return _Adjacency(self.start, self.end, self.out_degree)

    @cached_property
    def _backward(self) -> _Adjacency:
        return _Adjacency(self.end, self.start, self.in_degree)


class Steps(NamedTuple):
    """Arguments flattened to one row per premise."""

    premise: Indexes
    argument: Indexes
    target: Indexes


class Retired(NamedTuple):
    """A claim that has left the map."""

    text: str
    reason: str | None
    """None if it only hangs on a retired claim."""
    places: list[tuple[str, str]]
    """The type of each of its links, with the claim that it bore on: for an undercut, a premise."""


Parts = tuple[dict[str, Nodes], list[str], dict[str, Edges], Details]
"""What an `ArgumentGraph` is made of."""


class ArgumentGraph:
    """Claims, arguments, authors, sources and concepts. `graph["CITES"]` gives the edges of a type.

    An argument without a premise, or without exactly one target, is broken: it keeps no edge here.
    A retired claim is left out, with what hangs only on it. `retired` lists those claims, by id.
    """

    def __init__(
        self, nodes: Mapping[str, Nodes], text: list[str], edges: Mapping[str, Edges], details: Details
    ) -> None:
        self.nodes = {JUDGMENT: Nodes(JUDGMENT, []), **nodes}
        self.judgments = self.nodes[JUDGMENT]
        self.claims, self.arguments = nodes[CLAIM], nodes[ARGUMENT]
        self.authors, self.sources, self.concepts = nodes[AUTHOR], nodes[SOURCE], nodes[CONCEPT]
        self.text, self._details = text, details
        self._edges = _without_broken_arguments({type_: _distinct(e) for type_, e in edges.items()})
        self.retired: dict[str, Retired] = {}
        reasons = {claim: why for claim, why in nodes[CLAIM].column(RETIRED).items() if is_text(why)}
        if reasons:
            self._leave_out(reasons)
        self.claims, self.arguments = self.nodes[CLAIM], self.nodes[ARGUMENT]

    def _leave_out(self, reasons: dict[int, str]) -> None:
        ids, keep = self.nodes[CLAIM].ids, _staying(self._edges, list(reasons))
        for claim in np.flatnonzero(~keep[CLAIM]).tolist():
            places = sorted((type_, ids[parent]) for type_, parent in self._places(claim))
            self.retired[ids[claim]] = Retired(self.text[claim], reasons.get(claim), places)
        self.nodes, self.text, self._edges, self._details = self._parts_with(keep)
        asked = self.nodes[CLAIM].column(QUESTIONS)
        asked |= {claim: [id_ for id_ in ids if id_ not in self.retired] for claim, ids in asked.items()}

    def only(self, claims: Mask) -> "ArgumentGraph":
        """These claims, which must be whole debates, with their arguments and all that no debate owns."""
        arguments = np.zeros(len(self.arguments), bool)
        arguments[self["PREMISE_OF"].end[claims[self["PREMISE_OF"].start]]] = True
        return ArgumentGraph(*self._parts_with({CLAIM: claims, ARGUMENT: arguments}))

    def _parts_with(self, keep: dict[str, Mask]) -> Parts:
        nodes = self.nodes | {label: self.nodes[label].only(mask) for label, mask in keep.items()}
        keep = keep | {label: np.ones(len(nodes[label]), bool) for label in SHARED}
        at, edges = {label: np.cumsum(mask) - 1 for label, mask in keep.items()}, {}
        for type_, (start, end) in ENDS.items():
            kept = self[type_].only(keep[start][self[type_].start] & keep[end][self[type_].end])
            shape = len(nodes[start]), len(nodes[end])
            edges[type_] = Edges(at[start][kept.start], at[end][kept.end], shape, kept.machine)
        details = {(t, int(at[CLAIM][c]), e): d for (t, c, e), d in self._details.items() if keep[CLAIM][c]}
        return nodes, list(compress(self.text, keep[CLAIM].tolist())), edges, details

    def _places(self, claim: int) -> Iterator[tuple[str, int]]:
        premises = self["PREMISE_OF"]
        for argument, type_ in product(premises.out(claim), ARGUMENT_TARGETS):
            for end in self[type_].out(argument):
                parents = premises.into(end)[:1] if type_ == "UNDERCUTS" else [end]
                yield from ((type_, parent) for parent in parents)

    def __getitem__(self, type_: str) -> Edges:
        return self._edges[type_]

    def find(self, node: Ref) -> int | None:
        return self.nodes[node.label].index.get(node.id) if node.label in self.nodes else None

    def has(self, edge: Edge) -> bool:
        if ENDS.get(edge.type) != (edge.start.label, edge.end.label):
            return False
        start, end, edges = self.find(edge.start), self.find(edge.end), self[edge.type]
        if start is None or end is None:
            return False
        # One end may be a hub, so look from the other.
        if edges.out_degree[start] <= edges.in_degree[end]:
            return end in edges.out(start)
        return start in edges.into(end)

    def edge(self, start: int, type_: str, end: int) -> Edge:
        start_label, end_label = ENDS[type_]
        return Edge(type_, self.nodes[start_label].ref(start), self.nodes[end_label].ref(end))

    def passage(self, claim: int, source: int) -> str:
        """The words that the claim quotes from the source. Empty if it quotes none."""
        return self._details.get(("CITES", claim, source), "")

    def sense(self, claim: int, concept: int) -> str:
        """In which the claim uses the concept. Empty if it names none."""
        return self._details.get(("USES_CONCEPT", claim, concept), "")

    def author_name(self, author: int) -> str:
        return str(self.authors.get(author, "name") or self.authors.ids[author])

    @cached_property
    def supports(self) -> Steps:
        return self._steps("SUPPORTS")

    @cached_property
    def attacks(self) -> Steps:
        return self._steps("ATTACKS")

    @cached_property
    def undercuts(self) -> Steps:
        """Here each target is an argument."""
        return self._steps("UNDERCUTS")

    def _steps(self, type_: str) -> Steps:
        target = np.full(len(self.arguments), -1)
        target[self[type_].start] = self[type_].end
        premises = self["PREMISE_OF"].only(target[self["PREMISE_OF"].end] >= 0)
        return Steps(premises.start, premises.end, target[premises.end])

    @classmethod
    def of(cls, fragment: Fragment) -> "ArgumentGraph":
        columns = Columns()
        columns.add(fragment)
        return cls(*columns.parts())


class Columns:
    """A graph that grows by a fragment at a time. What came first keeps its values.

    An edge's ends must have come by the time that it does.
    """

    def __init__(self) -> None:
        self._keys = PROPERTIES | {JUDGMENT: JUDGMENT_COLUMNS}
        self._nodes = {label: Nodes(label, []) for label in self._keys}
        self._rows = {type_: array("q") for type_ in ENDS}
        self._details: Details = {}
        self.text: list[str] = []
        self.at: dict[Ref, int] = {}

    def add(self, fragment: Fragment) -> None:
        at = self.at
        for ref, props in fragment.nodes.items():
            if ref.label not in self._nodes or (ref.label == CLAIM and not is_text(props.get("text"))):
                continue
            nodes = self._nodes[ref.label]
            if ref not in at:
                at[ref] = len(nodes)
                nodes.ids.append(ref.id)
                if ref.label == CLAIM:
                    self.text.append(props["text"])
            for key in (*self._keys[ref.label], "daemon"):
                if key in props and key != "text":
                    nodes.props.setdefault(key, {}).setdefault(at[ref], props[key])
        for (type_, start, end), props in fragment.edges.items():
            if ENDS.get(type_) == (start.label, end.label) and start in at and end in at:
                self._rows[type_].extend((at[start], at[end], "daemon" in props))
                if type_ in DETAILS and (detail := as_detail(props.get(DETAILS[type_]))):
                    self._details.setdefault((type_, at[start], at[end]), detail)

    def parts(self) -> Parts:
        """Nothing may be added afterwards."""
        edges = {}
        for type_, (start, end) in ENDS.items():
            starts, ends, machine = np.frombuffer(self._rows[type_], dtype=np.int64).reshape(-1, 3).T
            edges[type_] = Edges(starts, ends, (len(self._nodes[start]), len(self._nodes[end])), machine > 0)
        return self._nodes, self.text, edges, self._details


def components(size: int, start: ArrayLike, end: ArrayLike, *, strong: bool = False) -> Indexes:
    """For each node, a number shared by all that these edges join to it: both ways round, if `strong`."""
    if not np.size(start):
        return np.arange(size)
    matrix = scipy.sparse.csr_array((np.ones(np.size(start)), (start, end)), shape=(size, size))
    labels = scipy.sparse.csgraph.connected_components(matrix, connection="strong" if strong else "weak")[1]
    return np.asarray(labels, np.int64)


def is_text(value: object) -> bool:
    return isinstance(value, str) and value != "" and not value.isspace()


def as_detail(value: object) -> str:
    """Empty for a value that says nothing. An application may number its senses."""
    return str(value) if is_text(value) or type(value) is int else ""


def _distinct(edges: Edges) -> Edges:
    return edges.only(np.unique(edges.start * edges.shape[1] + edges.end, return_index=True)[1])


def _staying(edges: Mapping[str, Edges], retired: list[int]) -> dict[str, Mask]:
    """Which claims and arguments stay. A linked argument keeps its other premises."""
    pro, con, cut, premise = (edges[type_] for type_ in (*ARGUMENT_TARGETS, "PREMISE_OF"))
    shift = premise.shape[0]
    out = np.zeros(sum(premise.shape), bool)
    out[retired] = True
    out[shift:] = (premise.in_degree > 0) & (premise.only(~out[premise.start]).in_degree == 0)
    for aims in (pro, con):
        out[aims.start[out[aims.end]] + shift] = True
    upper = np.r_[pro.end, con.end, cut.end + shift, premise.end + shift]
    lower = np.r_[pro.start + shift, con.start + shift, cut.start + shift, premise.start]
    staying = ~with_hanging(out, upper, lower)
    return {CLAIM: staying[:shift], ARGUMENT: staying[shift:]}


def _without_broken_arguments(edges: dict[str, Edges]) -> dict[str, Edges]:
    targets = sum(edges[type_].out_degree for type_ in ARGUMENT_TARGETS)
    sound = (targets == 1) & (edges["PREMISE_OF"].in_degree > 0)
    edges["PREMISE_OF"] = edges["PREMISE_OF"].only(sound[edges["PREMISE_OF"].end])
    for type_ in ARGUMENT_TARGETS:
        edges[type_] = edges[type_].only(sound[edges[type_].start])
    return edges
