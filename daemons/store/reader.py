"""Reads within one transaction, in the model's terms."""

import sys
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import neo4j

from daemons.model.change import Operation
from daemons.model.fragment import Edge, Fragment, Props, Ref, ends_of
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import ARGUMENT, ARGUMENT_TARGETS, AUTHOR, CLAIM, CONCEPT, ENDS, PROPERTIES
from daemons.settings.mapping import Mapping
from daemons.store.queries import VERDICT, Queries, SessionSource
from daemons.store.rows import AuditedEdge, AuditedNode, Author, ClaimLink, Sample, Way, native

ARGUED = tuple(type_ for type_ in ENDS if type_ != "SIMILAR_TO")
ALL_ENDS = ENDS | {"ABOUT": ("Finding", CLAIM), "RAISED": ("Daemon", "Finding")}


class Host(Protocol):
    """The application whose graph a mapping describes."""

    @property
    def mapping(self) -> Mapping: ...

    def needs_author(self) -> bool:
        """Whether nearly all of its claims have one."""

    def can_undercut(self, argument: Ref) -> bool: ...

    def rehearse(self, change: Sequence[Operation]) -> list[Props]:
        """A person's change as steps in its own names. Raises `Refused` where writing it would."""

    def has_made(self, steps: Sequence[Props]) -> bool: ...


@dataclass
class Known:
    """What a transaction has read. Its checks and previews ask for the same again and again."""

    nodes: dict[Ref, Props | None] = field(default_factory=dict)
    strength_inputs: dict[Ref, set[Edge]] = field(default_factory=dict)

    def forget(self, changed: set[Ref]) -> None:
        """All of people's graph goes, since under a mapping one node's change may show in another."""
        self.strength_inputs = {}
        self.nodes = {
            r: props for r, props in self.nodes.items() if r.label not in PROPERTIES and r not in changed
        }


