"""Removes what daemons made, in logged batches, and leaves people's graph as it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from typing_extensions import TypedDict

from daemons.errors import BadInput, Stale
from daemons.gate.findings import daemon_ref
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Person
from daemons.model.chain import payload_of
from daemons.model.change import Operation, RemoveEdge, RemoveNode
from daemons.model.fragment import Edge, Ref
from daemons.model.vocabulary import CLAIM
from daemons.progress import Progress, unwatched
from daemons.review import daemon_state
from daemons.store import words
from daemons.store.reader import Reader
from daemons.workspace import Workspace

BATCH = 500
_NODES = {
    "Finding": "findings",
    "Decision": "decisions",
    "Run": "runs",
    "Embedding": "embeddings",
    "ModelResults": "embeddings",
    "SourceCheck": "source_checks",
    "Question": "questions",
}
"""`Spend` holds only numbers, and stays so that a purge does not renew the day's budget."""
_FILES = (
    "catalog/*.sqlite*",
    "digests/????-??-??.md",
    "neighbours.npz",
    "neighbours.partial",
    "replies/*.json",
    "source-checks.*",
)
"""What the home keeps of people's words. It belongs to no one daemon."""
_MOST_CLASHES = 30
_LINKS = ("SIMILAR_TO", "ALIAS_OF")
COUNTED = (*dict.fromkeys(_NODES.values()), "links")


@dataclass(frozen=True)
class Plan:
    """What a purge would remove, by daemon. Daemons with nothing to remove are left out."""

    counts: dict[str, dict[str, int]]
    forget_rejections: bool
    rejections: int
    """Those that stand. They are among the `decisions` only if they are to be forgotten."""
    accepted: int
    """Changes that will stay, and can then no longer be undone."""
    files: tuple[str, ...] = ()
    """In the home. Only a purge of every daemon has these, or `indexes`."""
    indexes: tuple[str, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.counts or self.files or self.indexes)

    @property
    def totals(self) -> dict[str, int]:
        return {key: sum(counts[key] for counts in self.counts.values()) for key in COUNTED}


class Purged(TypedDict):
    daemons: list[str]
    removed: dict[str, int]
    """With what an interrupted purge of these daemons had removed before."""
    left: dict[str, int]
    """What they still have in the graph."""
    files: list[str]
    indexes: list[str]


def plan(workspace: Workspace, names: Iterable[str] = (), forget_rejections: bool = False) -> Plan:
    """For these daemons, or for all. One that is no longer installed can be purged too."""

    def look(reader: Reader) -> Plan:
        unfinished = _unannounced(reader)
        known = {*(daemon.name for daemon in workspace.daemons), *reader.value("purge_daemons"), *unfinished}
        if unknown := wanted - known:
            raise BadInput(f"there is no daemon {min(unknown)!r}; there are {', '.join(sorted(known))}")
        counts, rejections, accepted = {}, 0, 0
        for name in sorted(wanted or known):
            found = dict(reader.rows("purge_counts", daemon=name)[0])
            rejections, accepted = rejections + found["rejections"], accepted + found["accepted"]
            found["decisions"] -= 0 if forget_rejections else found["rejections"]
            if any(found[key] for key in COUNTED) or name in unfinished:
                counts[name] = {key: found[key] for key in COUNTED}
        return Plan(counts, forget_rejections, rejections, accepted)

    wanted = {name.lower() for name in names}
    planned, home = workspace.database.read(look), workspace.home
    if wanted:
        return planned
    files = tuple(path.relative_to(home).as_posix() for path in files_to_remove(home, _FILES))
    return replace(planned, files=files, indexes=tuple(words.own_indexes(workspace.database)))


def files_to_remove(home: Path, patterns: Iterable[str]) -> list[Path]:
    """In this order, a catalog's journals go before it does."""
    return sorted((path for pattern in patterns for path in home.glob(pattern)), reverse=True)


def purge(
    workspace: Workspace, planned: Plan, who: Person, reason: str = "", progress: Progress = unwatched
) -> Purged:
    if planned.is_empty:
        return Purged(daemons=[], removed=dict.fromkeys(COUNTED, 0), left={}, files=[], indexes=[])
    done, total = 0, sum(planned.totals.values())
    for daemon, counts in planned.counts.items():
        for what in (*_NODES, *_LINKS):
            if counts[_NODES.get(what, "links")]:
                for count in _remove_all(workspace, who, daemon, what, planned.forget_rejections, reason):
                    done += count
                    progress("Purging", min(done, total), total)
    daemons = list(planned.counts)
    removed = workspace.gate.write(who, partial(_finish, daemons, reason))
    for file in planned.files:
        (workspace.home / file).unlink(missing_ok=True)
    for index in planned.indexes:
        words.drop_index(workspace.database, index)
    now = plan(workspace, (), planned.forget_rejections).counts
    left = sum((Counter(now.get(daemon, {})) for daemon in daemons), Counter[str]())
    return Purged(
        daemons=daemons,
        removed=removed,
        left=dict(left),
        files=sorted(planned.files),
        indexes=list(planned.indexes),
    )


