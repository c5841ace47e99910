"""Does what a verdict asks, in the way that every other front end does."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from daemons.errors import BadInput
from daemons.gate.transaction import Transaction
from daemons.review import daemon_state, flags
from daemons.review.decisions import Outcome
from daemons.review.moves import requested_move
from daemons.review.requests import Edit, Request, carry_out
from daemons.service.admin import pausing
from daemons.service.browser.verdict_fields import Verdict
from daemons.workspace import Workspace

Act = Callable[[Transaction], Outcome]


class _RollBack(Exception):
    """Ends a transaction that was only a trial."""


def plan_act(workspace: Workspace, verdict: Verdict) -> Act:
    """The act is left to the caller, who writes it and its answer in one transaction."""
    request = verdict.request
    if verdict.on == "daemon":
        return _plan_pause_or_resume(workspace, request)
    if request.action == "preview":
        return _plan_preview(workspace, verdict)
    if request.action == "flag":
        move = requested_move(request.move, request.arguments)
        return lambda tx: flags.flag(tx, request.id, request.reason, move)
    if request.to:
        workspace.gate.check_name(request.to)
    edit = Edit(request.id, request.move or "", request.arguments, request.reason, request.version)
    return partial(
        carry_out, asked=edit if verdict.on == "claim" else request, brakes=workspace.settings.brakes
    )


def _plan_preview(workspace: Workspace, verdict: Verdict) -> Act:
    """Accepts, and rolls that back, so that it refuses just what accepting would."""
    accept = plan_act(workspace, verdict._replace(request=replace(verdict.request, action="accept")))
    tried: list[Outcome] = []

    def try_out(tx: Transaction) -> None:
        tried.append(accept(tx))
        raise _RollBack

    with suppress(_RollBack):
        workspace.gate.write(verdict.person, try_out)
    outcome = tried[-1]
    effect = "Accepting would:" if outcome.change_in_words else "Accepting would not change the graph."
    message = f"This was only a preview. {effect if outcome.done else 'The finding no longer holds.'}"

    def tell(tx: Transaction) -> Outcome:
        tx.log("verdict.previewed", "in Neo4j Browser", {})
        return replace(outcome, message=message, paused=None)

    return tell


def _plan_pause_or_resume(workspace: Workspace, request: Request) -> Act:
    rules: dict[str, list[str]] = {"without": [], "again": []}
    for key, rule in request.arguments:
        if key not in rules or request.action == "pause":
            raise BadInput(f"{key} does not go with {request.action}")
        rules[key].append(rule)
    name = pausing.find_daemon(workspace, request.id, **rules).name

    def pause(tx: Transaction) -> Outcome:
        pausing.pause(tx, name, request.reason)
        return Outcome(name, daemon_state.PAUSED, f"{name} is paused.")

    def resume(tx: Transaction) -> Outcome:
        # Cypher cannot hash, so Browser's statement names the pause that was seen by its time.
        seen_pause = daemon_state.state_of(tx.reader, name).get("paused_at", daemon_state.ACTIVE)
        version = None if request.version == seen_pause else request.version
        pausing.resume(tx, name, request.reason, rules["without"], rules["again"], version)
        return Outcome(name, daemon_state.ACTIVE, f"{name} is active.")

    return pause if request.action == "pause" else resume
