"""Their nodes and relationships as they are stored, under our names."""

from collections.abc import Collection
from typing import Any, NamedTuple

import neo4j

from daemons.model.fragment import Props
from daemons.settings.mapping import Mapping
from daemons.store.mapped.names import NodeKind, our_id, their_ids
from daemons.store.queries import Names, Queries

Ids = Collection[str] | None
"""`None` is all."""
OTHER_TYPE = "their:type"
"""Stands among a link's properties if its type is not the first that the mapping gives."""


class Node(NamedTuple):
    key: str
    labels: list[str]
    props: Props


class Link(NamedTuple):
    key: str
    start: str
    end: str
    props: Props


class Stored:
    def __init__(self, transaction: neo4j.ManagedTransaction, mapping: Mapping) -> None:
        self.mapping, self._queries = mapping, Queries(transaction, "mapped")
        self._answers: dict[str, list[neo4j.Record]] = {}

    def run(self, name: str, names: dict[str, Names], /, **values: Any) -> list[neo4j.Record]:
        """A read. With no index each is a scan, and one finding's previews repeat most of theirs."""
        if (key := repr((name, names, values))) not in self._answers:
            self._answers[key] = self._queries.rows(name, names, **values)
        return self._answers[key]

    def forget(self) -> None:
        """After a write or a lock, nothing that was read can be relied on."""
        self._answers.clear()

    def kind(self, label: str) -> NodeKind:
        return NodeKind(self.mapping, label)

    def nodes(self, label: str, ids: Ids = None) -> list[Node]:
        if ids is not None and not ids:
            return []
        kind, name = self.kind(label), "all_nodes" if ids is None else "nodes"
        rows = self.run(name, kind.names, ids=their_ids(ids or ()), ours=kind.is_machines)
        return [Node(key, labels, kind.read(props)) for key, labels, props in rows]

    def links(
        self, type_: str, labels: tuple[str, str], starts: Ids = None, ends: Ids = None, tags: Ids = None
    ) -> list[Link]:
        theirs = self.mapping.link(type_)
        # Most of our types are not in use, and need not be asked for.
        if set(self.run("types", {})[0][0]).isdisjoint(theirs.type) or any(
            ids is not None and not ids for ids in (starts, ends, tags)
        ):
            return []
        way = -1 if theirs.reversed else 1
        (start, end), (starts, ends) = map(self.kind, labels[::way]), (starts, ends)[::way]
        name = "links_from" if starts else "links_to" if ends else "links_tagged" if tags else "all_links"
        names: dict[str, Names] = {"types": theirs.type, "start_id": start.id, "end_id": end.id}
        names |= {"start_labels": start.labels, "end_labels": end.labels}
        if theirs.argument:
            names["end_labels" if theirs.reversed else "start_labels"] = theirs.argument
        values = {
            "starts": starts and their_ids(starts),
            "ends": ends and their_ids(ends),
            "tags": list(tags or ()),
        }
        found = []
        for key, stored_type, *ids, stored in self.run(name, names, where=theirs.where, **values):
            props = {name: value for name, value in stored.items() if name not in theirs.where}
            props |= {} if stored_type == theirs.type[0] else {OTHER_TYPE: stored_type}
            a, b = map(our_id, ids[::way])
            found += [] if a is None or b is None else [Link(key, a, b, props)]
        return found
