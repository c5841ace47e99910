"""Their nodes and relationships as they are stored, under our names."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

import neo4j

from daemons.model.fragment import Props
from daemons.settings.mapping import ABSENT, Mapping, among
from daemons.store.mapped.names import NodeKind, our_id, read_provenance, their_ids
from daemons.store.queries import Names, Queries

Ids = Collection[str] | None
"""`None` is all."""
OTHER_TYPE = "their:type"
"""Stands among a link's properties if its type is not the first that the mapping gives."""
_WAS = "daemons_was"
_OTHER_SIDE = {"SUPPORTS": "ATTACKS", "ATTACKS": "SUPPORTS"}


class Node(NamedTuple):
    key: str
    labels: list[str]
    props: Props
    stored: Props


class Link(NamedTuple):
    key: str
    start: str
    end: str
    props: Props


class Catalogue(NamedTuple):
    """What the database has ever held. Most of our names are not in use, and need not be asked for."""

    types: frozenset[str]
    keys: frozenset[str]


class Stored:
    def __init__(self, transaction: neo4j.ManagedTransaction, mapping: Mapping) -> None:
        self.mapping, self.queries = mapping, Queries(transaction, "mapped")
        self._answers: dict[str, list[neo4j.Record]] = {}
        self._kinds: dict[str, NodeKind] = {}
        self._catalogue: Catalogue | None = None

    def run(self, name: str, names: dict[str, Names], /, **values: Any) -> list[neo4j.Record]:
        """A read. With no index each is a scan, and one finding's previews repeat most of theirs."""
        if (key := repr((name, names, values))) not in self._answers:
            self._answers[key] = self.queries.rows(name, names, **values)
        return self._answers[key]

    def forget(self) -> None:
        """After a write or a lock, nothing that was read can be relied on."""
        self._answers.clear()
        self._catalogue = None

    @property
    def catalogue(self) -> Catalogue:
        self._catalogue = self._catalogue or Catalogue(*map(frozenset, self.queries.rows("catalogue", {})[0]))
        return self._catalogue

    def kind(self, label: str) -> NodeKind:
        if label not in self._kinds:
            self._kinds[label] = NodeKind(self.mapping, label)
        return self._kinds[label]

    def nodes(self, label: str, ids: Ids = None) -> list[Node]:
        if ids is not None and not ids:
            return []
        kind, name = self.kind(label), "all_nodes" if ids is None else "nodes"
        rows = self.run(name, kind.names, ids=their_ids(ids or ()), ours=kind.is_machines, where=kind.where)
        return [Node(key, labels, kind.read(labels, props), props) for key, labels, props in rows]

    def links(
        self, type_: str, labels: tuple[str, str], starts: Ids = None, ends: Ids = None, tags: Ids = None
    ) -> list[Link]:
        theirs = self.mapping.link(type_)
        asks_for_none = any(ids is not None and not ids for ids in (starts, ends, tags))
        if asks_for_none or self.catalogue.types.isdisjoint(theirs.type):
            return []
        way = -1 if theirs.reversed else 1
        (start, end), (starts, ends) = map(self.kind, labels[::way]), (starts, ends)[::way]
        selectors = self.mapping.side(type_) or self.kind(labels[0]).selector, self.kind(labels[1]).selector
        a, b = selectors[::way]
        name = "links_from" if starts else "links_to" if ends else "links_tagged" if tags else "all_links"
        names: dict[str, Names] = {"types": theirs.type, "start_id": start.id, "end_id": end.id}
        names |= {"start_labels": a.labels, "end_labels": b.labels}
        values = {
            "starts": starts and their_ids(starts),
            "ends": ends and their_ids(ends),
            "tags": list(tags or ()),
            "where": theirs.selector.where,
            "start_where": a.where,
            "end_where": b.where,
        }
        found, usual = [], theirs.selector.defaults
        for key, stored_type, *ids, stored in self.run(name, names, **values):
            held = dict.fromkeys(usual, ABSENT) | stored
            props = {
                theirs.swapped(k): value for k, value in held.items() if k not in usual or value != usual[k]
            }
            props |= {} if stored_type == theirs.type[0] else {OTHER_TYPE: stored_type}
            props |= _kept(props.pop(_WAS)) if _WAS in props else {}
            one, other = map(our_id, ids[::way])
            found += [] if one is None or other is None else [Link(key, one, other, read_provenance(props))]
        return found

    def with_other_side_kept(self, type_: str, props: Props) -> Props:
        """A flipped link keeps its old side's type and words in one property, so that undo restores them."""
        if type_ not in _OTHER_SIDE:
            return props
        own, other = (
            link.selector.where | {OTHER_TYPE: link.type}
            for link in map(self.mapping.link, (type_, _OTHER_SIDE[type_]))
        )
        was = {k: v for k, v in props.items() if among(v, other.get(k, ())) and not among(v, own.get(k, ()))}
        return {k: v for k, v in props.items() if k not in was} | ({_WAS: json.dumps(was)} if was else {})


def _kept(text: Any) -> Props:
    try:
        return dict(json.loads(text))
    # Anyone can edit the link, and it is still their support.
    except (TypeError, ValueError):
        return {}
