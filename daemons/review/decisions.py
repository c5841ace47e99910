"""Accepting and rejecting. Each runs in one gated transaction, as a named person."""

from collections.abc import Sequence
from dataclasses import dataclass

from daemons.errors import Refused
from daemons.gate.findings import live_graph
from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.change import AddNode, Operation, inverse
from daemons.model.codec import canonical, encode
from daemons.model.finding import Status
from daemons.model.fragment import Props, Ref
from daemons.model.record import Record
from daemons.review import lookup
from daemons.review.brakes import weigh_rejection
from daemons.review.life import Passage, moved_on, transition
from daemons.settings.running import Brakes

_VERDICTS = {Status.ACCEPTED: "accept", Status.CONFIRMED: "confirm", Status.REJECTED: "reject"}


@dataclass(frozen=True)
class Outcome:
    id: str
    status: str
    message: str
    done: bool = True
    """`False` if the graph had moved on, and the finding was closed instead."""
    paused: str | None = None
    """Set if this decision paused the daemon."""


def accept(tx: Transaction, id_: str, reason: str = "") -> Outcome:
    """Applies a proposal, or confirms a flag."""
    record = _undecided(tx, id_)
    if closed := _closed_instead(tx, record):
        return closed
    if record.finding.tier == "flag":
        _decide(tx, record, Status.CONFIRMED, reason)
        return Outcome(record.id, Status.CONFIRMED, f"Confirmed {record.id}: true, and not mended yet.")
    provenance = {key: record.props[key] for key in ("daemon", "run", "created_at")}
    change = stamped(record.finding.seen.change, provenance | {"accepted_by": str(tx.actor)})
    tx.apply(change, Tier.ACCEPT)
    _decide(tx, record, Status.ACCEPTED, reason, change)
    return Outcome(record.id, Status.ACCEPTED, f"Accepted {record.id}, and applied its change.")


def reject(tx: Transaction, id_: str, reason: str, brakes: Brakes) -> Outcome:
    record = _undecided(tx, id_)
    if closed := _closed_instead(tx, record):
        return closed
    _decide(tx, record, Status.REJECTED, reason)
    message = f"Rejected {record.id}. It stays so until its content changes."
    daemon = record.finding.daemon
    why = weigh_rejection(tx, daemon, brakes)
    return Outcome(record.id, Status.REJECTED, message, paused=why and f"{daemon} has paused itself: {why}.")


def _undecided(tx: Transaction, id_: str) -> Record:
    record = lookup.find(tx.reader, id_)
    if record.status != Status.OPEN:
        by, at = record.props.get("status_by", "someone"), record.props["status_at"]
        raise Refused(f"{record.id} is already {record.status}, by {by} at {at}")
    return record


def _closed_instead(tx: Transaction, record: Record) -> Outcome | None:
    tx.lock(record.finding.nodes())
    passage = moved_on(record, live_graph(tx.reader, [record.finding]), tx.today)
    if passage is None:
        return None
    transition(tx, [passage])
    message = f"Nothing was applied: {record.id} is now {passage.status}, since {passage.reason}."
    return Outcome(record.id, passage.status, message, done=False)


def _decide(
    tx: Transaction, record: Record, status: Status, reason: str, change: Sequence[Operation] = ()
) -> None:
    transition(tx, [Passage(record, status, reason, {"change": encode(change)})])
    event = tx.head["seq"]
    decision: Props = {key: record.props[key] for key in ("daemon", "rule")}
    decision |= {"finding": record.id, "verdict": _VERDICTS[status], "event": event}
    decision |= {"by": str(tx.actor), "at": tx.at, "reason": reason}
    decision |= {"counts_as": "reject" if status is Status.REJECTED else "accept"}
    decision |= {"inverse": canonical(encode(inverse(change)))}
    tx.apply([AddNode(Ref("Decision", f"decision:{record.id}:{event:012}"), decision)], Tier.DECIDE)
