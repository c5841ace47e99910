"""`browser`: review in Neo4j Browser."""

from pathlib import Path
from typing import Annotated

import typer

from daemons.cli.common import workspace
from daemons.cli.output import AsJson, emit_json, line, say

app = typer.Typer()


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
    import webbrowser

    from daemons.service import browser_pack

    with workspace(may_be_down=True) as space:
        address, local = space.database.address, space.server is not None
        pack = browser_pack.write_pack((out or space.home / "browser").expanduser().absolute())
    link, page = browser_pack.queue_link(address), browser_pack.browser_address(address)
    if as_json:
        titles = [saved.title for saved in browser_pack.saved_queries()]
        emit_json({"browser": page, "link": link, "files": pack._asdict(), "queries": titles})
        return
    line(f"Neo4j Browser: {page}", "bold")
    password = "`daemons db status` prints the password" if local else "the password is your NEO4J_PASSWORD"
    line(f"  Sign in as {address.username}; {password}.")
    if not local:
        line("  If your Browser is at another address, set NEO4J_BROWSER_URL.")
    line("\nLoad these once", "bold")
    line(f"  {pack.zip}\n    Saved queries for the classic Browser: drop the file on its window.")
    line(f"  {pack.csv}\n    The same for the new Browser: import it under Saved Cypher.")
    line(f"  {pack.style}\n    The style: drop it on the classic Browser's window.")
    line("\nTo decide", "bold")
    line("  Run the queue query. Copy a row's accept or reject statement, put in your name, and run it.")
    line("  `daemons serve` takes it up within seconds; so does the next `daemons run`.")
    line(f"\nThe queue: {link}")
    if link and not no_open and not webbrowser.open(link):
        say("No web browser could be opened here. Open the link above yourself.")
