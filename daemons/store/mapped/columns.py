"""Reads the whole of their graph as columns, as `store.snapshot` does under our own names."""

import math
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import compress, repeat
from operator import is_not
from typing import Any, NamedTuple

import numpy as np

from daemons.model.fragment import Fragment, Props, Ref
from daemons.model.graph import ArgumentGraph, Details, Edges, Indexes, Mask, Nodes, is_text
from daemons.model.vocabulary import ARGUMENT, CLAIM, DETAILS, ENDS, JUDGMENT, PROPERTIES, QUESTIONS
from daemons.settings.mapping import QUESTION_LINKS, Mapping
from daemons.store.failures import within_memory
from daemons.store.mapped import direct
from daemons.store.mapped.graph import rivals
from daemons.store.mapped.names import NodeKind, our_id
from daemons.store.mapped.stored import Link, Stored
from daemons.store.queries import Names, SessionSource
from daemons.store.rows import native
from daemons.store.snapshot import _EDGES_PER_NODE, _PLAIN, _all_usable, _columns, _details, _Places

_MARKS = {type_: (key,) for type_, key in DETAILS.items()} | dict.fromkeys(direct.TYPES, direct.MARKS)


class _Links(NamedTuple):
    start: Indexes
    end: Indexes
    machine: Mask
    marks: dict[int, Props]
    """By row, those of its properties that `_MARKS` names."""


def read_columns(
    stored: Stored, judgments: dict[Ref, Props], beside: SessionSource | None, page: int
) -> ArgumentGraph:
    mapping = stored.mapping
    nodes, places, texts = {JUDGMENT: ArgumentGraph.of(Fragment(judgments)).judgments}, {}, {}
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(_links_from, beside, mapping, page) if beside else None
        for label in PROPERTIES:
            nodes[label], places[label], texts[label] = _nodes(stored, label, page)
        raw = coming.result() if coming else _links(stored, page)
    claims, at = nodes[CLAIM], places[CLAIM]
    parts = {type_: [_placed(raw[type_], places[a], places[b])] for type_, (a, b) in ENDS.items()}
    for type_ in direct.TYPES if mapping.has_direct_links else ():
        premises, aims = _unfolded(type_, _placed(raw[type_], at, at), claims.ids, nodes[ARGUMENT])
        parts["PREMISE_OF"].append(premises)
        parts[type_].append(aims)
    for type_ in mapping.links.keys() & QUESTION_LINKS:
        links = _placed(raw[type_], at, at)
        pairs = list(zip(links.start.tolist(), links.end.tolist(), strict=True))
        for claim, question in pairs:
            claims.props.setdefault(QUESTIONS, {}).setdefault(claim, []).append(claims.ids[question])
        if type_ == "ANSWERS" and mapping.exclusive_answers:
            found = [claims.index[id_] for two in rivals((claims.ids[a], q) for a, q in pairs) for id_ in two]
            start, end = np.array(found, np.int64).reshape(-1, 2).T
            parts["CONTRADICTS"].append(_Links(start, end, np.zeros(len(start), bool), {}))
    edges = {type_: _edges(parts[type_], (len(nodes[a]), len(nodes[b]))) for type_, (a, b) in ENDS.items()}
    details: Details = {}
    for type_, key in DETAILS.items():
        start, end, _, marks = parts[type_][0]
        details |= _details(type_, start[list(marks)], end[list(marks)], [one[key] for one in marks.values()])
    return ArgumentGraph(nodes, texts[CLAIM], edges, details)


def _nodes(stored: Stored, label: str, page: int) -> tuple[Nodes, _Places, list[str]]:
    if label == ARGUMENT and stored.mapping.argument is None:
        return Nodes(label, []), _Places([]), []
    kind = stored.kind(label)
    named = ((key, kind.stored_as(key)) for key in (*PROPERTIES[label], "daemon"))
    wanted = {key: theirs for key, theirs in named if theirs and theirs in stored.catalogue.keys}
    flags = tuple(flag for group in kind.kind_labels.values() for flag in group)
    names: dict[str, Names] = {"labels": kind.labels, "keys": (kind.id, *wanted.values()), "flags": flags}
    share = sum(stored.queries.value("count_nodes", {"label": name}) for name in kind.labels) / page
    pages = _pages(stored, "node_columns", names, share, where=kind.where)
    keys, ids, *columns = _columns(pages, 2 + len(wanted) + len(flags))
    held = dict(zip(wanted, columns, strict=False))
    texts = held.pop("text", [None] * len(ids)) if label == CLAIM else []
    flagged = dict(zip(flags, columns[len(wanted) :], strict=True))
    if set(map(type, ids)) != {str}:
        ids = list(map(our_id, ids))
    if not _all_usable(ids, texts):
        uses = Counter(ids)
        usable = [
            id_ is not None and uses[id_] == 1 and (label != CLAIM or is_text(texts[i]))
            for i, id_ in enumerate(ids)
        ]
        keys, ids, texts = (list(compress(column, usable)) for column in (keys, ids, texts))
        held, flagged = (
            {k: list(compress(v, usable)) for k, v in columns.items()} for columns in (held, flagged)
        )
    nodes = Nodes(label, ids, {key: _column(kind, key, values) for key, values in held.items()})
    for theirs, having in flagged.items():
        implied = dict.fromkeys(np.flatnonzero(having).tolist(), kind.kind_by([theirs]))
        nodes.props["kind"] = implied | nodes.column("kind")
    return nodes, _Places(keys), texts


