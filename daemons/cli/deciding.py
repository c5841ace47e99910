"""The commands by which a person decides."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daemons.cli.common import (
    Decider,
    FindingId,
    IfVersion,
    OnlyDaemon,
    OnlyRule,
    Operator,
    Reason,
    connect,
    person,
)
from daemons.cli.finding_text import section, strength_lines
from daemons.cli.output import AsJson, emit_json, line, paragraph, say
from daemons.errors import BadInput

if TYPE_CHECKING:
    from daemons.api.findings import Outcome

app = typer.Typer()
_CHANGES_SHOWN = 30


@app.command()
def accept(
    id_: FindingId,
    name: Decider,
    move: Annotated[
        str | None, typer.Option("--move", metavar="MOVE", help="One that `show` offers.")
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="KEY=VALUE", help="An argument of the move. May be repeated."),
    ] = None,
    reason: Reason = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what it would do, and change nothing.")
    ] = False,
    if_version: IfVersion = None,
    as_json: AsJson = False,
) -> None:
    """Apply a proposal, confirm a flag, or mend a flag with a move."""
    from daemons.api.findings import pairs

    arguments = pairs(given or ())
    if dry_run:
        _try_out(id_, move, arguments, as_json)
    else:
        _decide(name, as_json, "accept", id_, reason, move=move, arguments=arguments, version=if_version)


@app.command()
def reject(
    id_: FindingId, name: Decider, reason: Reason = "", if_version: IfVersion = None, as_json: AsJson = False
) -> None:
    """Say that a finding is wrong. It does not come back unless its content changes."""
    _decide(name, as_json, "reject", id_, reason, version=if_version)


@app.command()
def undo(
    id_: FindingId, name: Decider, reason: Reason = "", if_version: IfVersion = None, as_json: AsJson = False
) -> None:
    """Take back the newest decision on a finding, and restore the graph exactly."""
    _decide(name, as_json, "undo", id_, reason, version=if_version)


@app.command()
def reopen(
    id_: FindingId, name: Decider, reason: Reason = "", if_version: IfVersion = None, as_json: AsJson = False
) -> None:
    """Put a rejected, undone or expired finding back in the queue."""
    _decide(name, as_json, "reopen", id_, reason, version=if_version)


@app.command()
def snooze(
    id_: FindingId,
    name: Decider,
    until: Annotated[str, typer.Option(metavar="DATE", help="A date, or a span such as 3d or 2w.")],
    reason: Reason = "",
    if_version: IfVersion = None,
    as_json: AsJson = False,
) -> None:
    """Take a finding out of the queue until a day."""
    _decide(name, as_json, "snooze", id_, reason, until=until, version=if_version)


@app.command()
def note(
    id_: FindingId,
    name: Decider,
    text: Annotated[str, typer.Argument(metavar="[TEXT]", show_default=False)] = "",
    reason: Annotated[str, typer.Option("--reason", "--text", help="The text, as an option.")] = "",
    as_json: AsJson = False,
) -> None:
    """Leave a word on a finding for the others. `show` prints it."""
    _decide(name, as_json, "note", id_, " ".join(filter(None, (text, reason))))


@app.command()
def review(name: Operator = None, daemon: OnlyDaemon = None, rule: OnlyRule = None) -> None:
    """Go through the queue by single keys."""
    from daemons.cli.review_session import Session

    if not sys.stdin.isatty():
        raise BadInput("review needs a person at a terminal. In a script, use `daemons accept` and `reject`.")
    with connect() as client:
        client.findings.check_decider(who := person(name))
        if not (ids := client.findings.ids(daemon=daemon, rule=rule)):
            line("Nothing is waiting. `daemons status` says what each daemon last saw.")
            return
        session = Session(client.findings, who, ids)
        with suppress(KeyboardInterrupt, EOFError):
            session.run()
    line(f"\nDecisions by {who}: {len(session.decided):,}.")


def _decide(name: str, as_json: bool, action: str, id_: str, reason: str, **more: Any) -> None:
    from daemons.api.findings import Request

    with connect() as client:
        outcome = client.findings.decide(person(name), Request(action, id_, reason, **more))
    if as_json:
        emit_json(vars(outcome))
    else:
        print_outcome(outcome)
    if not outcome.done:
        raise typer.Exit(1)


def print_outcome(outcome: "Outcome") -> None:
    (line if outcome.done else say)(outcome.message)
    for text in outcome.change_in_words[:_CHANGES_SHOWN]:
        paragraph(text, 2, "dim")
    if len(outcome.change_in_words) > _CHANGES_SHOWN:
        paragraph("and more, which the log holds", 2, "dim")
    if outcome.paused:
        line(outcome.paused, "bold")


def _try_out(id_: str, move: str | None, arguments: list[tuple[str, str]], as_json: bool) -> None:
    with connect() as client:
        view = client.findings.preview(id_, move, arguments)
    if as_json:
        emit_json(view)
        return
    line("Nothing was changed.")
    section("Accepting would", view["change_in_words"] or ["confirm the flag, and leave the graph as it is"])
    section("Strength", strength_lines(view["strength"]))
    line(f"\nTo apply it only while this still holds, add --if-version {view['version']}")
