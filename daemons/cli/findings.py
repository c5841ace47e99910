"""`queue` and `show`: the commands that list findings and change nothing."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from daemons.cli.common import FindingId, OnlyDaemon, OnlyRule, workspace
from daemons.cli.finding_text import print_full, print_list
from daemons.cli.output import AsJson, chosen_format, emit_json, line, say

if TYPE_CHECKING:
    pass

app = typer.Typer()
_SHOWN_PER_DAEMON = 10


@app.command()
def queue(
    daemon: OnlyDaemon = None,
    rule: OnlyRule = None,
    confirmed: Annotated[
        bool, typer.Option("--confirmed", help="The flags that are true but not mended.")
    ] = False,
    snoozed: Annotated[bool, typer.Option("--snoozed", help="Those that are put off.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="All, and not only ten of each daemon.")] = False,
    format_: Annotated[
        Literal["text", "json", "csv"] | None,
        typer.Option("--format", case_sensitive=False, help="Text by default. The others list all."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the open findings, heaviest first."""
    from daemons.model.finding import Status
    from daemons.review.lookup import Listing
    from daemons.review.views import record_view
    from daemons.service.outputs.finding_table import QUEUED, as_csv
    from daemons.service.queue import ids_of, records_of

    shape = chosen_format(format_, as_json)
    listing = Listing(Status.CONFIRMED if confirmed else Status.OPEN, daemon, rule, snoozed)
    with workspace() as space:
        records = records_of(space, ids_of(space, listing))
    views = list(map(record_view, records))
    if shape == "json":
        emit_json({"findings": views})
    elif shape == "csv":
        sys.stdout.buffer.write(as_csv(views, QUEUED))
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
