"""`check`: every finding, with nothing written."""

import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from daemons import places
from daemons.cli.common import DaemonNames, workspace
from daemons.cli.finding_text import View, print_list, section
from daemons.cli.output import AsJson, chosen_format, emit_json, line, progress_bars, say
from daemons.errors import BadInput

if TYPE_CHECKING:
    from daemons.model.graph import ArgumentGraph
    from daemons.service.checking import Checked, Files
    from daemons.settings import Settings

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
    as_json: AsJson = False,
) -> None:
    """List every finding, uncapped, and write nothing."""
    from daemons.instruments.registry import chosen, plugin_faults
    from daemons.instruments.spec import Scene
    from daemons.service import checking
    from daemons.service.outputs.fail_on import FailOn
    from daemons.service.outputs.finding_table import CHECKED, as_csv
    from daemons.service.outputs.sarif import as_sarif
    from daemons.service.workspace import configured
    from daemons.signals.bundle import Signals

    settings, installed = configured()
    daemons, today = chosen(installed, names), _day(as_of)
    shape, failing = chosen_format(format_, as_json), FailOn.of(fail_on or (), installed)
    graph, read, hidden = _graph(files, settings)
    wrong = list(read.wrong.values())
    if wrong and not read.documents:
        if shape == "sarif":
            emit_json(as_sarif([], checking.Checked(), read, daemons, ()))
        raise BadInput("\n".join(wrong))
    with progress_bars() as progress:
        checked = checking.check(
            Scene(graph, today, settings, Signals(settings, places.cache(), progress)), daemons
        )
    checked.unchecked += [{"daemon": "", "rule": "not seen", "reason": reason} for reason in hidden]
    views = _views(checked, graph, read)
    matched = {finding.id for finding in checked.findings if failing.matches(finding)}
    skipped = [f"{document.file}: {message}" for document in read.documents for message in document.skipped]
    if shape == "json":
        more = {"findings": views, "claims": len(graph.claims), "errors": wrong, "skipped": skipped}
        emit_json(vars(checked) | more)
    elif shape == "sarif":
        emit_json(as_sarif(views, checked, read, daemons, matched))
    elif shape == "csv":
        sys.stdout.buffer.write(as_csv(views, CHECKED))
        for gap in (*checked.blocked, *checked.unchecked):
            say(f"Not checked: {gap['rule']}: {gap['reason']}")
        if skipped:
            say(f"Skipped in the files: {len(skipped):,} (--json lists them).")
    else:
        _print(views, checked, len(graph.claims), skipped)
    failures = [f"--fail-on: not checked: {gap}" for gap in failing.gaps(daemons, checked.blocked, settings)]
    for fault in () if names else plugin_faults():
        say(f"Not checked: {fault}")
        failures += [f"--fail-on: not checked: the plug-in {fault.name}"] * failing.is_broad
    failures += [f"--fail-on: findings that match: {len(matched):,}"] * bool(matched)
    if wrong or failures:
        say("\n".join([*wrong, *failures]))
        raise typer.Exit(2 if wrong else 1)


def _views(checked: "Checked", graph: "ArgumentGraph", read: "Files") -> list[View]:
    from daemons.review.views import finding_view
    from daemons.service.outputs.locations import locate

    return [
        finding_view(finding, [graph.text[graph.claims.index[c]] for c in finding.seen.about])
        | {"locations": locations}
        for finding, locations in zip(checked.findings, locate(checked.findings, read.documents), strict=True)
    ]


def _print(views: list[View], checked: "Checked", claims: int, skipped: list[str]) -> None:
    from daemons.service.outputs.locations import spelt

    print_list([view | {"places": list(dict.fromkeys(map(spelt, view["locations"])))} for view in views])
    line(f"Findings: {len(views):,}. Claims: {claims:,}.")
    section("Blocked, so not checked", [f"{b['rule']}: {b['reason']}" for b in checked.blocked])
    section("Could not be checked", [f"{u['rule']}: {u['reason']}" for u in checked.unchecked])
    more = len(skipped) - _SKIPPED_SHOWN
    section("Skipped in the files", skipped[:_SKIPPED_SHOWN] + [f"and {more:,} more (--json)"] * (more > 0))


def _graph(files: list[Path] | None, settings: "Settings") -> tuple["ArgumentGraph", "Files", list[str]]:
    from daemons.service.checking import Files, graph_of_files
    from daemons.store.matching import require_claims
    from daemons.store.snapshot import read_graph
    from daemons.store.unseen import unseen

    if files:
        passed_over: list[str] = []
        with progress_bars() as progress:
            found = graph_of_files(files, settings, progress, passed_over)
        for message in passed_over:
            say(message)
        return *found, []
    with workspace() as space:
        graph = require_claims(space.database.read(read_graph))
        return graph, Files(), list(unseen(space.database, graph))


def _day(text: str | None) -> date:
    from daemons.gate.gate import local_time
    from daemons.model.date_spellings import iso
    from daemons.model.dates import last_day

    try:
        return (text and last_day(iso(text))) or local_time().date()
    except ValueError as error:
        raise BadInput(f"--as-of: {error}") from error