class Reader(Queries, ABC):
    """Each read of people's graph is a method, since a mapping changes how it is answered.

    The product's own records are the same under any mapping, and are read by name from `cypher/read/`.
    """

    host: Host | None = None

    def __init__(self, transaction: neo4j.ManagedTransaction) -> None:
        super().__init__(transaction, "read")
        self.known = Known()

    @abstractmethod
    def graph(self, judgments: dict[Ref, Props], beside: SessionSource | None = None) -> ArgumentGraph:
        """See `snapshot.read_graph`."""

    @abstractmethod
    def may_hold_retired(self) -> bool:
        """False only if no claim was ever retired, which spares most graphs the walk up from a claim."""

    @abstractmethod
    def count_nodes(self, label: str) -> int: ...

    @abstractmethod
    def count_edges(self, type_: str) -> int: ...

    @abstractmethod
    def types_in_use(self) -> list[str]:
        """The types of edge in the argument graph, less some that it has none of."""

    @abstractmethod
    def all_nodes(self, label: str) -> list[Props]:
        """The properties, id included, of each node with one of people's labels."""

    @abstractmethod
    def all_edges(self, type_: str) -> Iterator[tuple[Edge, Props]]: ...

    @abstractmethod
    def nodes_with(self, label: str, ids: list[str]) -> list[Props]: ...

    @abstractmethod
    def edges_between(
        self, type_: str, start: str, end: str, pairs: list[tuple[str, str]]
    ) -> list[tuple[Edge, Props]]:
        """`start` and `end` are labels, and `pairs` holds ids. Parallel edges come one by one."""

    @abstractmethod
    def edges_at(self, refs: Iterable[Ref], types: tuple[str, ...] = ARGUED) -> dict[Edge, Props]:
        """Every edge of these types at these nodes, but for those with an unfit node at an end."""

    @abstractmethod
    def has_other_labels(self, ref: Ref) -> bool: ...

    @abstractmethod
    def support_step(self, ids: list[str], way: Way) -> set[str]:
        """The claims that these feed directly, or are fed by."""

    @abstractmethod
    def strength_step(self, refs: Iterable[Ref], way: Way, limit: int) -> tuple[set[Edge], bool]:
        """The links that carry strength into or out of these nodes, and whether those are all."""

    @abstractmethod
    def authors(self) -> list[Author]: ...

    @abstractmethod
    def accepted_ids(self, label: str) -> list[str]:
        """Of the nodes that a daemon made and a person accepted."""

    @abstractmethod
    def links_by_origin(self, type_: str) -> dict[str, int]:
        """How many are `human`, `machine` and `accepted`. An origin with none is left out."""

    @abstractmethod
    def captions(self, label: str, ids: list[str], keys: Sequence[str], length: int) -> dict[Ref, Props]:
        """Those of these properties that each node has, as text that is cut to a length."""

    @abstractmethod
    def sample(self, ids: list[str], type_: str, way: Way, limit: int) -> list[Sample]:
        """For each node that has edges of a type, their number and the far ends of the first few."""

    @abstractmethod
    def claim_links(self, id_: str, types: tuple[str, ...], limit: int) -> list[ClaimLink]: ...

    @abstractmethod
    def claim_findings(self, id_: str, limit: int) -> list[Props]:
        """The most recently changed first."""

    @abstractmethod
    def findings_about(self, ids: list[str]) -> dict[Edge, Props]:
        """The `ABOUT` edges at these claims."""

    @abstractmethod
    def attached(self, label: str, ids: list[str]) -> list[tuple[str, str, str]]:
        """A few edges of any type at these nodes: the id, the stored type, and a name for the far end."""

    @abstractmethod
    def purge_nodes(
        self, label: str, daemon: str, forget: bool, limit: int
    ) -> list[tuple[Props, list[list[str]]]]:
        """A daemon's records that may go, each with the type and the far id of its edges."""

    @abstractmethod
    def purge_edges(self, type_: str, daemon: str, limit: int) -> list[Edge]:
        """A daemon's edges that nobody accepted, and that run beside none of a person's."""

    @abstractmethod
    def audit_repeated_ids(self, label: str) -> list[tuple[Any, int]]: ...

    @abstractmethod
    def audit_nodes(self, label: str, page: int, pages: int) -> list[AuditedNode]: ...

    @abstractmethod
    def audit_edges(self, type_: str, page: int, pages: int, bare: bool) -> list[AuditedEdge]:
        """With `bare`, those that have the right ends and no properties are left out."""

    @abstractmethod
    def audit_other_edges(self) -> list[tuple[str, int, int]]:
        """Each unknown type at our nodes, with how many edges it has and how many name a daemon."""

    def node(self, ref: Ref) -> Props | None:
        return self.nodes([ref]).get(ref)

    def nodes(self, refs: Iterable[Ref]) -> dict[Ref, Props]:
        refs, known = list(refs), self.known.nodes
        for label, ids in by_label(ref for ref in refs if ref not in known).items():
            found = (
                map(native, self.value("verdict_nodes", ids=ids))
                if label == VERDICT
                else self.nodes_with(label, ids)
            )
            known |= dict.fromkeys(Ref(label, id_) for id_ in ids)
            known |= {Ref(label, props.pop("id")): props for props in found}
        return {ref: dict(props) for ref in refs if (props := known[ref]) is not None}

    def edges(self, edges: Iterable[Edge]) -> dict[Edge, Props]:
        groups = defaultdict(list)
        for type_, start, end in edges:
            groups[type_, start.label, end.label].append((start.id, end.id))
        return dict(found for kind, pairs in groups.items() for found in self.edges_between(*kind, pairs))

    def is_plain(self, item: Ref | Edge) -> bool:
        """Whether its label or type, and one set of properties, are all there is to it."""
        if isinstance(item, Ref):
            return not self.has_other_labels(item)
        type_, start, end = item
        parallel = self.edges_between(type_, start.label, end.label, [(start.id, end.id)])
        return all(other == parallel[0] for other in parallel)

    def fragment(self, refs: Iterable[Ref], edges: Iterable[Edge] = ()) -> Fragment:
        """Those of these nodes and edges that exist, with every edge of the arguments among them."""
        nodes = self.nodes(refs)
        found = self.edges(edge for edge in edges if edge.start in nodes and edge.end in nodes)
        found |= self.edges_at(ref for ref in nodes if ref.label == ARGUMENT)
        return Fragment(nodes | self.nodes(ends_of(found) - nodes.keys()), found)

    def neighbourhood(self, refs: Iterable[Ref]) -> Fragment:
        """These nodes, all that touches the claims among them, and each argument reached in whole.

        Authors, sources and concepts are hubs, so only their links to one another are followed.
        """
        refs = set(refs)
        edges = self.edges_at(ref for ref in refs if ref.label in (CLAIM, ARGUMENT))
        around = self.fragment(refs | ends_of(edges))
        hubs = (ref for ref in around.nodes if ref.label in (AUTHOR, CONCEPT))
        edges |= around.edges | self.edges_at(hubs, ("OPPOSES", "ALIAS_OF", "SAME_CONCEPT"))
        return Fragment(around.nodes | self.nodes(ends_of(edges) - around.nodes.keys()), edges)

    def other_names(self, refs: Iterable[Ref]) -> dict[Edge, Props]:
        """The links that join the authors and concepts among these to others, however far they lead."""
        frontier, seen = {ref for ref in refs if ref.label in (AUTHOR, CONCEPT)}, set[Ref]()
        found: dict[Edge, Props] = {}
        while frontier := frontier - seen:
            seen |= frontier
            found |= self.edges_at(frontier, ("ALIAS_OF", "SAME_CONCEPT"))
            frontier = ends_of(found)
        return found

    def above(self, refs: Iterable[Ref], piece: Fragment | None = None) -> Fragment:
        """These claims or arguments, and each argument in whole on the way from them up to their theses.

        They are added to a copy of `piece`, if one is given.
        """
        piece = piece or Fragment()
        frontier, seen, links = set(refs), set[Ref](), dict[Edge, Props]()
        while frontier := frontier - seen:
            seen |= frontier
            step = self.edges_at((ref for ref in frontier if ref.label == CLAIM), ("PREMISE_OF",))
            arguments = {link.end for link in step} | {ref for ref in frontier if ref.label == ARGUMENT}
            step |= self.edges_at(arguments, ("PREMISE_OF", *ARGUMENT_TARGETS))
            step = {
                link: p for link, p in step.items() if link.type == "PREMISE_OF" or link.start in arguments
            }
            links |= step
            frontier = {link.end for link in step if link.type != "PREMISE_OF"}
        nodes = self.nodes((seen | ends_of(links)) - piece.nodes.keys())
        return Fragment(nodes | piece.nodes, links | piece.edges)

    def with_above(self, piece: Fragment, refs: Iterable[Ref]) -> Fragment:
        """The piece, with enough to tell which of these claims hang only on a retired one."""
        claims = [ref for ref in refs if ref.label == CLAIM]
        return self.above(claims, piece) if claims and self.may_hold_retired() else piece

    def retired_among(self, refs: Iterable[Ref]) -> set[Ref]:
        """The claims that are retired, or hang only on one that is."""
        claims = {ref for ref in refs if ref.label == CLAIM}
        retired = ArgumentGraph.of(self.with_above(Fragment(), claims)).retired
        return {claim for claim in claims if claim.id in retired}

    def everything(self) -> Fragment:
        """The whole argument graph with all its properties, but for nodes that have no id."""
        whole = Fragment()
        for label in PROPERTIES:
            for props in self.all_nodes(label):
                if isinstance(id_ := props.pop("id", None), str):
                    whole.nodes[Ref(label, id_)] = props
        for type_ in self.types_in_use():
            whole.edges.update(self.all_edges(type_))
        return whole

    def links(self, types: Iterable[str]) -> dict[Edge, Props]:
        """Every edge of these types. Parallel ones that differ get no properties: one may be a person's."""
        found: dict[Edge, Props] = {}
        for type_ in types:
            for link, held in self.all_edges(type_):
                # A machine's edges repeat a few strings, which would otherwise be most of their size.
                props = {
                    sys.intern(key): sys.intern(value) if isinstance(value, str) else value
                    for key, value in held.items()
                }
                found[link] = props if found.get(link, props) == props else {}
        return found

    def feeds(self, premise: str, conclusion: str) -> bool:
        """Whether a chain of support leads from one claim to another.

        The search goes on from whichever end has seen less, so a new claim costs one step.
        """
        seen: dict[Way, set[str]] = {"out": {premise}, "in": {conclusion}}
        frontier = {way: set(claims) for way, claims in seen.items()}
        while all(frontier.values()):
            way, other = sorted(seen, key=lambda way: len(seen[way]))
            if not frontier[way].isdisjoint(seen[other]):
                return True
            frontier[way] = self.support_step(list(frontier[way]), way) - seen[way]
            if not frontier[way].isdisjoint(seen[other]):
                return True
            seen[way] |= frontier[way]
        return False


def by_label(refs: Iterable[Ref]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for label, id_ in refs:
        groups[label].append(id_)
    return groups
