"""Accepting and rejecting. Each runs in one gated transaction, as a named person."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import ConfigDict, Field, with_config

from daemons.errors import BadInput, Refused
from daemons.gate.findings import live_graph
from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.change import Operation, touched
from daemons.model.codec import encode
from daemons.model.finding import Finding, Status
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.model.witness import Ring
from daemons.review import ledger, lookup
from daemons.review.authorship import asserted
from daemons.review.brakes import weigh_rejection
from daemons.review.life import Transition, moved_on, transition
from daemons.review.moves import offered_move, planned
from daemons.review.views import in_words
from daemons.settings.running import Brakes


@with_config(ConfigDict(json_schema_serialization_defaults_required=True))
@dataclass(frozen=True)
class Outcome:
    id: str
    status: str
    message: str
    done: Annotated[
        bool, Field(description="False if the graph had moved on, and the finding was closed instead.")
    ] = True
    paused: str | None = None
    """Set if this decision paused the daemon."""
    change: list[str] = field(default_factory=list)
    """What was done to people's graph, in words."""


def accept(tx: Transaction, id_: str, reason: str = "") -> Outcome:
    """Applies a proposal, or confirms a flag."""
    record = undecided(tx, id_)
    if closed := closed_instead(tx, record):
        return closed
    if record.finding.tier == "flag":
        transition(tx, [Transition(record, Status.CONFIRMED, reason)])
        ledger.keep(tx, record, "confirm", reason)
        return Outcome(record.id, Status.CONFIRMED, f"Confirmed {record.id}: true, and not mended yet.")
    change = stamped(record.finding.seen.change, record.provenance | {"accepted_by": str(tx.actor)})
    _apply(tx, record, change, Tier.ACCEPT, reason)
    message = f"Accepted {record.id}, and applied its change."
    return Outcome(record.id, Status.ACCEPTED, message, change=list(map(in_words, change)))


def mend(
    tx: Transaction, id_: str, move: str, arguments: Sequence[tuple[str, str]] = (), reason: str = ""
) -> Outcome:
    """Makes one of a flag's moves. The edit is the person's own, and carries no daemon's name."""
    record = undecided(tx, id_, Status.CONFIRMED)
    spec = offered_move(record.finding, move)
    if closed := closed_instead(tx, record):
        return closed
    change = planned(tx.reader, record.finding, spec, arguments, tx.today)
    change = asserted(tx.reader, change, str(tx.actor))
    if spec.removes and reason.strip() in ("", "…"):
        raise BadInput(f"{spec.name} removes a link that a person made, so it needs a reason")
    tx.lock(touched(change)[0])
    ledger.require_reversible(tx.reader, change)
    _apply(tx, record, change, Tier.MOVE, reason, move=spec.name)
    status, said = _after_move(tx, record)
    message = f"Applied {spec.name} to {record.id}. {said}"
    return Outcome(record.id, status, message, change=list(map(in_words, change)))


def reject(tx: Transaction, id_: str, reason: str, brakes: Brakes) -> Outcome:
    record = undecided(tx, id_)
    if closed := closed_instead(tx, record):
        return closed
    transition(tx, [Transition(record, Status.REJECTED, reason)])
    ledger.keep(tx, record, "reject", reason)
    message = f"Rejected {record.id}. It stays so until its content changes."
    return Outcome(record.id, Status.REJECTED, message, paused=braked(tx, record, brakes))


def braked(tx: Transaction, record: Record, brakes: Brakes) -> str | None:
    daemon, rule = record.finding.daemon, record.finding.rule if brakes.scope == "rule" else None
    why = weigh_rejection(tx, daemon, brakes, rule)
    return why and f"{daemon} has paused {f'its rule {rule}' if rule else 'itself'}: {why}."


def undecided(tx: Transaction, id_: str, *also: Status) -> Record:
    record = lookup.find(tx.reader, id_)
    if not record.is_undecided and record.status not in also:
        by, at = record.props.get("status_by", "someone"), record.props["status_at"]
        raise Refused(f"{record.id} is already {record.status}, by {by} at {at}")
    return record


def closed_instead(tx: Transaction, record: Record) -> Outcome | None:
    """Closes the finding if the graph is no longer as it was seen. Its nodes stay locked either way."""
    tx.lock(record.finding.nodes())
    closing = moved_on(record, live_graph(tx.reader, [record.finding]), tx.today)
    if closing is None:
        return None
    transition(tx, [closing])
    message = f"Nothing was applied: {record.id} is now {closing.status}, since {closing.reason}."
    return Outcome(record.id, closing.status, message, done=False)


def _apply(
    tx: Transaction, record: Record, change: Sequence[Operation], tier: Tier, reason: str, **move: str
) -> None:
    tx.apply(change, tier)
    transition(tx, [Transition(record, Status.ACCEPTED, reason, {"change": encode(change), **move})])
    ledger.keep(tx, record, "accept", reason, change, **move)


def _after_move(tx: Transaction, record: Record) -> tuple[Status, str]:
    live = live_graph(tx.reader, [record.finding])
    if moved_on(record, live, tx.today) is None:
        transition(
            tx, [Transition(lookup.find(tx.reader, record.id), Status.OPEN, "the move left the fault")]
        )
        return Status.OPEN, "The fault is still there, so the finding stays open."
    if _still_circular(record.finding, live):
        return Status.ACCEPTED, "Some circular support is left, and the next run will flag it."
    return Status.ACCEPTED, "The next run marks it resolved, if it no longer sees the fault."


def _still_circular(finding: Finding, live: ArgumentGraph) -> bool:
    return any(isinstance(fact, Ring) and fact.lingers(live) for fact in finding.seen.witness)
