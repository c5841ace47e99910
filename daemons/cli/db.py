"""`daemons db`: the local Neo4j."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemons import places
from daemons.cli.output import AsJson, emit_json, line, progress_bars, say
from daemons.errors import BadInput
from daemons.store.address import Address, from_environment
from daemons.terminal import one_line

if TYPE_CHECKING:
    from daemons.store.local import LocalServer

app = typer.Typer(help="Start, stop, back up or restore the local Neo4j.", no_args_is_help=True)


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


@app.command()
def backup(file: Path, as_json: AsJson = False) -> None:
    """Write the local graph, with the home's keys and settings, to a zip file. Neo4j stops meanwhile."""
    from daemons.store.local.backup import back_up

    home, file = _local_home(), file.expanduser().absolute()
    with progress_bars() as progress:
        manifest = back_up(home, file, say, progress)
    size = file.stat().st_size
    if as_json:
        emit_json({"file": file, "bytes": size, "made_at": manifest.made_at})
    else:
        line(f"Wrote {file} ({size:,} bytes). It holds the password and the signing keys: keep it private.")


@app.command()
def restore(
    file: Path,
    yes: Annotated[bool, typer.Option("--yes", help="Set the present data aside, to make room.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put a backup in this home. What it replaces is set aside, never deleted."""
    from daemons.store.local import backup

    home = _local_home()
    with progress_bars() as progress:
        manifest, aside = backup.restore(home, file.expanduser(), say, progress, yes=yes)
    if as_json:
        emit_json({"home": home, "made_at": manifest.made_at, "set_aside": aside})
    else:
        line(f"Restored the backup of {one_line(manifest.made_at, 30)} in {home}.")
        line("To check it: daemons log verify")


def _local_home() -> Path:
    if from_environment():
        raise BadInput(
            "NEO4J_URI names an external server, and this works only on the local one. "
            "Use neo4j-admin for that server, or unset NEO4J_URI."
        )
    return places.home()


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
