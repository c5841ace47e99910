"""Reads within one transaction, in the model's terms."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import neo4j

from daemons.model.fragment import Edge, Fragment, Props, Ref
from daemons.model.vocabulary import ARGUMENT, CLAIM, ENDS, PROPERTIES, RESERVED_LABEL
from daemons.settings.mapping import Mapping as Naming
from daemons.store.mapped.answers import answer
from daemons.store.mapped.graph import MappedGraph
from daemons.store.mapped.stored import Stored
from daemons.store.queries import VERDICT, Names, labels, query
from daemons.store.values import native as native

_ARGUED = tuple(type_ for type_ in ENDS if type_ != "SIMILAR_TO")


class Reader:
    def __init__(self, transaction: neo4j.ManagedTransaction, mapping: Naming | None = None) -> None:
        self._transaction = transaction
        self.mapped = MappedGraph(Stored(transaction, mapping)) if mapping else None

    def rows(
        self, name: str, names: Mapping[str, Names] | None = None, /, **values: Any
    ) -> list[neo4j.Record]:
        """The rows of a query in `cypher/read/`."""
        return list(self._stream(name, names or {}, values))

    def _stream(
        self, name: str, names: Mapping[str, Names], values: dict[str, Any]
    ) -> Iterable[neo4j.Record]:
        if self.mapped and (found := answer(self.mapped, name, names, values)) is not None:
            return (neo4j.Record(row.items()) for row in found)  # type: ignore[no-untyped-call]
        return self._transaction.run(query(f"read/{name}", **names), values)

    def value(self, name: str, names: Mapping[str, Names] | None = None, /, **values: Any) -> Any:
        return self.rows(name, names, **values)[0][0]

    def records(self, name: str, names: Mapping[str, Names] | None = None, /, **values: Any) -> list[Props]:
        """The properties, id included, of each node that a query returns."""
        return [native(row["props"]) for row in self.rows(name, names, **values)]

    def node(self, ref: Ref) -> Props | None:
        return self.nodes([ref]).get(ref)

    def nodes(self, refs: Iterable[Ref]) -> dict[Ref, Props]:
        return {
            Ref(label, props.pop("id")): native(props)
            for label, ids in by_label(refs).items()
            for props in self._with_ids(label, ids)
        }

    def _with_ids(self, label: str, ids: list[str]) -> Any:
        if label == VERDICT:
            return self.value("verdict_nodes", ids=ids)
        return self.value("nodes", {"label": labels(label)}, ids=ids)

    def edges(self, edges: Iterable[Edge]) -> dict[Edge, Props]:
        groups = defaultdict(list)
        for type_, start, end in edges:
            groups[type_, start.label, end.label].append((start.id, end.id))
        return {
            Edge(type_, Ref(start, row["start"]), Ref(end, row["end"])): native(row["props"])
            for (type_, start, end), pairs in groups.items()
            for row in self.rows(
                "edges", {"type": type_, "start": labels(start), "end": labels(end)}, pairs=pairs
            )
        }

    def edges_at(self, refs: Iterable[Ref], types: tuple[str, ...] = _ARGUED) -> dict[Edge, Props]:
        """Every edge of these types at these nodes, but for those with an unfit node at an end."""
        found = {}
        for label, ids in by_label(refs).items():
            for row in self.rows("edges_at", {"label": labels(label), "types": types}, ids=ids):
                start, end = ENDS[row["type"]]
                if start in row["start_labels"] and end in row["end_labels"] and _has_ids(row):
                    found[Edge(row["type"], Ref(start, row["start"]), Ref(end, row["end"]))] = native(
                        row["props"]
                    )
        return found

    def is_plain(self, item: Ref | Edge) -> bool:
        """Whether its label or type, and one set of properties, are all there is to it."""
        if isinstance(item, Ref):
            found = self.value("node_labels", {"label": labels(item.label)}, id=item.id)
            return set(found) <= {item.label, RESERVED_LABEL}
        names: dict[str, Names] = {
            "type": item.type,
            "start": labels(item.start.label),
            "end": labels(item.end.label),
        }
        parallel = [row["props"] for row in self.rows("edges", names, pairs=[(item.start.id, item.end.id)])]
        return all(props == parallel[0] for props in parallel)

    def fragment(self, refs: Iterable[Ref], edges: Iterable[Edge] = ()) -> Fragment:
        """Those of these nodes and edges that exist, with every edge of the arguments among them."""
        nodes = self.nodes(refs)
        found = self.edges(edge for edge in edges if edge.start in nodes and edge.end in nodes)
        found |= self.edges_at(ref for ref in nodes if ref.label == ARGUMENT)
        return Fragment(nodes | self.nodes(_ends(found) - nodes.keys()), found)

    def neighbourhood(self, refs: Iterable[Ref]) -> Fragment:
        """These nodes, all that touches the claims among them, and each argument reached in whole.

        Authors and sources are hubs, so only their links to one another are followed.
        """
        refs = set(refs)
        edges = self.edges_at(ref for ref in refs if ref.label in (CLAIM, ARGUMENT))
        around = self.fragment(refs | _ends(edges))
        authors = (ref for ref in around.nodes if ref.label == "Author")
        edges |= around.edges | self.edges_at(authors, ("OPPOSES", "ALIAS_OF"))
        return Fragment(around.nodes | self.nodes(_ends(edges) - around.nodes.keys()), edges)

    def everything(self) -> Fragment:
        """The whole argument graph with all its properties, but for nodes that have no id."""
        whole = Fragment()
        for label in PROPERTIES:
            for props in self.records("all_nodes", {"label": label}):
                if isinstance(id_ := props.pop("id", None), str):
                    whole.nodes[Ref(label, id_)] = props
        for type_, (start, end) in ENDS.items():
            for row in filter(_has_ids, self.rows("all_edges", {"type": type_, "start": start, "end": end})):
                whole.edges[Edge(type_, Ref(start, row["start"]), Ref(end, row["end"]))] = native(
                    row["props"]
                )
        return whole

    def links(self, types: Iterable[str]) -> dict[Edge, Props]:
        """Every edge of these types. Parallel ones that differ get no properties: one may be a person's."""
        found: dict[Edge, Props] = {}
        for type_ in types:
            start, end = ENDS[type_]
            rows = self._stream("all_edges", {"type": type_, "start": start, "end": end}, {})
            for row in filter(_has_ids, rows):
                link = Edge(type_, Ref(start, row["start"]), Ref(end, row["end"]))
                # A machine's edges repeat a few strings, which would otherwise be most of their size.
                props = {
                    sys.intern(key): sys.intern(value) if isinstance(value, str) else value
                    for key, value in native(row["props"]).items()
                }
                found[link] = props if found.get(link, props) == props else {}
        return found

    def feeds(self, premise: str, conclusion: str) -> bool:
        """Whether a chain of support leads from one claim to another.

        The search goes on from whichever end has seen less, so a new claim costs one step.
        """
        seen = {"feeds": {premise}, "fed_by": {conclusion}}
        frontier = {way: set(claims) for way, claims in seen.items()}
        while all(frontier.values()):
            way, other = sorted(seen, key=lambda way: len(seen[way]))
            if not frontier[way].isdisjoint(seen[other]):
                return True
            frontier[way] = set(self.value(way, ids=list(frontier[way]))) - seen[way]
            if not frontier[way].isdisjoint(seen[other]):
                return True
            seen[way] |= frontier[way]
        return False


def by_label(refs: Iterable[Ref]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for label, id_ in refs:
        groups[label].append(id_)
    return groups


def _ends(edges: Iterable[Edge]) -> set[Ref]:
    return {end for edge in edges for end in (edge.start, edge.end)}


def _has_ids(row: neo4j.Record) -> bool:
    return isinstance(row["start"], str) and isinstance(row["end"], str)
