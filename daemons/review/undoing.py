"""Taking a decision back: `undo` and `reopen`."""

from collections.abc import Sequence

from daemons.errors import Refused, Stale
from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.change import Operation, RemoveEdge, RemoveNode, item_of, overlap, touched, updates
from daemons.model.codec import encode
from daemons.model.finding import Status
from daemons.model.fragment import Props, Ref
from daemons.model.record import Record
from daemons.model.steps import taken_back
from daemons.model.vocabulary import AUTHOR, CLAIM
from daemons.review import daemon_state, import_batches, ledger, lookup
from daemons.review.authorship import remove_unused_author
from daemons.review.change_text import change_in_words
from daemons.review.decisions import Outcome, apply_brake, close_if_outdated
from daemons.review.handing_over import AWAITED, logged_steps
from daemons.review.life import Transition, left_to_do, transition
from daemons.review.versions import is_own
from daemons.settings.running import Brakes
from daemons.terminal import listed_briefly

_REOPENABLE = (Status.REJECTED, Status.UNDONE, Status.EXPIRED)
_NAMED = 5


def undo(tx: Transaction, record: Record, reason: str, brakes: Brakes) -> Outcome:
    """Takes back the newest decision on a finding, whatever has become of the finding since."""
    decisions = ledger.standing(tx.reader, record.id)
    if not decisions:
        by = f", by {record.props['status_by']}" if "status_by" in record.props else ""
        raise Refused(f"{record.id} has no decision to undo: it is {record.status}{by}")
    if decisions[-1]["verdict"] == "reject":
        return reopen(tx, record, reason)
    return undo_decision(tx, decisions[-1], record, reason, brakes)


def undo_decision(
    tx: Transaction, decision: Props, record: Record | None, reason: str, brakes: Brakes
) -> Outcome:
    """An edit or an import has no `record`, nor has a decision whose finding was purged or deleted."""
    id_, status, paused = decision["finding"], Status.UNDONE, None
    if decision.get("move") == ledger.IMPORT:
        return _undo_import(tx, id_, reason)
    change = remove_unused_author(tx.reader, ledger.inverse_of(decision))
    words = change_in_words(tx.reader, change)
    steps = taken_back(logged_steps(tx.reader, decision["event"]))
    _restore(tx, decision, change, writes=not steps)
    details = _take_back(tx, decision) | {"change": encode(change), "words": words}
    details |= {"steps": steps} if steps else {}
    message = f"Undid {decision['by']}'s {decision.get('move', decision['verdict'])}. "
    message += AWAITED if steps else "The graph is as it was before." if change else "It had changed nothing."
    if record:
        transition(tx, [Transition(record, Status.UNDONE, reason, details)])
        if details.get("contested"):
            ledger.keep(tx, record, "undo", reason)
            paused = apply_brake(tx, record, brakes)
        status = _fall_back(tx, id_, decision, ledger.standing(tx.reader, id_))
        message += f" {id_} is {status}."
    elif decision["verdict"] == ledger.EDIT:
        tx.log("claim.restored", decision["claim"], details | {"edit": id_, "move": decision["move"]}, reason)
    else:
        tx.log("finding.undone", id_, {key: decision[key] for key in ("daemon", "rule")} | details, reason)
        message += f" {id_} is no longer in the graph, and the next run raises it again if it sees the fault."
    return Outcome.of_change(id_, status, message, change, words, paused)


def _undo_import(tx: Transaction, id_: str, reason: str) -> Outcome:
    """Each batch is an edit. Taken back newest first, they pass through the same sound graphs."""
    batches = [(batch, ledger.inverse_of(batch)) for batch in reversed(ledger.standing(tx.reader, id_))]
    whole = [operation for _, inverse in batches for operation in inverse]
    import_batches.require_no_later_import(tx.reader, id_, whole)
    change = import_batches.content_of(whole)
    details: Props = {"change": encode(change), "words": change_in_words(tx.reader, change)}
    for batch, inverse in batches:
        _restore(
            tx, batch, [step for step in inverse if not import_batches.is_daemons_link(step)], Tier.IMPORT
        )
        details |= _take_back(tx, batch)
    links = list(filter(import_batches.is_daemons_link, whole))
    tx.apply(tx.outstanding(links, Tier.UNDO), Tier.UNDO)
    tx.log("import.undone", id_, details, reason)
    message = f"Undid {details['decided_by']}'s import. The graph is as it was before; no file was changed."
    return Outcome.of_change(id_, Status.UNDONE, message, change, details["words"])


