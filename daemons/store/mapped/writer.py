"""Writes operations on people's graph under their names. Only `store.writer` may come here."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import neo4j

from daemons.errors import Refused, Stale
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty, item_of
from daemons.model.fragment import Edge, Props, Ref
from daemons.model.vocabulary import ARGUMENT, CLAIM, PROPERTIES, RESERVED_LABEL
from daemons.store.mapped import direct
from daemons.store.mapped.names import their_ids
from daemons.store.mapped.rewiring import rewired
from daemons.store.mapped.stored import OTHER_TYPE, Stored
from daemons.store.queries import Names, query


class MappedWriter:
    def __init__(self, transaction: neo4j.ManagedTransaction, stored: Stored) -> None:
        self._transaction, self._stored = transaction, stored
        self._sides: dict[Ref, str] = {}
        """The label for each new argument, where that says which side it is on."""

    def lock(self, label: str, ids: list[str]) -> None:
        self._change("mapped/lock_nodes", self._stored.kind(label).names, ids=their_ids(ids))

    def write(self, change: Sequence[Operation], write_ours: Callable[[Sequence[Operation]], None]) -> None:
        """`write_ours` takes what concerns only the product's own nodes."""
        added = (operation.edge for operation in change if isinstance(operation, AddEdge))
        link = self._stored.mapping.link
        self._sides = {edge.start: side[0] for edge in added if (side := link(edge.type).argument)}
        folded = self._folded(change)
        inside = [operation for operation in change if not folded.isdisjoint(_nodes(operation))]
        before = direct.steps(self._stored, arguments=[ref.id for ref in folded])
        gone, new = rewired(before, inside)
        # Direct links go first and come last, since a claim at their end may be added or removed between.
        self._run("mapped/remove_links", {}, gone)
        rest = (operation for operation in change if folded.isdisjoint(_nodes(operation)))
        for (theirs, _), group in groupby(rest, key=lambda op: (_is_theirs(op), type(op))):
            (self._write_theirs if theirs else write_ours)(list(group))
            self._stored.forget()
        ends = ((s, Ref(CLAIM, s.premise), Ref(CLAIM, s.conclusion)) for s in new)
        self._add_links([(Edge(step.type, start, end), step.stored_props) for step, start, end in ends])

    def _folded(self, change: Sequence[Operation]) -> set[Ref]:
        """The arguments that have no node of their own."""
        arguments = {ref for operation in change for ref in _nodes(operation) if ref.label == ARGUMENT}
        mapping = self._stored.mapping
        if not mapping.has_direct_links:
            return set()
        return {ref for ref in arguments if mapping.argument is None or direct.conclusion_of(ref.id)}

    def _write_theirs(self, group: Sequence[Operation]) -> None:
        self._add_nodes([one for one in group if isinstance(one, AddNode)])
        self._add_links([(one.edge, one.props) for one in group if isinstance(one, AddEdge)])
        self._remove_links([one.edge for one in group if isinstance(one, RemoveEdge)])
        keys = self._keys([one.node for one in group if isinstance(one, RemoveNode | SetProperty)])
        self._run("mapped/remove_nodes", {}, [keys[one.node] for one in group if isinstance(one, RemoveNode)])
        settings = (one for one in group if isinstance(one, SetProperty))
        rows = [(keys[s.node], self._stored.kind(s.node.label).setting(s.key, s.after)) for s in settings]
        self._run("mapped/set_properties", {}, rows)

    def _add_nodes(self, additions: list[AddNode]) -> None:
        batches = defaultdict(list)
        for addition in additions:
            kind, mark = (
                self._stored.kind(addition.node.label),
                (RESERVED_LABEL,) * ("daemon" in addition.props),
            )
            label = self._sides.get(addition.node, kind.labels[0])
            batches[*mark, label].append(kind.stored(addition.node.id, addition.props))
        for labels, rows in batches.items():
            self._run("add_nodes", {"label": labels}, rows)

    def _add_links(self, links: list[tuple[Edge, Props]]) -> None:
        keys, batches = self._keys([end for edge, _ in links for end in edge[1:]]), defaultdict(list)
        for (type_, start, end), given in links:
            theirs, props = self._stored.mapping.link(type_), dict(given)
            ends = (keys[end], keys[start]) if theirs.reversed else (keys[start], keys[end])
            stored_type = props.pop(OTHER_TYPE, theirs.type[0])
            if stored_type not in theirs.type:
                raise Refused(f"the mapping no longer has {stored_type} for {type_}")
            batches[stored_type].append((*ends, props | theirs.where))
        self._require_sides([edge for edge, _ in links])
        for stored_type, rows in batches.items():
            self._run("mapped/add_links", {"type": stored_type}, rows)

    def _require_sides(self, edges: list[Edge]) -> None:
        """A support written from a node with an attack's label would be read back as an attack."""
        sides = {edge: side for edge in edges if (side := self._stored.mapping.link(edge.type).argument)}
        held = {n.props["id"]: n.labels for n in self._stored.nodes(ARGUMENT, [e.start.id for e in sides])}
        for edge, side in sides.items():
            if set(side).isdisjoint(held[edge.start.id]):
                raise Refused(f"{edge}: here only an argument labelled {side[0]} can do that")

    def _remove_links(self, edges: list[Edge]) -> None:
        groups = defaultdict(set)
        for type_, start, end in edges:
            groups[type_, start.label, end.label].add((start.id, end.id))
        for (type_, *labels), pairs in groups.items():
            found = self._stored.links(
                type_, (labels[0], labels[1]), {a for a, _ in pairs}, {b for _, b in pairs}
            )
            self._run("mapped/remove_links", {}, [one.key for one in found if (one.start, one.end) in pairs])

    def _keys(self, refs: list[Ref]) -> dict[Ref, str]:
        wanted = set(refs)
        found = [
            (Ref(label, node.props["id"]), node.key)
            for label in {ref.label for ref in wanted}
            for node in self._stored.nodes(label, [ref.id for ref in wanted if ref.label == label])
        ]
        if len(found) != len(wanted) or len(keys := dict(found)) != len(wanted):
            raise Stale(
                f"a write meant for {len(wanted)} nodes met {len(found)}: an id is missing or used twice"
            )
        return keys

    def _run(self, name: str, names: dict[str, Names], rows: list[Any]) -> None:
        if rows and self._change(name, names, rows=rows) != len(rows):
            raise Stale("a node that was to be removed is linked by an edge of your own")

    def _change(self, name: str, names: dict[str, Names], /, **values: Any) -> int:
        self._stored.forget()
        return int(self._transaction.run(query(f"write/{name}", **names), values).single(strict=True)[0])


def _nodes(operation: Operation) -> Iterator[Ref]:
    item = item_of(operation)
    yield from (item,) if isinstance(item, Ref) else (item.start, item.end)


def _is_theirs(operation: Operation) -> bool:
    return any(ref.label in PROPERTIES for ref in _nodes(operation))
