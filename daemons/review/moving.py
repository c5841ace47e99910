"""Makes a move, on a finding or on a claim. The change is the person's own, and carries no daemon's name."""

from daemons.errors import BadInput
from daemons.gate.findings import live_graph
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import touched
from daemons.model.finding import Move, Status
from daemons.model.record import Record
from daemons.model.witness import Ring
from daemons.review import decisions, ledger, lookup, versions
from daemons.review.authorship import add_author
from daemons.review.decisions import Outcome
from daemons.review.handing_over import AWAITED
from daemons.review.life import Transition, moved_on, transition
from daemons.review.moves import find_move
from daemons.review.moves.notes import notes_on
from daemons.review.moves.others_words import refuse_reversal
from daemons.review.moves.target import Target


def make_move(
    tx: Transaction, target: Target, move: Move, reason: str, seen: versions.Version | None
) -> Outcome:
    record = target.record
    if record:
        decisions.require_undecided(tx.reader, record, Status.CONFIRMED)
    spec = find_move(target, move.name)
    if record and (closed := decisions.close_if_outdated(tx, record)):
        return closed
    suggested = record if spec.is_suggested(target, move.arguments) else None
    unexplained = spec.needs_reason(target.rule) and reason.strip() in ("", "…")
    if unexplained and suggested:
        reason = suggested.finding.seen.summary
    change = spec.plan(target, move.arguments, tx.today, reason)
    if unexplained and not suggested:
        raise BadInput(f"{spec.name} takes away what a person made, so it needs a reason", field="reason")
    if not (seen and seen.edit):
        versions.require_own_claims(tx, target, change, seen)
    if not (seen and seen.argument):
        versions.require_own_work(tx, target, change)
    if spec.reaches_far:
        versions.require_same_reach(target, change, seen)
    versions.require_same_effect(target, change, seen)
    refuse_reversal(tx.reader, change, str(tx.actor))
    change = add_author(tx.reader, change, str(tx.actor))
    tx.lock(touched(change)[0])
    ledger.require_reversible(tx.reader, change)
    credit = {"suggested_by": str(suggested.raiser)} if suggested else {}
    notes = notes_on(target, spec, change)
    id_, words, awaited = decisions.apply_change(
        tx, target, change, Tier.MOVE, reason, move=spec.name, **credit
    )
    if awaited:
        message = f"Accepted {spec.name} on {target}{'' if record else f', as edit {id_}'}. {AWAITED}"
        return Outcome.of_change(id_, Status.ACCEPTED, message, change, words, notes=notes)
    status, sequel = (
        _settle_finding(tx, record, bool(suggested)) if record else ("applied", f", as edit {id_}.")
    )
    message = f"Applied {spec.name} to {target}{sequel}"
    return Outcome.of_change(id_, status, message, change, words, notes=notes)


def _settle_finding(tx: Transaction, record: Record, suggested: bool) -> tuple[str, str]:
    """Reopens a finding whose fault the move has left. Gives its status, and the end of the message."""
    if record.finding.is_said and record.finding.tier == "flag":
        return Status.ACCEPTED, ". The flag is closed."
    live = live_graph(tx.reader, [record.finding])
    # The witness of a judged fault may say only that the claim is there. The flag's own move mends that.
    if not suggested and moved_on(record, live, tx.today) is None:
        accepted = lookup.find(tx.reader, record.id)
        transition(tx, [Transition(accepted, Status.OPEN, "the move left the fault", follows=True)])
        return Status.OPEN, ". The fault is still there, so the finding stays open."
    if any(isinstance(fact, Ring) and fact.lingers(live) for fact in record.finding.seen.witness):
        return Status.ACCEPTED, ". A smaller cycle is left, and the next run will flag it."
    return Status.ACCEPTED, ". The next run marks it resolved, if it no longer sees the fault."
