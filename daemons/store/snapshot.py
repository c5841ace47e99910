"""Reads the whole graph as columns, a page at a time, so that the server's heap does not bound it."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import compress, repeat
from operator import is_not
from typing import Any

import neo4j
import numpy as np

from daemons.model.fragment import Fragment, Props, Ref
from daemons.model.graph import ArgumentGraph, Details, Edges, Indexes, Mask, Nodes, as_detail, is_text
from daemons.model.learned import SOURCE_CHECK, with_learned
from daemons.model.vocabulary import ARGUMENT, CLAIM, DETAILS, ENDS, JUDGMENT, PROPERTIES
from daemons.store.failures import within_memory
from daemons.store.matching import refuse_direct_links
from daemons.store.queries import Names, Queries, SessionSource
from daemons.store.reader import Reader
from daemons.store.rows import native

PAGES = (500_000, 50_000, 5_000, 500)
"""The nodes on a page. Each size is tried when the one before it has met the server's memory limit."""
_EDGES_PER_NODE = 4
"""An edge's columns hold no text, so more of them fit on a page."""
_PLAIN = {str, bool, int, float}
_RawEdges = tuple[Indexes, Indexes, Mask]


class _Places:
    """Turns Neo4j's internal ids into our indexes: -1 for a node that was left out or is of another label."""

    def __init__(self, keys: list[int]) -> None:
        self.count, held = len(keys), np.array(keys, dtype=np.int64)
        self._table = np.full(held.max(initial=0) + 2, -1, dtype=np.int32)
        self._table[held] = np.arange(len(keys))

    def __call__(self, keys: list[int] | Indexes) -> Indexes:
        return self._table.take(np.asarray(keys, dtype=np.int64), mode="clip").astype(np.int64)


def read_graph(reader: Reader, beside: SessionSource | None = None) -> ArgumentGraph:
    """The argument graph, less any node that has no id of its own and any claim that has no text.

    With `beside`, the edges are read meanwhile on a second connection. They are joined by internal ids,
    so it must be certain that both connections reach the same server.
    """
    return with_learned(reader.graph(judgment_records(reader), beside), source_checks(reader))


def judgment_records(reader: Reader) -> dict[Ref, Props]:
    records = reader.records("records_by_prefix", label=JUDGMENT, prefixes=["j-"])
    return {Ref(JUDGMENT, props["id"]): props for props in records}


def source_checks(reader: Reader) -> dict[Ref, Props]:
    records = reader.records("records_by_prefix", label=SOURCE_CHECK, prefixes=["check:"])
    return {Ref(SOURCE_CHECK, props.pop("id")): props for props in records}


def read_columns(
    queries: Queries, judgments: dict[Ref, Props], beside: SessionSource | None, page: int
) -> ArgumentGraph:
    """For a graph that has the product's own names."""
    nodes, places, texts = {JUDGMENT: ArgumentGraph.of(Fragment(judgments)).judgments}, {}, {}
    with ThreadPoolExecutor(1) as pool:
        # Neo4j does not reuse a deleted node's id while an older transaction is open, as ours is.
        coming = pool.submit(_edge_columns_from, beside, page) if beside else None
        in_use = set(queries.value("property_keys"))
        for label, keys in PROPERTIES.items():
            wanted = tuple(key for key in (*keys, "daemon") if key in in_use and key != "text")
            nodes[label], places[label], texts[label] = _read_nodes(queries, label, wanted, page)
        details: Details = {}
        for type_ in (type_ for type_, key in DETAILS.items() if key in in_use):
            details |= _read_details(queries, type_, places, page)
        raw = coming.result() if coming else _edge_columns(queries, page)
    edges = {type_: _edges(raw[type_], places[a], places[b]) for type_, (a, b) in ENDS.items()}
    if not len(nodes[ARGUMENT]):
        direct = (_edges(raw[type_], places[CLAIM], places[CLAIM]) for type_ in ("SUPPORTS", "ATTACKS"))
        refuse_direct_links(sum(map(len, direct)))
    return ArgumentGraph(nodes, texts[CLAIM], edges, details)


