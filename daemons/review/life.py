"""A finding's transition from one status to another."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine, Person
from daemons.model.change import AddEdge, AddNode, Operation, touched, updates
from daemons.model.finding import Finding, Status
from daemons.model.fragment import Props
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.model.witness import Degree, Unargued, Unlinked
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
FLAG_KEEPER = Machine("scheduler", "flags")
_NOBODY_DECIDES = (Status.EXPIRED, Status.INVALIDATED, Status.RESOLVED, Status.WITHDRAWN)


def bookkeeping(tx: Transaction) -> Tier:
    return Tier.DECIDE if isinstance(tx.actor, Person) else Tier.OBSERVE


def keeper(record: Record) -> Machine:
    """In whose name is logged what only follows for a finding."""
    return FLAG_KEEPER if ":" in (daemon := str(record.props.get("daemon"))) else Machine(daemon)


def transition(tx: Transaction, transitions: Iterable[Transition]) -> None:
    change: list[Operation] = []
    for record, status, reason, details, follows, earlier in transitions:
        daemon = keeper(record) if follows or status in _NOBODY_DECIDES else None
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
    if not finding.content_stands(live):
        return Transition(record, Status.INVALIDATED, "a claim that it is about has been reworded or deleted")
    if not finding.false_facts(live, today):
        return None
    if _mended(finding, live, today):
        return Transition(record, Status.RESOLVED, "the fault is gone")
    return Transition(record, Status.INVALIDATED, "the argument around it has changed")


def left_to_do(reader: Reader, finding: Finding) -> list[Operation]:
    """Its change. Of an agent's, only what the graph lacks: two proposals may bring one source or claim."""
    change = list(finding.seen.change)
    if not (change and finding.is_said):
        return change
    present = reader.fragment(*touched(change))

    def is_there(one: Operation) -> bool:
        if isinstance(one, AddNode):
            return one.node in present.nodes and one.props.items() <= present.nodes[one.node].items()
        return isinstance(one, AddEdge) and one.edge in present.edges

    return [one for one in change if not is_there(one)]


def _mended(finding: Finding, live: ArgumentGraph, today: date) -> bool:
    """A proposal is met only if someone supplied what it found missing."""
    false = finding.false_facts(live, today)
    return finding.tier == "flag" or any(isinstance(fact, Unlinked | Unargued | Degree) for fact in false)
