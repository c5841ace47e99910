"""Reads people's graph through the mapping. The product's own nodes keep their names under any."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import neo4j

from daemons.model.fragment import Edge, Props, Ref, edge
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import (
    ARGUMENT,
    ARGUMENT_TARGETS,
    CLAIM,
    ENDS,
    PROPERTIES,
    RESERVED_LABEL,
    RETIRED,
    SOURCE,
)
from daemons.store.mapped.columns import read_columns
from daemons.store.mapped.graph import MAPPED_ENDS, MappedGraph
from daemons.store.mapped.host import MappedHost
from daemons.store.mapped.names import read_provenance, their_ids
from daemons.store.mapped.stored import Link, Stored
from daemons.store.matching import matched
from daemons.store.native_reader import NativeReader
from daemons.store.queries import SessionSource, labels
from daemons.store.reader import ARGUED, Reader, by_label
from daemons.store.rows import AuditedEdge, AuditedNode, Author, ClaimLink, Sample, Way, native
from daemons.store.snapshot import PAGES

_AIMS = (ARGUMENT, "starts", ARGUMENT_TARGETS)
_STRENGTH_STEPS = {
    "in": (
        (CLAIM, "ends", ("SUPPORTS", "ATTACKS", "SAME_AS")),
        (CLAIM, "starts", ("SAME_AS", "REUSES", "CITES")),
        (ARGUMENT, "ends", ("PREMISE_OF", "UNDERCUTS")),
        _AIMS,
    ),
    "out": (
        (CLAIM, "starts", ("PREMISE_OF", "SAME_AS")),
        (CLAIM, "ends", ("REUSES", "SAME_AS")),
        (SOURCE, "ends", ("CITES",)),
        _AIMS,
    ),
}


class MappedReader(Reader):
    def __init__(self, transaction: neo4j.ManagedTransaction, stored: Stored, page: int = PAGES[0]) -> None:
        super().__init__(transaction)
        self._page = page
        self._stored, self._graph, self._ours = stored, MappedGraph(stored), NativeReader(transaction)
        self.host = MappedHost(stored)

    def graph(self, judgments: dict[Ref, Props], beside: SessionSource | None = None) -> ArgumentGraph:
        return matched(read_columns(self._stored, judgments, beside, self._page), self._stored.mapping)

    def may_hold_retired(self) -> bool:
        return self._stored.kind(CLAIM).stored_as(RETIRED) in self._stored.catalogue.keys

    def count_nodes(self, label: str) -> int:
        if label not in PROPERTIES:
            return self._ours.count_nodes(label)
        if label == ARGUMENT:
            return len(self._graph.nodes(label))
        kind = self._stored.kind(label)
        return int(self._stored.run("count_selected", kind.names, where=kind.where)[0][0])

    def count_edges(self, type_: str) -> int:
        return len(self._graph.links(type_)) if type_ in MAPPED_ENDS else self._ours.count_edges(type_)

    def types_in_use(self) -> list[str]:
        return list(ENDS)

    def all_nodes(self, label: str) -> list[Props]:
        found = self._graph.nodes(label)
        uses = Counter(node.props.get("id") for node in found)
        return [native(node.props) for node in found if uses[node.props.get("id")] == 1]

    def all_edges(self, type_: str) -> Iterator[tuple[Edge, Props]]:
        return ((edge(link.start, type_, link.end), native(link.props)) for link in self._graph.links(type_))

    def nodes_with(self, label: str, ids: list[str]) -> list[Props]:
        if label not in PROPERTIES:
            return self._ours.nodes_with(label, ids)
        return [native(node.props) for node in self._graph.nodes(label, ids)]

    def edges_between(
        self, type_: str, start: str, end: str, pairs: list[tuple[str, str]]
    ) -> list[tuple[Edge, Props]]:
        if type_ not in MAPPED_ENDS:
            return self._ours.edges_between(type_, start, end, pairs)
        wanted = set(pairs)
        return [
            (Edge(type_, Ref(start, a), Ref(end, b)), native(props))
            for _, a, b, props in self._graph.links(type_, {a for a, _ in wanted}, {b for _, b in wanted})
            if (a, b) in wanted
        ]

    def edges_at(self, refs: Iterable[Ref], types: tuple[str, ...] = ARGUED) -> dict[Edge, Props]:
        return {
            edge(link.start, type_, link.end): native(link.props)
            for label, ids in by_label(refs).items()
            for type_, _, link in self._at(label, ids, types)
        }

    def _at(self, label: str, ids: list[str], types: Iterable[str]) -> Iterator[tuple[str, bool, Link]]:
        """With whether each link starts at the node."""
        for type_ in types:
            if ENDS[type_][0] == label:
                yield from ((type_, True, link) for link in self._graph.links(type_, starts=ids))
            if ENDS[type_][1] == label:
                yield from ((type_, False, link) for link in self._graph.links(type_, ends=ids))

    def has_other_labels(self, ref: Ref) -> bool:
        if ref.label not in PROPERTIES:
            return self._ours.has_other_labels(ref)
        mapping, own = self._stored.mapping, self._stored.kind(ref.label).labels[0]
        if ref.label == ARGUMENT and not mapping.has_direct_links:
            # What it aims at gives it its label again.
            aims = (type_ for type_ in ARGUMENT_TARGETS if self._graph.links(type_, starts=[ref.id]))
            own = next((side.labels[0] for type_ in aims if (side := mapping.side(type_))), own)
        return any(
            set(node.labels) - {own, RESERVED_LABEL} for node in self._graph.nodes(ref.label, [ref.id])
        )

    def support_step(self, ids: list[str], way: Way) -> set[str]:
        links = self._graph.links
        if way == "out":
            above = links("SUPPORTS", starts={link.end for link in links("PREMISE_OF", starts=ids)})
            return {link.end for link in above} | {link.start for link in links("REUSES", ends=ids)}
        below = links("PREMISE_OF", ends={link.start for link in links("SUPPORTS", ends=ids)})
        return {link.start for link in below} | {link.end for link in links("REUSES", starts=ids)}

    def strength_step(self, refs: Iterable[Ref], way: Way, limit: int) -> tuple[set[Edge], bool]:
        ids = by_label(sorted(refs))
        links = (
            edge(link.start, type_, link.end)
            for label, end, types in _STRENGTH_STEPS[way]
            for type_ in types
            for link in self._graph.links(type_, **{end: ids[label]})
        )
        found = list(islice(links, limit + 1))
        return set(found), len(found) <= limit

    def authors(self) -> list[Author]:
        return [Author(*map(node.props.get, Author._fields)) for node in self._graph.nodes("Author")]

    def accepted_ids(self, label: str) -> list[str]:
        return [id_ for id_, props in self._graph.by_id(label, None).items() if "accepted_by" in props]

    def links_by_origin(self, type_: str) -> dict[str, int]:
        held = (link.props for link in self._graph.links(type_))
        return Counter(
            "human" if "daemon" not in p else "accepted" if "accepted_by" in p else "machine" for p in held
        )

    def captions(self, label: str, ids: list[str], keys: Sequence[str], length: int) -> dict[Ref, Props]:
        if label not in PROPERTIES:
            return self._ours.captions(label, ids, keys, length)
        return {
            Ref(label, id_): {key: text for key in keys if (text := str(props.get(key, ""))[:length])}
            for id_, props in self._graph.by_id(label, ids).items()
        }

    def sample(self, ids: list[str], type_: str, way: Way, limit: int) -> list[Sample]:
        others, out = defaultdict(list), way == "out"
        for link in self._graph.links(type_, *((ids, None) if out else (None, ids))):
            others[link.start if out else link.end].append(link.end if out else link.start)
        return [Sample(id_, len(far), far[:limit]) for id_, far in others.items()]

    def claim_links(self, id_: str, types: tuple[str, ...], limit: int) -> list[ClaimLink]:
        return [
            ClaimLink(type_, outgoing, link.props, other.props)
            for type_, outgoing, link in islice(self._at(CLAIM, [id_], types), limit)
            for other in self._graph.nodes(ENDS[type_][outgoing], [link.end if outgoing else link.start])
        ]

    def claim_findings(self, id_: str, limit: int) -> list[Props]:
        found = self._graph.by_id("Finding", [link.start for link in self._graph.links("ABOUT", ends=[id_])])
        return sorted(map(native, found.values()), key=lambda props: props["status_at"], reverse=True)[:limit]

    def findings_about(self, ids: list[str]) -> dict[Edge, Props]:
        links = self._graph.links("ABOUT", ends=ids)
        return {Edge("ABOUT", Ref("Finding", a), Ref(CLAIM, b)): props for _, a, b, props in links}

    def attached(self, label: str, ids: list[str]) -> list[tuple[str, str, str]]:
        if label not in PROPERTIES:
            return self._ours.attached(label, ids)
        kind = self._stored.kind(label)
        return list(
            map(tuple, self._stored.run("attached", kind.names, ids=their_ids(ids), where=kind.where))
        )

    def purge_nodes(
        self, label: str, daemon: str, forget: bool, limit: int
    ) -> list[tuple[Props, list[list[str]]]]:
        if label != "Finding":
            return self._ours.purge_nodes(label, daemon, forget, limit)
        rows = self._stored.run("purge_nodes", self._stored.kind(CLAIM).names, daemon=daemon, limit=limit)
        return [(native(dict(props)), links) for props, links in rows]

    def purge_edges(self, type_: str, daemon: str, limit: int) -> list[Edge]:
        found = list(self.all_edges(type_))
        kept = {link for link, props in found if "daemon" not in props or "accepted_by" in props}
        return [link for link, props in found if props.get("daemon") == daemon and link not in kept][:limit]

    def audit_repeated_ids(self, label: str) -> list[tuple[Any, int]]:
        if label not in PROPERTIES:
            return self._ours.audit_repeated_ids(label)
        uses = Counter(node.props["id"] for node in self._graph.nodes(label) if "id" in node.props)
        return [(id_, times) for id_, times in uses.items() if times > 1]

    def audit_nodes(self, label: str, page: int, pages: int) -> list[AuditedNode]:
        """People's are all on the first page."""
        if label not in PROPERTIES:
            held = self._ours.audit_nodes(label, page, pages)
            return list(map(self._in_our_names, held))
        premised, aims, found = set[str](), defaultdict[str, list[str]](list), []
        if label == ARGUMENT and not page:
            premised = {link.end for link in self._graph.links("PREMISE_OF")}
            for aim in self.links(ARGUMENT_TARGETS):
                aims[aim.start.id].append(aim.type)
        for key, stored_labels, props, _ in () if page else self._graph.nodes(label):
            id_, marked = props.get("id", ""), stored_labels or [RESERVED_LABEL] * ("daemon" in props)
            found.append(AuditedNode(key, marked, native(props), id_ in premised, aims[id_]))
        return found

    def _in_our_names(self, node: AuditedNode) -> AuditedNode:
        """What a person accepted has our mark beside their label, and is audited with its peers."""
        props = read_provenance(node.props)
        ours = [one for one in PROPERTIES if self._stored.kind(one).selector.holds(node.labels, node.props)]
        return node._replace(labels=node.labels + ours * ("accepted_by" in props), props=props)

    def audit_edges(self, type_: str, page: int, pages: int, bare: bool) -> list[AuditedEdge]:
        """A link of that type between other labels is their own affair, and is not seen."""
        if type_ not in MAPPED_ENDS:
            return self._ours.audit_edges(type_, page, pages, bare)
        start, end = (list(labels(label)) for label in MAPPED_ENDS[type_])
        links = () if page else self._graph.links(type_)
        return [AuditedEdge(start, a, end, b, native(props)) for _, a, b, props in links if props or not bare]

    def audit_other_edges(self) -> list[tuple[str, int, int]]:
        """What the mapping leaves out is for `doctor` to list."""
        return []
