"""`check`, `queue` and `show`: the commands that list findings and change nothing."""

import json
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemons import places
from daemons.cli.common import DaemonNames, FindingId, OnlyDaemon, OnlyRule, workspace
from daemons.cli.finding_text import print_full, print_list, section
from daemons.cli.output import AsJson, emit_json, line, progress_bars, say
from daemons.errors import BadInput

if TYPE_CHECKING:
    from daemons.model.graph import ArgumentGraph
    from daemons.settings import Settings

app = typer.Typer()
_SHOWN_PER_DAEMON = 10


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
    from daemons.store.snapshot import read_graph

    if files:
        with progress_bars() as progress:
            return graph_of_files(files, settings, progress)
    with workspace() as space:
        return space.database.read(read_graph), []


def _day(text: str | None) -> date:
    from daemons.gate.gate import local_time
    from daemons.model.date_spellings import iso
    from daemons.model.dates import last_day

    try:
        return (text and last_day(iso(text))) or local_time().date()
    except ValueError as error:
        raise BadInput(f"--as-of: {error}") from error


@app.command()
def queue(
    daemon: OnlyDaemon = None,
    rule: OnlyRule = None,
    confirmed: Annotated[
        bool, typer.Option("--confirmed", help="The flags that are true but not mended.")
    ] = False,
    snoozed: Annotated[bool, typer.Option("--snoozed", help="Those that are put off.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="All, and not only ten of each daemon.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the open findings, heaviest first."""
    from daemons.model.finding import Status
    from daemons.review.views import record_view
    from daemons.service.queue import findings_of, queue_of

    with workspace() as space:
        if confirmed:
            records = findings_of(space, Status.CONFIRMED, daemon, rule)
        else:
            records = queue_of(space, daemon, rule, snoozed=snoozed)
    views = list(map(record_view, records))
    if as_json:
        emit_json({"findings": views})
    elif views:
        print_list(views, None if everything or confirmed or rule else _SHOWN_PER_DAEMON)
        line(f"Read one in full: daemons show {views[0]['id']}")
    else:
        line("Nothing is waiting here. `daemons status` says what each daemon last saw.")


@app.command()
def show(
    id_: FindingId,
    brief: Annotated[
        bool, typer.Option("--brief", help="Print the request that was sent to Claude.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show one finding in full, with what can be done about it."""
    if brief:
        _show_brief(id_)
        return
    from daemons.review import lookup
    from daemons.review.offers import full_view
    from daemons.service.browser_pack import finding_link

    with workspace() as space:
        today = space.clock().date()
        view = space.database.read(lambda reader: full_view(reader, lookup.find(reader, id_), today))
    view["browser"] = finding_link(space.database.address, view["id"])
    if as_json:
        emit_json(view)
    else:
        print_full(view)


def _show_brief(id_: str) -> None:
    from daemons.service.asking.spool import question_about

    with workspace() as space:
        question = space.database.read(lambda reader: question_about(reader, id_))
    if "sent_at" not in question.props:
        say("Nothing has been sent yet. This is the request that is waiting.")
    line(json.dumps(question.brief.request, indent=2, ensure_ascii=False))