def _read_nodes(
    queries: Queries, label: str, wanted: tuple[str, ...], page: int
) -> tuple[Nodes, _Places, list[str]]:
    dense = ("id", "text") if label == CLAIM else ("id",)
    names: dict[str, Names] = {"label": label, "keys": (*dense, *wanted)}
    pages = _pages(queries, "node_columns", names, queries.value("count_nodes", {"label": label}) / page)
    keys, *columns = _columns((row["columns"] for row in pages), 1 + len(dense) + len(wanted))
    ids, texts, sparse = columns[0], columns[1] if label == CLAIM else [], columns[len(dense) :]
    every_key = np.array(keys, dtype=np.int64)
    if not _all_usable(ids, texts):
        usable = [isinstance(id_, str) and (label != CLAIM or is_text(texts[i])) for i, id_ in enumerate(ids)]
        uses = Counter(compress(ids, usable))
        usable = [ok and uses[id_] == 1 for ok, id_ in zip(usable, ids, strict=True)]
        keys, ids, texts = (list(compress(column, usable)) for column in (keys, ids, texts))
    nodes, places = Nodes(label, ids), _Places(keys)
    for key, with_gaps in zip(wanted, sparse, strict=True):
        present = np.fromiter(map(is_not, with_gaps, repeat(None)), bool, len(with_gaps))
        having, values = every_key[present], list(compress(with_gaps, present.tolist()))
        types = set(map(type, values))
        # A million kinds are four strings.
        shared = map(sys.intern, values) if types == {str} else values
        column = dict(zip(places(having).tolist(), shared, strict=True))
        column.pop(-1, None)
        nodes.props[key] = column if types <= _PLAIN else native(column)
    return nodes, places, texts


def _all_usable(ids: list[Any], texts: list[Any]) -> bool:
    """The usual case, told without a step of Python for each node."""
    all_text = {*map(type, ids), *map(type, texts)} <= {str}
    return all_text and all(texts) and not any(map(str.isspace, texts)) and len(set(ids)) == len(ids)


def _read_details(queries: Queries, type_: str, places: dict[str, _Places], page: int) -> Details:
    share = edge_counts(queries)[type_] / page
    starts, ends, texts = _columns(
        _pages(queries, "details", {"type": type_, "key": DETAILS[type_]}, share), 3
    )
    return _details(type_, places[CLAIM](starts), places[ENDS[type_][1]](ends), texts)


def _details(type_: str, claims: Indexes, ends: Indexes, values: list[Any]) -> Details:
    rows = zip(claims.tolist(), ends.tolist(), map(as_detail, values), strict=True)
    return {(type_, claim, end): text for claim, end, text in rows if text and -1 not in (claim, end)}


def edge_counts(queries: Queries) -> dict[str, int]:
    """By type, in one query. Most types have none, and need not be asked for."""
    return dict(zip(ENDS, queries.value("edge_counts", {"kinds": tuple(ENDS)}), strict=False))


def _edge_columns(queries: Queries, page: int) -> dict[str, _RawEdges]:
    found = {}
    for type_, count in edge_counts(queries).items():
        share = count / (page * _EDGES_PER_NODE)
        starts, ends, machine = _columns(_pages(queries, "edge_columns", {"type": type_}, share), 3)
        found[type_] = np.array(starts, np.int64), np.array(ends, np.int64), np.array(machine, bool)
    return found


def _edge_columns_from(database: SessionSource, page: int) -> dict[str, _RawEdges]:
    with database.session() as session:
        read = within_memory()(lambda transaction: _edge_columns(Queries(transaction, "native"), page))
        return session.execute_read(read)


def _edges(raw: _RawEdges, start: _Places, end: _Places) -> Edges:
    edges = Edges(start(raw[0]), end(raw[1]), (start.count, end.count), raw[2])
    return edges.only((edges.start >= 0) & (edges.end >= 0))


def _pages(queries: Queries, name: str, names: Mapping[str, Names], share: float) -> Iterator[neo4j.Record]:
    pages = math.ceil(share)
    for page in range(pages):
        yield from queries.rows(name, names, pages=pages, page=page)


def _columns(pages: Iterable[Iterable[list[Any]]], width: int) -> list[list[Any]]:
    columns: list[list[Any]] = [[] for _ in range(width)]
    for page in pages:
        for column, part in zip(columns, page, strict=True):
            column.extend(part)
    return columns
