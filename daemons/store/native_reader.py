"""Reads a graph that uses the product's own names, with the queries in `cypher/native/`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import neo4j

from daemons.model.fragment import Edge, Props, Ref, edge
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import ARGUMENT, CLAIM, ENDS, PROPERTIES, RESERVED_LABEL, RETIRED, SOURCE
from daemons.store.queries import Names, Queries, SessionSource, labels
from daemons.store.reader import ALL_ENDS, ARGUED, Reader, by_label
from daemons.store.rows import AuditedEdge, AuditedNode, Author, ClaimLink, Sample, Way, native
from daemons.store.snapshot import PAGES, edge_counts, read_columns

_OURS = [*PROPERTIES, RESERVED_LABEL]


class NativeReader(Reader):
    def __init__(self, transaction: neo4j.ManagedTransaction, page: int = PAGES[0]) -> None:
        super().__init__(transaction)
        self._native, self._page = Queries(transaction, "native"), page

    def graph(self, judgments: dict[Ref, Props], beside: SessionSource | None = None) -> ArgumentGraph:
        return read_columns(self._native, judgments, beside, self._page)

    def may_hold_retired(self) -> bool:
        return RETIRED in self._native.value("property_keys")

    def count_nodes(self, label: str) -> int:
        return int(self._native.value("count_nodes", {"label": label}))

    def count_edges(self, type_: str) -> int:
        return int(self._native.value("count_edges", {"type": type_}))

    def types_in_use(self) -> list[str]:
        return [type_ for type_, count in edge_counts(self._native).items() if count]

    def all_nodes(self, label: str) -> list[Props]:
        return self._native.records("all_nodes", {"label": label})

    def all_edges(self, type_: str) -> Iterator[tuple[Edge, Props]]:
        for start, end, props in self._native.stream("all_edges", _names(type_, *ENDS[type_])):
            if isinstance(start, str) and isinstance(end, str):
                yield edge(start, type_, end), native(props)

    def nodes_with(self, label: str, ids: list[str]) -> list[Props]:
        return list(map(native, self._native.value("nodes", {"label": labels(label)}, ids=ids)))

    def edges_between(
        self, type_: str, start: str, end: str, pairs: list[tuple[str, str]]
    ) -> list[tuple[Edge, Props]]:
        rows = self._native.rows("edges", _names(type_, start, end), pairs=pairs)
        return [(Edge(type_, Ref(start, a), Ref(end, b)), native(props)) for a, b, props in rows]

    def edges_at(self, refs: Iterable[Ref], types: tuple[str, ...] = ARGUED) -> dict[Edge, Props]:
        return {
            link: native(row["props"])
            for label, ids in by_label(refs).items()
            for row in self._native.rows("edges_at", {"label": labels(label), "types": types}, ids=ids)
            if (link := _fit(row))
        }

    def has_other_labels(self, ref: Ref) -> bool:
        held = self._native.value("node_labels", {"label": labels(ref.label)}, id=ref.id)
        return not set(held) <= {ref.label, RESERVED_LABEL}

    def support_step(self, ids: list[str], way: Way) -> set[str]:
        return set(self._native.value("feeds" if way == "out" else "fed_by", ids=ids))

    def strength_step(self, refs: Iterable[Ref], way: Way, limit: int) -> tuple[set[Edge], bool]:
        ids, name = by_label(sorted(refs)), "strength_outputs" if way == "out" else "strength_inputs"
        starts = {"claims": ids[CLAIM], "arguments": ids[ARGUMENT], "sources": ids[SOURCE]}
        rows = self._native.rows(name, limit=limit + 1, **starts)
        return set(filter(None, map(_fit, rows))), len(rows) <= limit

    def authors(self) -> list[Author]:
        return [Author(*row) for row in self._native.rows("authors")]

    def accepted_ids(self, label: str) -> list[str]:
        return _texts(self._native.value("accepted_ids", {"label": label}))

    def links_by_origin(self, type_: str) -> dict[str, int]:
        return {row[0]: row[1] for row in self._native.rows("links_by_origin", _names(type_, *ENDS[type_]))}

    def captions(self, label: str, ids: list[str], keys: Sequence[str], length: int) -> dict[Ref, Props]:
        rows = self._native.rows("captions", {"label": label}, ids=ids, keys=keys, length=length)
        return {Ref(label, id_): {k: v for k, v in zip(keys, held, strict=True) if v} for id_, held in rows}

    def sample(self, ids: list[str], type_: str, way: Way, limit: int) -> list[Sample]:
        label, other = ENDS[type_] if way == "out" else ENDS[type_][::-1]
        names = {"label": label, "type": type_, "other": other}
        rows = self._native.rows(f"sample_{way}", names, ids=ids, limit=limit)
        return [Sample(id_, total, _texts(others)) for id_, total, others in rows if total]

    def claim_links(self, id_: str, types: tuple[str, ...], limit: int) -> list[ClaimLink]:
        rows = self._native.rows("claim_links", {"types": types}, id=id_, limit=limit)
        return [ClaimLink(*row) for row in rows]

    def claim_findings(self, id_: str, limit: int) -> list[Props]:
        return self._native.records("claim_findings", id=id_, limit=limit)

    def findings_about(self, ids: list[str]) -> dict[Edge, Props]:
        rows = self._native.rows("findings_about", ids=ids)
        return {Edge("ABOUT", Ref("Finding", a), Ref(CLAIM, b)): props for a, b, props in rows}

    def attached(self, label: str, ids: list[str]) -> list[tuple[str, str, str]]:
        return list(map(tuple, self._native.rows("attached", {"label": labels(label)}, ids=ids)))

    def purge_nodes(
        self, label: str, daemon: str, forget: bool, limit: int
    ) -> list[tuple[Props, list[list[str]]]]:
        rows = self._native.rows("purge_nodes", {"label": label}, daemon=daemon, forget=forget, limit=limit)
        return [(native(props), links) for props, links in rows]

    def purge_edges(self, type_: str, daemon: str, limit: int) -> list[Edge]:
        rows = self._native.rows("purge_edges", _names(type_, *ENDS[type_]), daemon=daemon, limit=limit)
        return [edge(start, type_, end) for start, end in rows]

    def audit_repeated_ids(self, label: str) -> list[tuple[Any, int]]:
        return list(map(tuple, self._native.rows("audit_repeated_ids", {"label": label})))

    def audit_nodes(self, label: str, page: int, pages: int) -> list[AuditedNode]:
        rows = self._native.rows("audit_nodes", {"label": label}, page=page, pages=pages)
        return [
            AuditedNode(key, held, native(props), bool(premised), aims or [])
            for key, held, props, premised, aims in rows
        ]

    def audit_edges(self, type_: str, page: int, pages: int, bare: bool) -> list[AuditedEdge]:
        names = _names(type_, *ALL_ENDS[type_])
        rows = self._native.rows("audit_edges", names, page=page, pages=pages, bare=bare, ours=_OURS)
        return [AuditedEdge(*row)._replace(props=native(row["props"])) for row in rows]

    def audit_other_edges(self) -> list[tuple[str, int, int]]:
        return list(map(tuple, self._native.rows("audit_other_edges", known=list(ALL_ENDS), ours=_OURS)))


def _names(type_: str, start: str, end: str) -> dict[str, Names]:
    return {"type": type_, "start": labels(start), "end": labels(end)}


def _texts(values: Iterable[object]) -> list[str]:
    return [value for value in values if isinstance(value, str)]


def _fit(row: neo4j.Record) -> Edge | None:
    """The edge in a row, unless a node at its end has the wrong label or no id."""
    start, end = ENDS[row["type"]]
    has_ids = isinstance(row["start"], str) and isinstance(row["end"], str)
    fit = has_ids and start in row["start_labels"] and end in row["end_labels"]
    return edge(row["start"], row["type"], row["end"]) if fit else None
