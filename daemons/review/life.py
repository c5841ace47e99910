"""How a finding's status changes, and when it closes without a decision."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from daemons.gate.findings import live_graph
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine, Person
from daemons.model.change import AddEdge, AddNode, Operation, touched, updates
from daemons.model.events import timestamp
from daemons.model.finding import LAPSED, Finding, Status
from daemons.model.fragment import Props
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.model.witness import Degree, Unargued, Unlinked
from daemons.review import lookup
from daemons.store.reader import Reader


class Transition(NamedTuple):
    record: Record
    status: Status
    reason: str = ""
    details: Mapping[str, Any] = {}
    follows: bool = False
    """It is nobody's act, but follows from one: a move left the fault, or a later decision was undone."""
    as_decided: Props | None = None
    """The earlier decision that stands again."""


STANDS = {Status.OPEN: "finding.stands", Status.CONFIRMED: "finding.stands-confirmed"}
LOGGED_STATUS = {
    **{f"finding.{status}": status.value for status in Status},
    **dict.fromkeys(("finding.raised", "finding.reopened"), Status.OPEN.value),
    **{kind: status.value for status, kind in STANDS.items()},
}
"""The status in which each kind of event leaves a finding."""
WORDS_ERASED = "its words have been erased, or a claim that it is about deleted"
FLAG_KEEPER = Machine("scheduler", "flags")


def bookkeeping(tx: Transaction) -> Tier:
    return Tier.DECIDE if isinstance(tx.actor, Person) else Tier.OBSERVE


def keeper(record: Record) -> Machine:
    """The machine in whose name a status is logged when nobody decided it."""
    return record.raiser if isinstance(record.raiser, Machine) else FLAG_KEEPER


def transition(tx: Transaction, transitions: Iterable[Transition]) -> None:
    change: list[Operation] = []
    for record, status, reason, details, follows, earlier in transitions:
        daemon = keeper(record) if follows or status in LAPSED else None
        said = earlier or {"at": tx.at, "by": str(daemon or tx.actor), "reason": reason}
        life = {"status": status.value, "status_at": said["at"], "status_by": said["by"]}
        life |= {"opened_at": tx.at} if status is Status.OPEN else {}
        life |= {"status_reason": said["reason"] or None, "snoozed_until": None}
        payload = {"daemon": record.props["daemon"], "rule": record.props["rule"], "from": record.status}
        kind = "finding.reopened" if status is Status.OPEN else f"finding.{status}"
        event = tx.log(
            STANDS[status] if follows else kind, record.id, payload | dict(details), reason, daemon
        )
        change += updates(record.ref, record.props, life | {"status_event": event})
    tx.apply(change, bookkeeping(tx))


def moved_on(record: Record, live: ArgumentGraph, today: date) -> Transition | None:
    """What becomes of a finding if the graph is no longer as it was seen."""
    finding = record.finding
    if "erased" in record.props:
        return Transition(record, Status.INVALIDATED, WORDS_ERASED)
    if any(claim in live.retired for claim in finding.seen.about):
        return Transition(record, Status.INVALIDATED, "a claim that it is about has been retired")
    if not finding.content_stands(live):
        return Transition(record, Status.INVALIDATED, "a claim that it is about has been reworded or deleted")
    if not finding.false_facts(live, today):
        return None
    if _mended(finding, live, today):
        return Transition(record, Status.RESOLVED, "the fault is gone")
    return Transition(record, Status.INVALIDATED, "the argument around it has changed")


def closings(
    reader: Reader,
    now: datetime,
    *,
    doubted: Sequence[Record],
    ageing: Iterable[Record],
    expire_days: int,
    refine: Callable[[Record, Transition | None], Transition | None] = lambda _, closing: closing,
) -> dict[str, Transition]:
    """The findings to close, by id: `ageing` ones that expired, and `doubted` ones that the graph outgrew.

    A run knows more than the graph shows, so it may `refine` what becomes of each doubted finding.
    """
    due, oldest = {}, timestamp(now - timedelta(days=expire_days))
    for record in ageing:
        since = max(record.props["opened_at"], record.props.get("snoozed_until", ""))
        if record.status == Status.OPEN and not record.props.get("urgent") and since < oldest:
            due[record.id] = Transition(record, Status.EXPIRED, f"nobody decided in {expire_days} days")
    if doubted:
        live = live_graph(reader, (record.finding for record in doubted))
        refined = (refine(record, moved_on(record, live, now.date())) for record in doubted)
        due |= {closing.record.id: closing for closing in refined if closing}
    return due


def left_to_do(reader: Reader, finding: Finding) -> list[Operation]:
    """Its change. Of an agent's, only what the graph lacks: two proposals may bring one source or claim."""
    change = list(finding.seen.change)
    if not (change and finding.is_said):
        return change
    present = reader.fragment(*touched(change))

    def is_there(operation: Operation) -> bool:
        if isinstance(operation, AddNode):
            stored = present.nodes.get(operation.node)
            return stored is not None and operation.props.items() <= stored.items()
        return isinstance(operation, AddEdge) and operation.edge in present.edges

    return [operation for operation in change if not is_there(operation)]


def _mended(finding: Finding, live: ArgumentGraph, today: date) -> bool:
    """A proposal is met only if someone supplied what it found missing."""
    false = finding.false_facts(live, today)
    return finding.tier == "flag" or any(isinstance(fact, Unlinked | Unargued | Degree) for fact in false)


def restore_status(tx: Transaction, id_: str) -> None:
    """Puts back the status that the log gives. One set by hand must not stand in a decision's way."""
    record = lookup.find(tx.reader, id_)
    for (kind,) in tx.reader.rows("logged_status", subject=record.id, kinds=list(LOGGED_STATUS)):
        if change := updates(record.ref, record.props, {"status": LOGGED_STATUS[kind]}):
            tx.apply(change, Tier.DECIDE)
            payload = {"from": record.status[:80], "to": LOGGED_STATUS[kind]}
            tx.log("status.restored", record.id, payload, by=keeper(record))
