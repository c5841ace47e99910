"""One way in for every front end: what a person asks to be done with a finding or a claim."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from daemons.errors import BadInput, NotFound, Refused
from daemons.gate.transaction import Transaction
from daemons.model.arguments import KnownFieldsOnly
from daemons.model.finding import Move, Status
from daemons.model.fragment import Props
from daemons.model.record import Record
from daemons.review import decisions, ledger, lookup, remarks, undoing, versions
from daemons.review.decisions import Outcome, require_sound_text
from daemons.review.handing_over import AWAITED
from daemons.review.life import restore_status
from daemons.review.moves import requested_move
from daemons.review.moves.target import Target
from daemons.review.moving import make_move
from daemons.review.versions import Version
from daemons.settings.running import Brakes

Action = Literal["accept", "reject", "undo", "reopen", "snooze", "note", "assign"]
ACTIONS = get_args(Action)
_TAKING_BACK = ("undo", "reopen")


@dataclass(frozen=True)
class Request(KnownFieldsOnly):
    action: str
    id: str
    reason: str = ""
    """For a note, its text."""
    move: str | None = None
    arguments: Sequence[tuple[str, str]] = ()
    until: str = ""
    requeue: bool = False
    """After an undo, put the finding back in the queue, as one who pressed the wrong key expects."""
    version: str | None = None
    """As a view of the finding gave it. If what that showed has changed since, nothing is done.

    Without it, nothing that another person did is removed, overwritten or taken back.
    """
    to: str = ""
    """Who is to take it on. Nobody, if it is empty."""


@dataclass(frozen=True)
class Edit(KnownFieldsOnly):
    """A move with no finding."""

    claim: str
    move: str
    arguments: Sequence[tuple[str, str]] = ()
    reason: str = ""
    version: str | None = None
    """As the claim or a preview gave it."""

    def as_request(self) -> Request:
        return Request("accept", self.claim, self.reason, self.move, self.arguments, version=self.version)


def carry_out(tx: Transaction, asked: Request | Edit, brakes: Brakes) -> Outcome:
    is_edit = isinstance(asked, Edit)
    request = asked.as_request() if isinstance(asked, Edit) else asked
    _check(request)
    seen = versions.parse(request.version)
    try:
        target = Target.of_claim(tx.reader, request.id) if is_edit else _find_finding(tx, request.id)
    except NotFound:
        standing = ledger.of_deleted(tx.reader, request.id) if request.action in _TAKING_BACK else []
        if not standing:
            raise
        return _take_back_unlisted(tx, request, standing[-1], seen, brakes)
    # An act logs its own event before any that follow from it.
    event = tx.head["seq"] + 1
    outcome = _hold_to_what_was_seen(tx, target, request, seen) or _act(tx, target, request, seen, brakes)
    if outcome.done and request.action != "note" and tx.head["seq"] >= event:
        return replace(outcome, version=str(event))
    return replace(outcome, version=versions.short_versions(tx.reader, [target.id])[target.id])


def _find_finding(tx: Transaction, id_: str) -> Target:
    restore_status(tx, id_)
    return Target.of_finding(tx.reader, lookup.find(tx.reader, id_))


def _hold_to_what_was_seen(
    tx: Transaction, target: Target, request: Request, seen: Version | None
) -> Outcome | None:
    """Refuses, or gives the outcome of closing a finding that no longer holds."""
    record, action = target.record, request.action
    standing = ledger.standing(tx.reader, target.id) if action in _TAKING_BACK else []
    if record and not seen:
        _require_own(tx, target, record, request, standing)
    if not seen or action == "note":
        return None
    # The number of a decision's own event names it too, unless taking it back would end a later snooze.
    if not (record and standing and seen.act == standing[-1]["event"] and not record.is_snoozed(tx.at)):
        versions.require_no_act_since(target, seen)
    if action not in ("accept", "reject"):
        return None
    tx.lock(target.subjects)
    cause = versions.argument_change(target, seen)
    if cause is None:
        return None
    if record and target.is_waiting and (closed := decisions.close_if_outdated(tx, record)):
        return replace(closed, message=f"{closed.message} {cause}")
    raise versions.stale(target, cause)


def _require_own(
    tx: Transaction, target: Target, record: Record, request: Request, standing: list[Props]
) -> None:
    """For a caller who gave no version, and so may not have seen what they would replace."""
    assignee = record.props.get("assignee", "")
    if standing and (request.action == "undo" or standing[-1]["verdict"] == "reject"):
        _require_own_decision(tx, standing[-1])
    elif request.action == "snooze" and record.is_snoozed(tx.at):
        versions.require_own_act(tx, target, "finding.snoozed")
    elif (
        request.action == "assign" and assignee not in ("", request.to) and not versions.is_own(tx, assignee)
    ):
        versions.require_own_act(tx, target, "finding.assigned")


def _require_own_decision(tx: Transaction, decision: Props) -> None:
    if not versions.is_own(tx, decision["by"]):
        what = f"the newest decision on {decision['finding']} is not yours: {ledger.describe(decision)}"
        raise versions.unseen(what, decision["event"])


def _take_back_unlisted(
    tx: Transaction, request: Request, decision: Props, seen: Version | None, brakes: Brakes
) -> Outcome:
    """An edit, an import, or a decision whose finding has been purged or deleted."""
    if request.action == "reopen" and decision["verdict"] != "reject":
        raise Refused(f"{ledger.describe(decision)}, so it is undone, not reopened")
    if not seen:
        _require_own_decision(tx, decision)
    elif seen.act != decision["event"]:
        raise versions.stale(decision["finding"], f"Last, {ledger.describe(decision)}.")
    return undoing.undo_decision(tx, decision, None, request.reason, brakes)


def _act(tx: Transaction, target: Target, request: Request, seen: Version | None, brakes: Brakes) -> Outcome:
    record, reason = target.record, request.reason
    if request.move or not record:
        return make_move(tx, target, Move(request.move or "", tuple(request.arguments)), reason, seen)
    match request.action:
        case "accept":
            return decisions.accept(tx, record, reason, seen)
        case "reject":
            return decisions.reject(tx, record, reason, brakes)
        case "undo":
            return _undo(tx, record, request, brakes)
        case "reopen":
            return undoing.reopen(tx, record, reason)
        case "snooze":
            return remarks.snooze(tx, record, request.until, reason)
        case "assign":
            return remarks.assign(tx, record, request.to, reason)
        case _:
            return remarks.note(tx, record, reason)


def _check(request: Request) -> None:
    if request.action not in ACTIONS:
        raise BadInput(f"{request.action!r} is not a decision; choose from {', '.join(ACTIONS)}")
    require_sound_text(
        request.reason, request.id, request.until, request.to, *(key for key, _ in request.arguments)
    )
    if request.move and request.action != "accept":
        raise BadInput(f"a move goes with accept, not with {request.action}")
    requested_move(request.move, request.arguments)


def _undo(tx: Transaction, record: Record, request: Request, brakes: Brakes) -> Outcome:
    undone = undoing.undo(tx, record, request.reason, brakes)
    if not request.requeue or undone.status != Status.UNDONE:
        return undone
    again = undoing.reopen(tx, lookup.find(tx.reader, record.id), "the decision was undone", follows=True)
    done = AWAITED if AWAITED in undone.message else "Undone: the graph is as it was."
    return replace(undone, status=again.status, message=f"{done} {again.message}")
