"""`daemons db`: the local Neo4j."""

from typing import TYPE_CHECKING

import typer

from daemons import places
from daemons.cli.output import AsJson, emit_json, progress_bars, say
from daemons.store.address import Address, from_environment

if TYPE_CHECKING:
    from daemons.store.local import LocalServer

app = typer.Typer(help="Start, stop or look at the local Neo4j.", no_args_is_help=True)


@app.command()
def start(as_json: AsJson = False) -> None:
    """Start the local Neo4j, fetching it the first time. It runs until it is stopped."""
    with progress_bars() as progress:
        address = _server().start(say, progress)
    _report(address, as_json)


@app.command()
def stop(as_json: AsJson = False) -> None:
    """Stop the local Neo4j. The graph is kept."""
    if _server().stop():
        say("Stopped the local Neo4j.")
    _report(None, as_json)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say whether the local Neo4j is running, and how to sign in to it."""
    _report(_server().address(), as_json)


def _server() -> "LocalServer":
    from daemons.store.local import LocalServer

    if from_environment():
        say("NEO4J_URI is set, so the other commands use that server and not the local one.")
    return LocalServer(places.home())


def _report(address: Address | None, as_json: bool) -> None:
    details = {name: getattr(address, name, None) for name in ("uri", "username", "password", "browser")}
    if as_json:
        emit_json({**details, "running": address is not None})
    elif address:
        typer.echo("The local Neo4j is running.")
        for name, value in details.items():
            typer.echo(f"  {name:<9} {value}")
    else:
        typer.echo("The local Neo4j is not running. `daemons db start` starts it.")
