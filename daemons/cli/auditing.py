"""`audit`, `purge` and `erase`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from daemons.cli.common import DaemonNames, Operator, Reason, connect, person
from daemons.cli.output import AsJson, console, emit_json, end_with_json, line, say, table
from daemons.errors import Refused
from daemons.terminal import one_line

if TYPE_CHECKING:
    from daemons.api.admin import Plan

app = typer.Typer()
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


@app.command()
def audit(as_json: AsJson = False) -> None:
    """List what breaks the shapes in the whole graph, lacks provenance, or was set by hand."""
    with connect() as client:
        faults, unchecked = client.admin.audit()
    if as_json:
        emit_json({"faults": [fault._asdict() for fault in faults], "unchecked": unchecked})
    else:
        for item, message, value in faults:
            typer.echo(one_line(f"{item:.200}: {message}" + (f" (found {value})" if value else "")))
        line(f"\nFaults: {len(faults):,}." if faults else "The graph fits the shapes.")
        for what in unchecked:
            line(f"Not checked, {one_line(what)}")
    if faults:
        raise typer.Exit(1)


@app.command()
def purge(
    daemons: DaemonNames = None,
    yes: Yes = False,
    forget: Annotated[
        bool, typer.Option("--forget-rejections", help="Let rejected findings be raised again.")
    ] = False,
    name: Operator = None,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Remove what daemons made. People's graph, accepted changes and the log stay."""
    who = person(name)
    with connect() as client:
        plan = client.admin.plan_purge(daemons or (), forget_rejections=forget)
        if not plan.is_empty:
            _show(plan)
            _ask(yes, "Purge")
        purged = client.admin.purge(who, plan, reason)
    if as_json:
        emit_json(purged)
    else:
        removed = purged["removed"] | {"files": len(plan.files), "word_indexes": len(plan.indexes)}
        line("There is nothing to purge." if plan.is_empty else f"Removed {_counts(removed)}.")
    if left := purged["left"]:
        raise Refused(
            f"still there: {_counts(left)}. A daemon has run since, or another tool has linked to or "
            "damaged them; `daemons audit` lists such edges"
        )


@app.command()
def erase(
    claims: Annotated[
        list[str] | None, typer.Option("--claim", metavar="ID", help="Deleted or not. May be repeated.")
    ] = None,
    whose: Annotated[
        str | None, typer.Option("--person", metavar="WHO", help="An author's id or name, or a reviewer's.")
    ] = None,
    yes: Yes = False,
    name: Operator = None,
    reason: Reason = "",
    as_json: AsJson = False,
) -> None:
    """Remove a claim's or a person's words from findings, stored answers, decisions and the log."""
    who = person(name)
    with connect() as client:
        plan = client.admin.plan_erasure(claims or (), whose)
        if whose and plan.scope.author is None:
            say("No author in the graph has this id or name. Give their deleted claims with --claim.")
        say(f"To erase from: {_counts(plan.counts)}.")
        _ask(yes or not any(plan.counts.values()), "Erase")
        client.admin.erase(who, plan, reason)
    end_with_json(as_json, {"erased": plan.counts, "still_in_graph": plan.standing})
    line("Erased." if any(plan.counts.values()) else "No record holds these words.")
    if plan.standing:
        listed = one_line(", ".join(plan.standing), 200)
        line(f"Claims still in your graph, which a run can quote again until you delete them: {listed}")


def _show(plan: "Plan") -> None:
    rows = table("To remove", *(key.capitalize().replace("_", " ") for key in plan.totals))
    rows.columns[0].no_wrap = True
    for daemon, counts in plan.counts.items():
        rows.add_row(one_line(daemon), *(f"{count:,}" for count in counts.values()))
    if plan.counts:
        console(stderr=True).print(rows)
    if plan.files:
        places = sorted({"".join(file.partition("/")[:2]) for file in plan.files})
        say(f"To remove from the home: {one_line(', '.join(places))}")
    if plan.indexes:
        say("The word indexes go too. The next search makes them again.")
    say("\nPeople's graph and the log stay, and a paused daemon stays paused.")
    if plan.accepted:
        say(f"Accepted changes stay, but can no longer be undone: {plan.accepted:,}.")
    if plan.rejections:
        fate = "are forgotten, so their findings can return" if plan.forget_rejections else "still stand"
        say(f"Rejections {fate}: {plan.rejections:,}.")


def _ask(yes: bool, verb: str) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise Refused("nothing was removed. There is no terminal to ask in, so add --yes to go ahead")
    if not typer.confirm(f"This cannot be undone. {verb}?", err=True):
        raise Refused("nothing was removed")


def _counts(counts: dict[str, int]) -> str:
    said = (
        f"{n:,} {key.replace('indexes', 'index').removesuffix('s') if n == 1 else key}".replace("_", " ")
        for key, n in counts.items()
        if n
    )
    return ", ".join(said) or "nothing"
