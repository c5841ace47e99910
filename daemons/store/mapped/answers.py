"""The queries of `cypher/read/` that touch people's graph, answered through the mapping."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

from daemons.model.vocabulary import ARGUMENT, ARGUMENT_TARGETS, CLAIM, ENDS, PROPERTIES, RESERVED_LABEL
from daemons.store.mapped.graph import ALL_ENDS, MappedGraph
from daemons.store.mapped.names import their_ids
from daemons.store.mapped.stored import Link
from daemons.store.queries import Names, labels

Row = Mapping[str, Any]
Answer = Callable[..., Iterable[Row]]
ANSWERS: dict[str, Answer] = {}


def answer(
    graph: MappedGraph, name: str, names: Mapping[str, Names], values: Mapping[str, Any]
) -> list[Row] | None:
    """`None` for a query that concerns only the product's own nodes."""
    # A label comes as one name, or with the product's own before it.
    slots = {slot: v if isinstance(v, str) or slot == "types" else v[-1] for slot, v in names.items()}
    if name == "purge_nodes" and slots["label"] == "Finding":
        kind = graph.stored.kind(CLAIM)
        rows = graph.stored.run("mapped/purge_nodes", {"labels": kind.labels, "id": kind.id}, **values)
        return [dict(row) for row in rows]
    theirs = slots.get("label", CLAIM) in PROPERTIES and slots.get("type", "ABOUT") in ALL_ENDS
    return list(ANSWERS[name](graph, **slots, **values)) if theirs and name in ANSWERS else None


def _answers(function: Answer) -> Answer:
    ANSWERS[function.__name__] = function
    return function


def _described(type_: str, link: Link) -> Row:
    start, end = ALL_ENDS[type_]
    ends = {"start_labels": labels(start), "start": link.start, "end_labels": labels(end), "end": link.end}
    return {"type": type_, **ends, "props": link.props}


def _at(
    graph: MappedGraph, label: str, ids: list[str], types: Iterable[str]
) -> Iterator[tuple[str, bool, Link]]:
    """With whether each link starts at the node."""
    for type_ in types:
        start, end = ENDS[type_]
        yield from (
            (type_, True, link) for link in (graph.links(type_, starts=ids) if start == label else ())
        )
        yield from ((type_, False, link) for link in (graph.links(type_, ends=ids) if end == label else ()))


@_answers
def nodes(graph: MappedGraph, label: str, ids: list[str]) -> Iterator[Row]:
    yield {"nodes": [node.props for node in graph.nodes(label, ids)]}


@_answers
def all_nodes(graph: MappedGraph, label: str) -> Iterator[Row]:
    found = graph.nodes(label)
    uses = Counter(node.props.get("id") for node in found)
    return ({"props": node.props} for node in found if uses[node.props.get("id")] == 1)


@_answers
def count_nodes(graph: MappedGraph, label: str) -> Iterator[Row]:
    yield {"count": len(graph.nodes(label))}


@_answers
def node_labels(graph: MappedGraph, label: str, id: str) -> Iterator[Row]:
    first = graph.stored.kind(label).labels[0]
    if label == ARGUMENT and not graph.stored.mapping.has_direct_links:
        # What it aims at gives it its label again.
        link = graph.stored.mapping.link
        sides = (link(type_).argument for type_ in ARGUMENT_TARGETS if graph.links(type_, starts=[id]))
        first = next((side[0] for side in sides if side), first)
    held = (one for node in graph.nodes(label, [id]) for one in node.labels)
    yield {
        "labels": [
            label if one == first else one if one == RESERVED_LABEL else f"their:{one}" for one in held
        ]
    }


@_answers
def attached(graph: MappedGraph, label: str, ids: list[str]) -> Iterator[Row]:
    kind = graph.stored.kind(label)
    names: dict[str, Names] = {"labels": kind.labels, "id": kind.id}
    return map(dict, graph.stored.run("mapped/attached", names, ids=their_ids(ids)))


@_answers
def accepted_ids(graph: MappedGraph, label: str) -> Iterator[Row]:
    yield {"ids": [id_ for id_, props in graph.by_id(label, None).items() if "accepted_by" in props]}


@_answers
def authors(graph: MappedGraph) -> Iterator[Row]:
    return ({key: node.props.get(key) for key in ("id", "name", "neutral")} for node in graph.nodes("Author"))


@_answers
def captions(graph: MappedGraph, label: str, ids: list[str], keys: list[str], length: int) -> Iterator[Row]:
    for id_, props in graph.by_id(label, ids).items():
        yield {"id": id_, "values": [str(props[key])[:length] if key in props else None for key in keys]}


@_answers
def edges(graph: MappedGraph, type: str, pairs: list[tuple[str, str]], **_: str) -> Iterator[Row]:
    wanted = set(pairs)
    found = graph.links(type, {a for a, _ in wanted}, {b for _, b in wanted})
    return (_described(type, link) for link in found if (link.start, link.end) in wanted)


@_answers
def all_edges(graph: MappedGraph, type: str, **_: str) -> Iterator[Row]:
    return (_described(type, link) for link in graph.links(type))


@_answers
def count_edges(graph: MappedGraph, type: str) -> Iterator[Row]:
    yield {"count": len(graph.links(type))}


@_answers
def edges_at(graph: MappedGraph, label: str, types: tuple[str, ...], ids: list[str]) -> Iterator[Row]:
    return (_described(type_, link) for type_, _, link in _at(graph, label, ids, types))


