"""`digest`: what happened, for reading at leisure."""

import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemons.cli.common import workspace
from daemons.cli.output import AsJson, emit_json, line, paragraph, say
from daemons.errors import BadInput

if TYPE_CHECKING:
    from daemons.review.views import View
    from daemons.service.notices.destinations import Address

app = typer.Typer()


@app.command()
def digest(
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="From the start of this day. 24 hours ago by default.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write Markdown to a file.")] = None,
    send: Annotated[bool, typer.Option("--send", help="Send it to the addresses in notify.urls.")] = False,
    as_json: AsJson = False,
) -> None:
    """Sum up what is new, decided, closed or held back, and why quiet daemons were quiet."""
    from daemons.service.notices.destinations import addresses
    from daemons.service.notices.digest import digest_of
    from daemons.service.notices.digest_text import as_markdown

    if markdown and as_json:
        raise BadInput("choose one of --markdown and --json")
    start = None if since is None else _start(since)
    with workspace() as space:
        receivers = addresses(space.settings) if send else []
        if send and not receivers:
            raise BadInput(f"--send: there is no address in notify.urls in {space.home / 'daemons.toml'}")
        view = digest_of(space, start)
    if output:
        output.write_text(as_markdown(view), encoding="utf-8")
        say(f"The digest is in {output}")
    if as_json:
        emit_json(view)
    elif markdown and not output:
        sys.stdout.write(as_markdown(view))
    elif not output:
        _print(view)
    if [address for address in receivers if not _sent(view, address)]:
        raise typer.Exit(1)


def _start(text: str) -> datetime:
    from dateutil.parser import isoparse

    from daemons.gate.gate import local_time
    from daemons.model.date_spellings import iso

    try:
        start: datetime = isoparse(iso(text)).astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise BadInput(f"--since: {error}") from error
    if start > local_time():
        raise BadInput(f"--since: {text} is in the future")
    return start


def _print(view: "View") -> None:
    from daemons.service.notices.digest_text import sections, summary, title

    line(title(view), "bold")
    line(summary(view))
    for heading, lines in sections(view):
        line(f"\n{heading}", "bold")
        for text in lines:
            paragraph(text, 2)


def _sent(view: "View", address: "Address") -> bool:
    from daemons.service.notices.destinations import Undelivered

    try:
        address.digest(view)
    except Undelivered as error:
        say(f"Error: {error}")
        return False
    say(f"Sent to {address.name}")
    return True
