"""`queue`, `show` and `browser`: the commands that list findings and change nothing."""

import sys
import webbrowser
from pathlib import Path
from typing import Annotated, Literal

import typer

from daemons.cli.common import (
    Assignee,
    FindingId,
    Mine,
    OnlyDaemon,
    OnlyDebate,
    OnlyRule,
    Operator,
    connect,
    person,
)
from daemons.cli.finding_text import print_full, print_list
from daemons.cli.output import AsJson, chosen_format, emit_json, end_with_json, line, say

app = typer.Typer()
_SHOWN_PER_DAEMON = 10


@app.command()
def queue(
    daemon: OnlyDaemon = None,
    rule: OnlyRule = None,
    debate: OnlyDebate = None,
    assignee: Assignee = None,
    mine: Mine = False,
    name: Operator = None,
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
    shape = chosen_format(format_, as_json)
    with connect() as client:
        views = client.findings.queue(
            "confirmed" if confirmed else "snoozed" if snoozed else "open",
            daemon,
            rule,
            debate,
            person(name).name if mine else assignee,
        )
        invitation = None if views else client.reading.invitation()
    if shape == "json":
        emit_json({"findings": views})
    elif shape == "csv":
        sys.stdout.buffer.write(client.findings.as_csv(views))
    elif views:
        print_list(
            views,
            None if everything or confirmed or rule or debate or mine or assignee else _SHOWN_PER_DAEMON,
        )
        line(f"Read one in full: daemons show {views[0]['id']}")
    else:
        line("Nothing is waiting here. `daemons status` says what each daemon last saw.")
        if invitation:
            line(invitation, "dim")


@app.command()
def show(
    id_: FindingId,
    brief: Annotated[bool, typer.Option("--brief", help="Print what the language model was asked.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show one finding in full, with what can be done about it."""
    if brief:
        _show_brief(id_)
        return
    with connect() as client:
        view = client.findings.show(id_)
    end_with_json(as_json, view)
    print_full(view)
    if view["browser"]:
        line(f"\nDraw it in Neo4j Browser: {view['browser']}", "dim")


def _show_brief(id_: str) -> None:
    with connect() as client:
        request, sent = client.findings.brief(id_)
    if not sent:
        say("Nothing has been sent yet. This is the request that is waiting.")
    line(request)


@app.command()
def browser(
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the link.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write the pack. The home's browser/ by default."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Open the queue in Neo4j Browser, and write saved queries and a style for it."""
    with connect() as client:
        pack = client.findings.write_browser_pack(out)
    link, files, local = pack.link, pack.files, pack.local
    if as_json:
        emit_json({"browser": pack.browser, "link": link, "files": files._asdict(), "queries": pack.queries})
        return
    line(f"Neo4j Browser: {pack.browser}", "bold")
    password = "`daemons db status` prints the password" if local else "the password is your NEO4J_PASSWORD"
    line(f"  Sign in as {pack.username}; {password}.")
    if not local:
        line("  If your Browser is at another address, set NEO4J_BROWSER_URL.")
    line("\nLoad these once, and again after an upgrade", "bold")
    line(f"  {files.zip}\n    Saved queries for the classic Browser: drop the file on its window.")
    line(f"  {files.csv}\n    The same for the new Browser: import it under Saved Cypher.")
    line(f"  {files.style}\n    The style: drop it on the classic Browser's window.")
    line("\nTo decide", "bold")
    line("  Run the queue's query. Its first row says how to go on.")
    line("  `daemons serve` takes your verdicts up within seconds; so does the next `daemons run`.")
    if link and (no_open or not webbrowser.open(link)):
        line(f"\nThe queue: {link}")