def _remove_all(
    workspace: Workspace, who: Person, daemon: str, what: str, forget: bool, reason: str
) -> Iterator[int]:
    """Yields each batch's count. If someone deletes a part of a batch meanwhile, a smaller one is tried."""
    size, clashes = BATCH, 0
    while clashes < _MOST_CLASHES:
        try:
            count = workspace.gate.write(who, partial(_batch, daemon, what, forget, size, reason))
        except Stale:
            size, clashes = max(size // 4, 1), clashes + 1
            continue
        if not count:
            return
        size, clashes = min(size * 2, BATCH), 0
        yield count


def _batch(daemon: str, what: str, forget: bool, size: int, reason: str, tx: Transaction) -> int:
    if what in _NODES:
        change = _node_removals(tx.reader, daemon, what, forget, size)
        count = sum(isinstance(operation, RemoveNode) for operation in change)
    else:
        links = tx.reader.purge_edges(what, daemon, size)
        change = _edge_removals(tx.reader, links)
        count = len(change)
        if links and not change:
            raise Stale("these links have gone, but there may be others")
    if change:
        tx.apply(change, Tier.PURGE)
        tx.log("purge.batch", daemon, {_NODES.get(what, "links"): count}, reason)
    return count


def _node_removals(reader: Reader, daemon: str, label: str, forget: bool, size: int) -> list[Operation]:
    nodes: list[Operation] = []
    edges: list[Edge] = []
    for props, links in reader.purge_nodes(label, daemon, forget, size):
        ref = Ref(label, props.pop("id"))
        nodes.append(RemoveNode(ref, props))
        for type_, other in links:
            ends = (ref, Ref(CLAIM, other)) if type_ == "ABOUT" else (Ref("Daemon", other), ref)
            # A claim that is being deleted has no id any more.
            edges += [] if other is None else [Edge(type_, *ends)]
    return _edge_removals(reader, edges) + nodes


def _edge_removals(reader: Reader, edges: list[Edge]) -> list[Operation]:
    return [RemoveEdge(one, props) for one, props in reader.edges(set(edges)).items()]


def _finish(daemons: Sequence[str], reason: str, tx: Transaction) -> dict[str, int]:
    removed = _unannounced(tx.reader)
    counts = {key: sum(removed[daemon][key] for daemon in daemons) for key in COUNTED}
    # What could not be removed must not interrupt anyone at each new attempt.
    if any(counts.values()):
        event = tx.log("graph.purged", "graph", {"daemons": list(daemons), "counts": counts}, reason)
        for daemon in daemons:
            _retire(tx, daemon, event)
    return counts


def _retire(tx: Transaction, daemon: str, event: int) -> None:
    """Removes a daemon's own record, unless it holds something that a person would miss."""
    ref = daemon_ref(daemon)
    state = tx.reader.node(ref) or {}
    braked = state.get("state") == daemon_state.PAUSED or state.get("rules_off") or state.get("rules_paused")
    decided = tx.reader.rows("purge_counts", daemon=daemon)[0]["decisions"]
    if braked or decided or "added_by" in state or tx.reader.value("has_edges", id=ref.id):
        # The rejections that stay, without the accepts that went, would trip the brake.
        daemon_state.update(tx, daemon, {"resumed_at_event": event, "held_back": None})
    elif state:
        tx.apply([RemoveNode(ref, state)], Tier.PURGE)


def _unannounced(reader: Reader) -> dict[str, Counter[str]]:
    """What batches have removed since each daemon's last finished purge."""
    removed: dict[str, Counter[str]] = defaultdict(Counter)
    for event in reader.records("events_since", after=0, kinds=["purge.batch", "graph.purged"]):
        payload = payload_of(event)
        if event["kind"] == "purge.batch":
            removed[event["subject"]].update({k: n for k, n in payload.items() if isinstance(n, int)})
        else:
            for daemon in payload.get("daemons", list(removed)):
                removed.pop(daemon, None)
    return removed
