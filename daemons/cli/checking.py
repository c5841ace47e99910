"""`check`: every finding, with nothing written."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from daemons.cli.common import Columns, DaemonNames, connect
from daemons.cli.finding_text import print_list, section
from daemons.cli.output import AsJson, chosen_format, emit_json, line, say
from daemons.errors import BadInput
from daemons.terminal import first_few

if TYPE_CHECKING:
    from daemons.api.runs import Check

app = typer.Typer()
_SKIPPED_SHOWN = 10


@app.command()
def check(
    names: DaemonNames = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", metavar="PATH", help="Check a file or folder, with no database."),
    ] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Check as if it were this day.")] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="Exit 1 on: any, proved, flag, proposal, a daemon or a rule. May be repeated, or a list.",
        ),
    ] = None,
    format_: Annotated[
        Literal["text", "json", "csv", "sarif"] | None,
        typer.Option("--format", case_sensitive=False, help="Text by default."),
    ] = None,
    online: Annotated[
        bool, typer.Option("--online", help="With --file: fetch the sources, and ask Crossref about them.")
    ] = False,
    decisions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Honour what `export --decisions` wrote.")
    ] = None,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """List every finding, uncapped, and write nothing."""
    shape = chosen_format(format_, as_json)
    with connect() as client:
        done = client.runs.check(
            names, files, as_of, fail_on or (), online=online, decisions=decisions, columns=columns or ()
        )
    report_check(done, shape)


def report_check(done: "Check", shape: str) -> None:
    wrong, checked, skipped = list(done.files.wrong.values()), done.checked, done.skipped
    if shape == "sarif":
        emit_json(done.as_sarif())
        if done.left_out_of_sarif:
            say(done.left_out_of_sarif)
    if done.files.all_wrong:
        raise BadInput("\n".join(wrong))
    if shape == "json":
        more = {
            "findings": done.findings,
            "claims": done.claims,
            "errors": wrong,
            "skipped": skipped,
            "decided": done.decided,
        }
        emit_json(vars(checked) | more)
    elif shape == "csv":
        sys.stdout.buffer.write(done.as_csv())
        for gap in (*checked.blocked, *checked.unchecked):
            say(f"Not checked: {gap['rule']}: {gap['reason']}")
        if skipped:
            say(f"Skipped in the files: {len(skipped):,} (--json lists them).")
    elif shape == "text":
        _print(done)
    for fault in done.plugin_faults:
        say(f"Not checked: {fault}")
    failures = [f"--fail-on: not checked: {gap}" for gap in done.gaps]
    failures += [f"--fail-on: findings that match: {len(done.matched):,}"] * bool(done.matched)
    if wrong or failures:
        say("\n".join([*wrong, *failures]))
        raise typer.Exit(2 if wrong else 1)


def _print(done: "Check") -> None:
    from daemons.api.runs import spelt

    print_list(
        [view | {"places": list(dict.fromkeys(map(spelt, view["locations"])))} for view in done.findings]
    )
    line(f"Findings: {len(done.findings):,}. Claims: {done.claims:,}.")
    if counts := Counter(done.decided.values()):
        line(
            f"Rejected, and left out: {counts['rejected']:,}. Confirmed, so failing nothing: "
            f"{counts['confirmed']:,}."
        )
    section("Blocked, so not checked", [f"{b['rule']}: {b['reason']}" for b in done.checked.blocked])
    section("Could not be checked", [f"{u['rule']}: {u['reason']}" for u in done.checked.unchecked])
    section("Skipped in the files", first_few(done.skipped, _SKIPPED_SHOWN, " (--json)"))
