"""Reads the whole graph as columns, a page at a time, so that the server's heap does not bound it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Any

import neo4j
import numpy as np

from daemons.errors import BadInput
from daemons.model.fragment import Fragment, Ref
from daemons.model.graph import ArgumentGraph, Edges, Indexes, Nodes, is_text
from daemons.model.vocabulary import CLAIM, ENDS, JUDGMENT, PROPERTIES
from daemons.settings.mapping import Mapping as Naming
from daemons.store.reader import Reader, native

PAGE = 250_000


class _Places:
    """Turns Neo4j's internal ids into our indexes: -1 for a node that was left out or is of another label."""

    def __init__(self, keys: list[int]) -> None:
        self.count = len(keys)
        self._table = np.full(max(keys, default=0) + 2, -1, dtype=np.int32)
        self._table[keys] = np.arange(len(keys))

    def __call__(self, keys: list[int]) -> Indexes:
        return self._table.take(np.array(keys, dtype=np.int64), mode="clip").astype(np.int64)


def read_graph(reader: Reader) -> ArgumentGraph:
    """The argument graph, less any node that has no id of its own and any claim that has no text."""
    records = reader.records("records_by_prefix", {"label": JUDGMENT}, prefixes=["j-"])
    judgments = {Ref(JUDGMENT, props["id"]): props for props in records}
    if reader.mapped:
        (whole := reader.everything()).nodes.update(judgments)
        return _matched(ArgumentGraph.of(whole), reader.mapped.stored.mapping)
    in_use = set(reader.value("property_keys"))
    nodes, places, texts = {}, {}, {}
    for label, keys in PROPERTIES.items():
        wanted = [key for key in (*keys, "daemon") if key in in_use and key != "text"]
        nodes[label], places[label], texts[label] = _read_nodes(reader, label, wanted)
    edges = {type_: _read_edges(reader, type_, places[a], places[b]) for type_, (a, b) in ENDS.items()}
    return ArgumentGraph(
        nodes | {JUDGMENT: ArgumentGraph.of(Fragment(judgments)).judgments}, texts[CLAIM], edges
    )


def require_claims(graph: ArgumentGraph) -> ArgumentGraph:
    if not len(graph.claims) and not len(graph.judgments):
        raise BadInput(
            "the graph has no claims, so nothing can be checked. `daemons import` brings some in; "
            "if yours have another label, `daemons init` drafts a mapping."
        )
    return graph


def _matched(graph: ArgumentGraph, mapping: Naming) -> ArgumentGraph:
    """A mapping that sees nothing would make every rule report that all is well."""
    claim, named = mapping.claim, mapping.links.keys() & {"SUPPORTS", "ATTACKS"}
    if not len(graph.claims):
        wanted = f"a text in {claim.properties.get('text', 'text')!r} and an id of its own in {claim.id!r}"
        fault = f"no {' or '.join(mapping.labels(CLAIM))} has {wanted}"
    elif named and not any(len(graph[type_]) for type_ in named):
        types = " or ".join(one for type_ in sorted(named) for one in mapping.link(type_).type)
        fault = f"no {types} makes an argument between two claims"
    else:
        return graph
    raise BadInput(f"[mapping] in daemons.toml matches nothing: {fault}. `daemons init` shows what is there.")


def _read_nodes(reader: Reader, label: str, wanted: list[str]) -> tuple[Nodes, _Places, list[str]]:
    count = reader.value("count_nodes", {"label": label})
    keys, ids, texts = _columns(_pages(reader, "node_columns", {"label": label}, count), 3)
    sound = [isinstance(id_, str) for id_ in ids]
    if label == CLAIM:
        sound = [has_id and is_text(text) for has_id, text in zip(sound, texts, strict=True)]
    if not all(sound) or len(set(ids)) < len(ids):
        uses = Counter(compress(ids, sound))
        sound = [ok and uses[id_] == 1 for ok, id_ in zip(sound, ids, strict=True)]
        keys, ids, texts = (list(compress(column, sound)) for column in (keys, ids, texts))
    nodes, places = Nodes(label, ids), _Places(keys)
    for key in wanted:
        keys, values = _columns(_pages(reader, "node_property", {"label": label, "key": key}, count), 2)
        nodes.props[key] = native(dict(zip(places(keys).tolist(), values, strict=True)))
        nodes.props[key].pop(-1, None)
    return nodes, places, texts


def _read_edges(reader: Reader, type_: str, start: _Places, end: _Places) -> Edges:
    count = reader.value("count_edges", {"type": type_})
    starts, ends, machine = _columns(_pages(reader, "edge_columns", {"type": type_}, count), 3)
    edges = Edges(start(starts), end(ends), (start.count, end.count), np.array(machine, dtype=bool))
    return edges.only((edges.start >= 0) & (edges.end >= 0))


def _pages(reader: Reader, name: str, names: Mapping[str, str], count: int) -> Iterator[neo4j.Record]:
    pages = -(-count // PAGE)
    for page in range(pages):
        yield from reader.rows(name, names, pages=pages, page=page)


def _columns(pages: Iterator[neo4j.Record], width: int) -> list[list[Any]]:
    columns: list[list[Any]] = [[] for _ in range(width)]
    for page in pages:
        for column, part in zip(columns, page, strict=True):
            column.extend(part)
    return columns