@_answers
def claim_links(graph: MappedGraph, types: tuple[str, ...], id: str, limit: int) -> Iterator[Row]:
    for type_, outgoing, link in islice(_at(graph, CLAIM, [id], types), limit):
        for other in graph.nodes(ENDS[type_][outgoing], [link.end if outgoing else link.start]):
            yield {"type": type_, "outgoing": outgoing, "props": link.props, "other": other.props}


@_answers
def findings_about(graph: MappedGraph, ids: list[str]) -> Iterator[Row]:
    return (
        {"finding": one.start, "claim": one.end, "props": one.props} for one in graph.links("ABOUT", ends=ids)
    )


@_answers
def claim_findings(graph: MappedGraph, id: str, limit: int) -> Iterator[Row]:
    found = graph.by_id("Finding", [link.start for link in graph.links("ABOUT", ends=[id])]).values()
    return ({"props": props} for props in sorted(found, key=lambda p: p["status_at"], reverse=True)[:limit])


@_answers
def links_by_origin(graph: MappedGraph, type: str, **_: str) -> Iterator[Row]:
    held = (link.props for link in graph.links(type))
    origins = Counter(
        "human" if "daemon" not in p else "accepted" if "accepted_by" in p else "machine" for p in held
    )
    return ({"origin": origin, "count": count} for origin, count in origins.items())


@_answers
def purge_edges(graph: MappedGraph, type: str, daemon: str, limit: int, **_: str) -> Iterator[Row]:
    found = graph.links(type)
    kept = {(one.start, one.end) for one in found if "daemon" not in one.props or "accepted_by" in one.props}
    ours = (one for one in found if one.props.get("daemon") == daemon and (one.start, one.end) not in kept)
    return ({"start": link.start, "end": link.end} for link in islice(ours, limit))


@_answers
def feeds(graph: MappedGraph, ids: list[str]) -> Iterator[Row]:
    above = graph.links("SUPPORTS", starts={link.end for link in graph.links("PREMISE_OF", starts=ids)})
    yield {"ids": [*(link.end for link in above), *(link.start for link in graph.links("REUSES", ends=ids))]}


@_answers
def fed_by(graph: MappedGraph, ids: list[str]) -> Iterator[Row]:
    below = graph.links("PREMISE_OF", ends={link.start for link in graph.links("SUPPORTS", ends=ids)})
    yield {
        "ids": [*(link.start for link in below), *(link.end for link in graph.links("REUSES", starts=ids))]
    }


def _sample(out: bool, graph: MappedGraph, type: str, ids: list[str], limit: int, **_: str) -> Iterator[Row]:
    others = defaultdict(list)
    for link in graph.links(type, *((ids, None) if out else (None, ids))):
        others[link.start if out else link.end].append(link.end if out else link.start)
    return ({"id": id_, "total": len(far), "others": far[:limit]} for id_, far in others.items())


def _step(
    ways: Iterable[tuple[str, str, str]], graph: MappedGraph, limit: int, **ids: list[str]
) -> Iterator[Row]:
    found = (
        {key: value for key, value in _described(type_, link).items() if key != "props"}
        for nodes_, end, types in ways
        for type_ in types.split()
        for link in graph.links(type_, **{end: ids[nodes_]})
    )
    return islice(found, limit)


_AIMS = ("arguments", "starts", " ".join(ARGUMENT_TARGETS))
_INPUTS = (
    ("claims", "ends", "SUPPORTS ATTACKS SAME_AS"),
    ("claims", "starts", "SAME_AS REUSES CITES"),
    ("arguments", "ends", "PREMISE_OF UNDERCUTS"),
    _AIMS,
)
_OUTPUTS = (
    ("claims", "starts", "PREMISE_OF SAME_AS"),
    ("claims", "ends", "REUSES SAME_AS"),
    ("sources", "ends", "CITES"),
    _AIMS,
)
ANSWERS |= {"sample_out": partial(_sample, True), "sample_in": partial(_sample, False)}
ANSWERS |= {"strength_inputs": partial(_step, _INPUTS), "strength_outputs": partial(_step, _OUTPUTS)}


@_answers
def audit_repeated_ids(graph: MappedGraph, label: str) -> Iterator[Row]:
    uses = Counter(node.props["id"] for node in graph.nodes(label) if "id" in node.props)
    return ({"id": id_, "times": times} for id_, times in uses.items() if times > 1)


@_answers
def audit_nodes(graph: MappedGraph, label: str, page: int, **_: int) -> Iterator[Row]:
    """All on the first page."""
    premised, aims = set[str](), defaultdict[str, set[tuple[str, str]]](set)
    if label == ARGUMENT and not page:
        premised = {link.end for link in graph.links("PREMISE_OF")}
        for type_ in ARGUMENT_TARGETS:
            for link in graph.links(type_):
                aims[link.start].add((type_, link.end))
    for key, held, props in () if page else graph.nodes(label):
        id_, marked = props.get("id", ""), held or [RESERVED_LABEL] * ("daemon" in props)
        aimed = [type_ for type_, _ in aims.get(id_, ())]
        yield {"key": key, "labels": marked, "props": props, "premised": id_ in premised, "aims": aimed}


@_answers
def audit_edges(graph: MappedGraph, type: str, page: int, **_: object) -> Iterator[Row]:
    """A link of that type between other labels is their own affair, and is not seen."""
    return (_described(type, link) for link in (() if page else graph.links(type)))


@_answers
def audit_other_edges(graph: MappedGraph, **_: object) -> list[Row]:
    """What the mapping leaves out is for `doctor` to list."""
    return []
