"""Findings and daemons as plain data, for every face that shows them."""

from datetime import datetime
from typing import Annotated, Any, Literal, cast

from pydantic import Field
from typing_extensions import TypedDict

from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty
from daemons.model.events import timestamp
from daemons.model.finding import Finding, Status
from daemons.model.record import Record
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


class SignalView(TypedDict):
    mechanism: str
    name: str
    value: float
    detail: str
    model: str | None


class FindingView(TypedDict):
    """What a daemon saw, whether or not it is stored."""

    id: str
    daemon: str
    rule: str
    tier: Literal["flag", "propose"]
    basis: Literal["judged", "proved"]
    about: list[str]
    texts: list[str]
    judgments: Annotated[list[str], Field(description="The ids of the judgment records that it is about.")]
    summary: str
    evidence: list[str]
    signals: list[SignalView]
    moves: list[str]
    change: list[str]
    load: float
    content_hash: str


class RecordView(FindingView):
    """A stored finding, with what has become of it."""

    status: str
    status_at: str
    status_by: str | None
    status_reason: str | None
    opened_at: str | None
    snoozed_until: str | None
    second_opinion: str | None
    model: str | None
    instruction_hash: str | None
    run: str | None
    created_at: str | None
    daemon_version: str | None


_STORED = [key for key in RecordView.__annotations__ if key not in FindingView.__annotations__]


def finding_view(finding: Finding, texts: list[str]) -> FindingView:
    seen = finding.seen
    return {
        "id": finding.id,
        "daemon": finding.daemon,
        "rule": finding.rule,
        "tier": "propose" if seen.change else "flag",
        "basis": "judged" if seen.signals else "proved",
        "about": list(seen.about),
        "texts": texts,
        "judgments": sorted(node.id for node in finding.nodes() if node.label == JUDGMENT),
        "summary": seen.summary,
        "evidence": list(seen.evidence),
        "signals": [cast(SignalView, signal._asdict()) for signal in seen.signals],
        "moves": list(dict.fromkeys(move.name for move in seen.moves)),
        "change": [in_words(operation) for operation in seen.change],
        "load": round(seen.weight, 3),
        "content_hash": finding.content_hash,
    }


def record_view(record: Record) -> RecordView:
    stored = {key: record.props.get(key) for key in _STORED}
    return cast(RecordView, {**finding_view(record.finding, record.props["texts"]), **stored})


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
