"""`check`: every finding, with nothing written."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemons import places
from daemons.cli.common import DaemonNames, workspace
from daemons.cli.finding_text import print_list, section
from daemons.cli.output import AsJson, emit_json, line, progress_bars, say
from daemons.errors import BadInput

if TYPE_CHECKING:
    from daemons.model.graph import ArgumentGraph
    from daemons.settings import Settings

app = typer.Typer()


@app.command()
def check(
    names: DaemonNames = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", metavar="PATH", help="Check a file or folder, with no database."),
    ] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="Check as if it were this day.")] = None,
    as_json: AsJson = False,
) -> None:
    """List every finding, uncapped, and write nothing."""
    from daemons.instruments.registry import chosen
    from daemons.instruments.spec import Scene
    from daemons.review.views import finding_view
    from daemons.service import checking
    from daemons.service.workspace import configured
    from daemons.signals.bundle import Signals

    settings, installed = configured()
    daemons, today = chosen(installed, names), _day(as_of)
    graph, wrong = _graph(files, settings)
    with progress_bars() as progress:
        checked = checking.check(
            Scene(graph, today, settings, Signals(settings, places.cache(), progress)), daemons
        )
    views = [
        finding_view(f, [graph.text[graph.claims.index[c]] for c in f.seen.about]) for f in checked.findings
    ]
    if as_json:
        emit_json(vars(checked) | {"findings": views, "claims": len(graph.claims), "errors": wrong})
    else:
        print_list(views)
        line(f"Findings: {len(views):,}. Claims: {len(graph.claims):,}.")
        section("Blocked, so not checked", [f"{b['rule']}: {b['reason']}" for b in checked.blocked])
        section("Could not be checked", [f"{u['rule']}: {u['reason']}" for u in checked.unchecked])
    if wrong:
        say("\n".join(wrong))
        raise typer.Exit(2)


def _graph(files: list[Path] | None, settings: "Settings") -> tuple["ArgumentGraph", list[str]]:
    from daemons.service.checking import graph_of_files
    from daemons.store.snapshot import read_graph, require_claims

    if files:
        passed_over: list[str] = []
        with progress_bars() as progress:
            found = graph_of_files(files, settings, progress, passed_over)
        for message in passed_over:
            say(message)
        return found
    with workspace() as space:
        return require_claims(space.database.read(read_graph)), []


def _day(text: str | None) -> date:
    from daemons.gate.gate import local_time
    from daemons.model.date_spellings import iso
    from daemons.model.dates import last_day

    try:
        return (text and last_day(iso(text))) or local_time().date()
    except ValueError as error:
        raise BadInput(f"--as-of: {error}") from error