def reopen(tx: Transaction, record: Record, reason: str, *, follows: bool = False) -> Outcome:
    """Puts a finding back in the queue, if the graph is still as it was seen. It may follow from an undo."""
    if record.status not in _REOPENABLE:
        raise Refused(
            f"{record.id} is {record.status}; only a rejected, undone or expired one can be reopened"
        )
    details: Props = {}
    if record.status == Status.REJECTED and (decisions := ledger.standing(tx.reader, record.id)):
        details = _take_back(tx, decisions[-1])
    if closed := close_if_outdated(tx, record):
        return closed
    if change := left_to_do(tx.reader, record.finding):
        tx.check(stamped(change, record.provenance), Tier.ACCEPT)
    transition(tx, [Transition(record, Status.OPEN, reason, details, follows)])
    return Outcome(
        record.id, Status.OPEN, f"{record.id} is open again.{_brake(tx, record) if details else ''}"
    )


def _brake(tx: Transaction, record: Record) -> str:
    """Only a person resumes, so taking a rejection back lifts no brake."""
    state = daemon_state.state_of(tx.reader, daemon := record.props["daemon"])
    if state.get("paused_by") == "rejections" or record.props["rule"] in state.get("rules_paused", ()):
        return f" The brake on {daemon} stays on until someone resumes it."
    return ""


def _take_back(tx: Transaction, decision: Props) -> Props:
    """Gives what the log should say of it."""
    own = is_own(tx, decision["by"])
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
    record = lookup.find(tx.reader, id_)
    if earlier and earlier[-1]["verdict"] == "confirm" and decision["verdict"] != "confirm":
        status = Status.CONFIRMED
    # No run would raise again what someone only said.
    elif decision["verdict"] == "confirm" or (record.finding.is_said and record.finding.tier == "flag"):
        status = Status.OPEN
    else:
        return Status.UNDONE
    why = "as before the decision that was undone"
    stands = earlier[-1] if status is Status.CONFIRMED else None
    transition(tx, [Transition(record, status, why, follows=True, as_decided=stands)])
    return status


def _restore(
    tx: Transaction,
    decision: Props,
    change: Sequence[Operation],
    tier: Tier = Tier.UNDO,
    *,
    writes: bool = True,
) -> None:
    tx.lock(touched(change)[0])
    leaving = [operation.node for operation in change if isinstance(operation, RemoveNode)]
    ours = set(map(item_of, change))
    try:
        if "erased" in decision:
            raise Refused("words that it would need have been erased")
        _require_no_later_act(tx, decision, change)
        if built := sorted(link for link in tx.reader.edges_at(leaving) if link not in ours):
            raise Stale(f"{listed_briefly(list(map(str, built)), _NAMED)} has since been built on it")
        attached = [removal for removal in _machine_edges(tx, leaving) if item_of(removal) not in ours]
        tx.apply([*attached, *change] if writes else [], tier)
    except Refused as cause:
        raise Refused(f"{decision['finding']} cannot be undone, and nothing was changed: {cause}") from cause


def _require_no_later_act(tx: Transaction, decision: Props, change: Sequence[Operation]) -> None:
    """Comparing values is not enough, since later acts may have changed one and changed it back."""
    for later in tx.reader.records("later_decisions", after=decision["event"]) if change else ():
        if overlap(change, ledger.inverse_of(later)):
            raise Stale(
                f"{later['by']} has since changed the same thing, in {later['finding']}. Undo that first"
            )


def _machine_edges(tx: Transaction, leaving: list[Ref]) -> list[Operation]:
    """What daemons have attached to these nodes, which must not stand in a person's way."""
    claims = [ref for ref in leaving if ref.label == CLAIM]
    aliases = tx.reader.edges_at([ref for ref in leaving if ref.label == AUTHOR], ("ALIAS_OF",))
    edges = {
        link: props for link, props in aliases.items() if "daemon" in props and "accepted_by" not in props
    }
    if claims:
        edges |= tx.reader.edges_at(claims, ("SIMILAR_TO",))
        edges |= tx.reader.findings_about([ref.id for ref in claims])
    return [RemoveEdge(link, props) for link, props in edges.items()]
