"""Flags that people raise, and the upkeep of all findings that rest on someone's word."""

from datetime import datetime

from daemons.errors import BadInput
from daemons.gate.transaction import Transaction
from daemons.model.actor import FLAGGED, raiser_key
from daemons.model.codec import canonical
from daemons.model.finding import Finding, Move, Observation, Status
from daemons.model.graph import ArgumentGraph
from daemons.model.witness import Said
from daemons.review import lookup, versions
from daemons.review.decisions import Outcome, require_sound_text
from daemons.review.handing_over import applying_host, handed_over
from daemons.review.life import Transition, closings
from daemons.review.moves import ON_ANY_CLAIM, find_move
from daemons.review.moves.target import Target
from daemons.review.raising import open_said
from daemons.store.reader import Reader

_WEIGHT = 1e9
"""Whatever someone took the trouble to flag comes before all that a daemon saw."""


def flag(tx: Transaction, claim: str, reason: str, move: Move | None = None) -> Outcome:
    require_sound_text(reason, claim)
    if reason.strip() in ("", "…"):
        raise BadInput("a flag needs a reason, so that others can tell what is wrong", field="reason")
    finding = new_flag(tx, claim, reason, _WEIGHT, move)
    open_said(tx, finding)
    return Outcome(finding.id, Status.OPEN, f"Flagged claim {claim}. It is in the queue as {finding.id}.")


def require_as_seen(tx: Transaction, claim: str, version: str | None) -> None:
    seen = versions.parse(version)
    if not seen:
        return
    require_sound_text("", claim)
    target = Target.of_claim(tx.reader, claim)
    tx.lock(target.subjects)
    versions.require_no_act_since(target, seen)
    if cause := versions.argument_change(target, seen):
        raise versions.stale(target, cause)


def new_flag(tx: Transaction, claim: str, reason: str, weight: float, move: Move | None) -> Finding:
    """Refuses a move that could not be made now. Whoever accepts the flag with it makes it as their own."""
    target, words = Target.of_claim(tx.reader, claim), " ".join(reason.casefold().split())
    if tx.reader.retired_among([target.claim]):
        raise BadInput(f"claim {claim} has left the map, so it cannot be flagged")
    if move:
        require_sound_text(move.name, *(text for pair in move.arguments for text in pair))
        spec = find_move(target, move.name)
        spec.plan(target, move.arguments, tx.today, reason)
        move = Move(spec.name, spec.spell(move.arguments))
        words += f" {canonical(move)}"
    seen = Observation(
        about=(claim,),
        summary=reason.strip(),
        witness=(Said(target.claim, words),),
        moves=(move,) if move else ON_ANY_CLAIM,
        weight=weight,
    )
    graph = ArgumentGraph.of(tx.reader.fragment([target.claim]))
    return Finding.of(raiser_key(tx.actor), FLAGGED, seen, graph)


def due_transitions(reader: Reader, now: datetime, expire_days: int) -> list[Transition]:
    """No run looks at these findings again, so this closes and reopens them as their claims' words change."""
    records = lookup.with_status(
        reader, Status.OPEN, Status.CONFIRMED, Status.INVALIDATED, Status.UNDONE, said=True
    )
    closed = closings(reader, now, doubted=records, ageing=records, expire_days=expire_days)
    accepted = lookup.with_status(reader, Status.ACCEPTED) if applying_host(reader) else []
    due = list(filter(None, handed_over(reader, accepted).values()))
    for record in records:
        if record.status in (Status.OPEN, Status.CONFIRMED):
            due += [closed[record.id]] if record.id in closed else []
        elif record.id not in closed and (record.is_undecided or record.status == Status.INVALIDATED):
            due.append(Transition(record, Status.OPEN, "its claim reads again as it did"))
    return due
