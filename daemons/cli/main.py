"""Puts the commands together, and turns failures into messages and exit codes."""

import io
import os
import sys

import typer

from daemons.cli import (
    auditing,
    browser,
    calibrate,
    checking,
    db,
    deciding,
    digest,
    files,
    findings,
    health,
    judgment,
    log,
    reviewer,
    running,
    serving,
    setup,
    spend,
    strength,
    tending,
)
from daemons.cli.output import flag, say
from daemons.errors import BadInput, DaemonsError

app = typer.Typer(
    name="daemons",
    help="Daemons that tend an argument graph in Neo4j. The timer observes, a person decides.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for part in (
    running,
    serving,
    health,
    setup,
    files,
    checking,
    findings,
    deciding,
    browser,
    strength,
    tending,
    spend,
    digest,
    auditing,
):
    app.add_typer(part.app)
app.add_typer(calibrate.app)
app.add_typer(log.app, name="log")
app.add_typer(judgment.app, name="judgment")
app.add_typer(reviewer.app, name="reviewer")
app.add_typer(db.app, name="db")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("graph-daemons"))
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Print the version."
    ),
) -> None:
    pass


def main() -> None:
    # A terminal that has no curly quotes should get escapes, not a traceback.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _refuse_undecodable(sys.argv[1:])
        app(prog_name="daemons")
    except DaemonsError as error:
        say(f"Error: {error.worded(flag)}")
        sys.exit(error.exit_code)
    except OSError as error:
        say(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
        sys.exit(1)


def _refuse_undecodable(arguments: list[str]) -> None:
    for argument in arguments:
        if any("\ud800" <= letter <= "\udfff" for letter in argument):
            raise BadInput(
                f"the argument {os.fsencode(argument)!r} is not valid {sys.getfilesystemencoding()}"
            )