def _column(kind: NodeKind, key: str, values: list[Any]) -> dict[int, Any]:
    column = {i: value for i, value in enumerate(values) if value is not None}
    types = set(map(type, column.values()))
    if types == {str}:
        # Each word is translated once, and a million kinds are four strings.
        ours = {word: kind.our_value(key, word) for word in set(column.values())}
        return {i: value for i, word in column.items() if (value := ours[word]) is not None}
    if not kind.is_plain(key):
        column = {i: value for i, held in column.items() if (value := kind.our_value(key, held)) is not None}
    return column if types <= _PLAIN else native(column)


def _links(stored: Stored, page: int) -> dict[str, _Links]:
    """With Neo4j's internal ids at the ends, which run our way."""
    mapping, found = stored.mapping, {}
    for type_ in (*ENDS, *(mapping.links.keys() & QUESTION_LINKS)):
        link, side = mapping.link(type_), mapping.side(type_)
        types = tuple(name for name in link.type if name in stored.catalogue.types)
        share = sum(stored.queries.value("count_links", {"type": name}) for name in types) / _EDGES_PER_NODE
        marks = tuple(key for key in map(link.swapped, _MARKS.get(type_, ())) if key in stored.catalogue.keys)
        names: dict[str, Names] = {"types": types, "side": side.labels if side else (), "marks": marks}
        values = {"where": link.selector.where, "side": side.where if side else {}, "back": link.reversed}
        pages = _pages(stored, "link_columns", names, share / page, any_side=side is None, **values)
        starts, ends, machine, *held = _columns(pages, 3 + len(marks))
        marked: dict[int, Props] = {}
        for key, column in zip(marks, held, strict=True):
            for row in compress(range(len(column)), map(is_not, column, repeat(False))):
                marked.setdefault(row, {})[link.swapped(key)] = column[row]
        found[type_] = _Links(
            np.array(starts, np.int64), np.array(ends, np.int64), np.array(machine, bool), marked
        )
    return found


def _pages(
    stored: Stored, name: str, names: dict[str, Names], share: float, /, **values: Any
) -> Iterator[list[list[Any]]]:
    pages = math.ceil(share)
    return (stored.queries.value(name, names, pages=pages, page=page, **values) for page in range(pages))


def _links_from(database: SessionSource, mapping: Mapping, page: int) -> dict[str, _Links]:
    with database.session() as session:
        read = within_memory()(lambda transaction: _links(Stored(transaction, mapping), page))
        return session.execute_read(read)


def _placed(links: _Links, starts: _Places, ends: _Places) -> _Links:
    start, end = starts(links.start), ends(links.end)
    keep = (start >= 0) & (end >= 0)
    rows = np.cumsum(keep) - 1
    marks = {int(rows[row]): props for row, props in links.marks.items() if keep[row]}
    return _Links(start[keep], end[keep], links.machine[keep], marks)


def _unfolded(type_: str, links: _Links, claims: list[str], arguments: Nodes) -> tuple[_Links, _Links]:
    """Adds the argument that each direct link stands for, and gives the links into it and out of it."""
    premises, conclusions = ([claims[i] for i in ends.tolist()] for ends in (links.start, links.end))
    names = direct.natural_names(premises, type_, conclusions)
    steps = {
        row: direct.step_of(type_, Link("", premises[row], conclusions[row], props))
        for row, props in links.marks.items()
    }
    machine = np.zeros(len(names), bool)
    for row, step in steps.items():
        names[row], machine[row] = step.argument, "daemon" in step.target_props
    if not names:
        return links, links
    index = arguments.index
    at = np.array([index.setdefault(name, len(index)) for name in names], np.int64)
    arguments.ids[:] = index
    for row, step in steps.items():
        for key in step.node_props.keys() & {*PROPERTIES[ARGUMENT], "daemon"}:
            arguments.props.setdefault(key, {})[int(at[row])] = step.node_props[key]
    return _Links(links.start, at, links.machine, {}), _Links(at, links.end, machine, {})


def _edges(parts: list[_Links], shape: tuple[int, int]) -> Edges:
    start, end, machine = (np.concatenate(column) for column in zip(*(p[:3] for p in parts), strict=True))
    return Edges(start, end, shape, machine)
