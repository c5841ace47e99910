"""The commands by which a person decides."""

from typing import TYPE_CHECKING

import typer

from daemons.cli.common import Decider, FindingId, Reason, person, workspace
from daemons.cli.output import AsJson, emit_json, line, say

if TYPE_CHECKING:
    from daemons.review.decisions import Outcome

app = typer.Typer()


@app.command()
def accept(id_: FindingId, name: Decider, reason: Reason = "", as_json: AsJson = False) -> None:
    """Apply a proposal, or confirm a flag."""
    from daemons.review import decisions

    with workspace() as space:
        _report(space.gate.write(person(name), lambda tx: decisions.accept(tx, id_, reason)), as_json)


@app.command()
def reject(id_: FindingId, name: Decider, reason: Reason = "", as_json: AsJson = False) -> None:
    """Say that a finding is wrong. It does not come back unless its content changes."""
    from daemons.review import decisions

    with workspace() as space:
        brakes = space.settings.brakes
        _report(space.gate.write(person(name), lambda tx: decisions.reject(tx, id_, reason, brakes)), as_json)


def _report(outcome: "Outcome", as_json: bool) -> None:
    if as_json:
        emit_json(vars(outcome))
    else:
        (line if outcome.done else say)(outcome.message)
        if outcome.paused:
            line(outcome.paused, "bold")
    if not outcome.done:
        raise typer.Exit(1)
