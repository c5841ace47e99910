"""Reads what the daemons are to see."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from daemons import places
from daemons.errors import Blocked
from daemons.llm.asker import CircuitBreaker
from daemons.model.actor import Agent
from daemons.model.debates import debates_around
from daemons.model.events import LOG
from daemons.model.finding import Status
from daemons.model.fragment import Edge, Props, Ref
from daemons.model.record import Record
from daemons.review import lookup
from daemons.review.catalog.pieces import Piece
from daemons.review.views import PROPOSED
from daemons.rules.spec import Rule, Scene
from daemons.signals.bundle import Signals
from daemons.signals.model_files import model_key
from daemons.signals.vector_cache import VectorCache, embedding_id
from daemons.workspace import Workspace

_VECTORS_PER_READ = 5000
_LARGEST_FOCUS = 5000
"""Each claim in focus is compared with every other claim. For more, a full pass with its index is faster."""


@dataclass(frozen=True)
class Snapshot:
    scene: Scene
    last_event: int
    """The log's, before the graph was read. Machines' clocks differ, so this tells earlier from later."""
    covered: Collection[str] | None = None
    """The claims of the debates to scan, or `None` for the whole graph."""
    breaker: CircuitBreaker = field(default_factory=CircuitBreaker)

    @property
    def is_empty(self) -> bool:
        return not len(self.scene.graph.claims) and not len(self.scene.graph.judgments)

    def focused_on(self, edited: Collection[Ref]) -> "Snapshot":
        """Has a snapshot of the whole graph cover only the debates of these nodes, if that will do."""
        graph = self.scene.graph
        claims = debates_around(graph, edited)
        # A retired claim has lost its edges here, and they would tell what else has changed.
        is_traceable = graph.retired.keys().isdisjoint(claims)
        return replace(self, covered=claims) if is_traceable and len(claims) <= _LARGEST_FOCUS else self


def take_snapshot(workspace: Workspace) -> Snapshot:
    now, head = workspace.clock(), workspace.database.read(lambda reader: reader.node(LOG)) or {}
    return snapshot_of(workspace, workspace.catalog.whole(), now, head.get("seq", 0))


def snapshot_of(workspace: Workspace, piece: Piece, now: datetime, last_event: int) -> Snapshot:
    signals = Signals(workspace.settings, places.cache(), home=workspace.home)
    return Snapshot(Scene(piece.graph, now.date(), workspace.settings, signals), last_event, piece.claims)


def stored_links(workspace: Workspace, rules: Iterable[Rule]) -> dict[Edge, Props]:
    types = {type_ for rule in rules for type_ in rule.keeps}
    return workspace.database.read(lambda reader: reader.links(types)) if types else {}


def decided(workspace: Workspace, rules: Iterable[Rule]) -> list[Record]:
    recalls = {
        name: rule.recalls for rule in rules if rule.recalls for name in (rule.name, *rule.recalls_from)
    }
    statuses = {status for own in recalls.values() for status in own}
    if not statuses:
        return []
    records = workspace.database.read(lambda reader: lookup.with_status(reader, *statuses))
    records = list(filter(_is_evidence, records))
    return [
        record for record in records if record.props["tier"] == "propose" or record.props["rule"] in recalls
    ]


def _is_evidence(record: Record) -> bool:
    """What an agent said is no evidence. That a person took it, or kept two claims apart, is."""
    refused = record.status in (Status.REJECTED, Status.UNDONE)
    kept_apart = refused and record.props["rule"] == f"{PROPOSED}same"
    return not isinstance(record.raiser, Agent) or kept_apart or record.status == Status.ACCEPTED


def stored_embeddings(workspace: Workspace, rules: Iterable[Rule]) -> frozenset[str]:
    """The ids of the graph's embeddings, if these rules need any. The local cache gets those it lacks."""
    if not any("embedding" in rule.needs for rule in rules):
        return frozenset()
    key = model_key(workspace.settings.embedding)
    prefix = embedding_id(key, "")
    ids: list[str] = workspace.database.read(lambda reader: reader.value("ids_by_prefix", prefix=prefix))
    cache = VectorCache(places.cache(), key)
    try:
        lacking = iter(cache.missing(id_.removeprefix(prefix) for id_ in ids))
        while refs := [Ref("Embedding", prefix + hash_) for hash_ in islice(lacking, _VECTORS_PER_READ)]:
            nodes = workspace.database.read(lambda reader: reader.nodes(refs))
            cache.put({props["text_hash"]: props["vector"] for props in nodes.values()})
    except Blocked:
        # The rule meets the same fault in the cache, and is recorded as blocked by it.
        pass
    return frozenset(ids)
