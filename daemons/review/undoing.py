"""Taking a decision back: `undo` and `reopen`."""

from collections.abc import Sequence

from daemons.errors import Refused, Stale
from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.actor import folded
from daemons.model.change import Operation, RemoveEdge, RemoveNode, item_of, touched, updates
from daemons.model.codec import encode
from daemons.model.finding import Status
from daemons.model.fragment import Props, Ref
from daemons.model.record import Record
from daemons.model.vocabulary import CLAIM
from daemons.review import ledger, lookup
from daemons.review.authorship import unasserted
from daemons.review.decisions import Outcome, braked, closed_instead
from daemons.review.life import Transition, transition
from daemons.review.views import in_words
from daemons.settings.running import Brakes

_REOPENABLE = (Status.REJECTED, Status.UNDONE, Status.EXPIRED)
_NAMED = 5


def undo(tx: Transaction, id_: str, reason: str, brakes: Brakes, *, own: bool = False) -> Outcome:
    """Takes back the newest decision on a finding, whatever has become of the finding since."""
    record = lookup.find(tx.reader, id_)
    if not (decisions := ledger.standing(tx.reader, record.id)):
        by = f", by {record.props['status_by']}" if "status_by" in record.props else ""
        raise Refused(f"{record.id} has no decision to undo: it is {record.status}{by}")
    *earlier, decision = decisions
    if own and not _is_own(tx, decision):
        raise Refused(f"{decision['by']} has decided on {record.id} since you did")
    if decision["verdict"] == "reject":
        return reopen(tx, id_, reason)
    change = unasserted(tx.reader, ledger.inverse_of(decision))
    _restore(tx, record, change)
    details = _take_back(tx, decision) | {"change": encode(change)}
    transition(tx, [Transition(record, Status.UNDONE, reason, details)])
    paused = None
    if details.get("contested"):
        ledger.keep(tx, record, "undo", reason)
        paused = braked(tx, record, brakes)
    status = _fall_back(tx, record.id, decision, earlier)
    restored = "The graph is as it was before." if change else "It had changed nothing."
    message = f"Undid {decision['by']}'s {decision.get('move', decision['verdict'])}. {restored} "
    return Outcome(
        record.id, status, f"{message}{record.id} is {status}.", True, paused, list(map(in_words, change))
    )


def reopen(tx: Transaction, id_: str, reason: str = "") -> Outcome:
    """Puts a finding back in the queue, if the graph is still as it was seen."""
    record = lookup.find(tx.reader, id_)
    if record.status not in _REOPENABLE:
        raise Refused(
            f"{record.id} is {record.status}; only a rejected, undone or expired one can be reopened"
        )
    details: Props = {}
    if record.status == Status.REJECTED and (decisions := ledger.standing(tx.reader, record.id)):
        details = _take_back(tx, decisions[-1])
    if closed := closed_instead(tx, record):
        return closed
    if change := record.finding.seen.change:
        tx.check(stamped(change, record.provenance), Tier.ACCEPT)
    transition(tx, [Transition(record, Status.OPEN, reason, details)])
    return Outcome(record.id, Status.OPEN, f"{record.id} is open again.")


def _is_own(tx: Transaction, decision: Props) -> bool:
    return folded(decision["by"]) == folded(str(tx.actor))


def _take_back(tx: Transaction, decision: Props) -> Props:
    """Gives what the log should say of it."""
    own = _is_own(tx, decision)
    wanted: Props = {"undone_at": tx.at, "undone_by": str(tx.actor)}
    # Another's rejection stays in the brake's window: one person cannot lift what others have set.
    if own or decision["verdict"] != "reject":
        wanted["counts_as"] = None
    tx.apply(updates(Ref("Decision", decision["id"]), decision, wanted), Tier.DECIDE)
    return {"decided_by": decision["by"], "decided_in": decision["event"]} | (
        {} if own else {"contested": True}
    )


def _fall_back(tx: Transaction, id_: str, decision: Props, earlier: list[Props]) -> Status:
    """A confirmation that came before stands again, and one that is undone leaves the flag open."""
    if decision["verdict"] == "confirm":
        status = Status.OPEN
    elif earlier and earlier[-1]["verdict"] == "confirm":
        status = Status.CONFIRMED
    else:
        return Status.UNDONE
    transition(
        tx, [Transition(lookup.find(tx.reader, id_), status, "as before the decision that was undone")]
    )
    return status


def _restore(tx: Transaction, record: Record, change: Sequence[Operation]) -> None:
    tx.lock(touched(change)[0])
    leaving = [operation.node for operation in change if isinstance(operation, RemoveNode)]
    ours = set(map(item_of, change))
    try:
        if built := sorted(link for link in tx.reader.edges_at(leaving) if link not in ours):
            more = f" and {len(built) - _NAMED} more" if len(built) > _NAMED else ""
            raise Stale(f"{', '.join(map(str, built[:_NAMED]))}{more} has since been built on it")
        tx.apply([*_machine_edges(tx, leaving), *change], Tier.UNDO)
    except Refused as cause:
        raise Refused(f"{record.id} cannot be undone, and nothing was changed: {cause}") from cause


def _machine_edges(tx: Transaction, leaving: list[Ref]) -> list[Operation]:
    """What daemons have attached to these nodes, which must not stand in a person's way."""
    claims = [ref for ref in leaving if ref.label == CLAIM]
    if not claims:
        return []
    edges = tx.reader.edges_at(claims, ("SIMILAR_TO",)) | tx.reader.findings_about([ref.id for ref in claims])
    return [RemoveEdge(link, props) for link, props in edges.items()]
