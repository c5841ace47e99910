"""Findings and daemons as plain data, for every face that shows them."""

from datetime import datetime
from typing import Any

from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty
from daemons.model.events import timestamp
from daemons.model.finding import Finding, Status
from daemons.model.record import LIFE, OPINION, Record
from daemons.model.vocabulary import JUDGMENT
from daemons.review import lookup
from daemons.review.brakes import Window
from daemons.review.daemon_state import state_of
from daemons.settings.running import Brakes
from daemons.store.reader import Reader

View = dict[str, Any]

_HEARTBEAT = (
    "paused_at",
    "paused_by",
    "paused_reason",
    "last_run_at",
    "last_outcome",
    "last_reason",
    "next_run_at",
)


def finding_view(finding: Finding, texts: list[str]) -> View:
    seen = finding.seen
    return {
        "id": finding.id,
        "daemon": finding.daemon,
        "rule": finding.rule,
        "tier": finding.tier,
        "basis": "judged" if seen.signals else "proved",
        "about": list(seen.about),
        "texts": texts,
        "judgments": sorted(node.id for node in finding.nodes() if node.label == JUDGMENT),
        "summary": seen.summary,
        "evidence": list(seen.evidence),
        "signals": [signal._asdict() for signal in seen.signals],
        "moves": list(dict.fromkeys(move.name for move in seen.moves)),
        "change": [in_words(operation) for operation in seen.change],
        "load": round(seen.weight, 3),
        "content_hash": finding.content_hash,
    }


def record_view(record: Record) -> View:
    kept = ("status", *LIFE, *OPINION, "run", "created_at", "daemon_version")
    return finding_view(record.finding, record.props["texts"]) | {key: record.props.get(key) for key in kept}


def in_words(operation: Operation) -> str:
    match operation:
        case AddEdge(edge) | RemoveEdge(edge):
            verb = "add" if isinstance(operation, AddEdge) else "remove"
            return f"{verb} {edge.start.id} -{edge.type}-> {edge.end.id}"
        case AddNode(node, props) | RemoveNode(node, props):
            verb = "add" if isinstance(operation, AddNode) else "remove"
            return f"{verb} {node}" + (f" “{props['text']}”" if "text" in props else "")
        case SetProperty(node, key, _, after):
            return f"clear {key} of {node}" if after is None else f"set {key} of {node} to {after}"


def daemon_view(reader: Reader, name: str, brakes: Brakes, now: datetime) -> View:
    state, window = state_of(reader, name), Window.of(reader, name, brakes)
    queue = lookup.waiting(reader, timestamp(now), name)
    oldest = min((record.props["opened_at"] for record in queue), default=None)
    return {
        "name": name,
        "state": state["state"],
        **{key: state.get(key) for key in _HEARTBEAT},
        **{key: state.get(key, []) for key in ("rules_off", "unchecked", "blocked")},
        **{key: state.get(key, 0) for key in ("failures", "held_back")},
        "open": len(queue),
        "oldest_open_days": oldest and (now - datetime.fromisoformat(oldest)).days,
        "confirmed": len(lookup.listed(reader, timestamp(now), lookup.Listing(Status.CONFIRMED, name))),
        "decided": len(window.decisions),
        "rejected": window.rejected,
        "rejection_lower_bound": round(window.lower_bound, 3),
        "threshold": brakes.threshold,
        "rules": window.by_rule(),
    }
