"""Puts the commands together, and turns failures into messages and exit codes."""

import io
import os
import sys
from typing import Any

import typer
from typer.core import TyperArgument, TyperGroup, TyperOption
from typer.main import get_command_name

from daemons.cli import (
    agents,
    auditing,
    checking,
    db,
    debates,
    deciding,
    digest,
    editing,
    files,
    findings,
    judgment,
    log,
    pausing,
    reading,
    reviewer,
    rule,
    running,
    serving,
    setup,
    spend,
)
from daemons.cli.output import flag, say
from daemons.errors import BadInput, DaemonsError

TASKS = {
    "Get started": "demo import run review serve",
    "Read findings": "queue show rule strength check digest browser",
    "Work on a debate": "debates residues read search edit flag",
    "Decide": "accept reject snooze assign note undo reopen judgment",
    "Look after the daemons": "status pause resume calibrate spend ask-again log",
    "Work with your own graph": "init doctor sources retractions patch export audit purge erase",
    "Let an AI agent in": "agent mcp",
    "Run a server": "db reviewer health worker",
}
"""The panels of `daemons --help`, and the commands in each, in the order shown."""


class _ByTask(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for task, names in TASKS.items():
            for name in filter(self.commands.__contains__, names.split()):
                # Help lists the commands in the order in which they were added.
                command: Any = self.commands.pop(name)
                command.rich_help_panel = task
                self.add_command(command)


def _placeholder(parameter: Any, _context: object) -> str:
    """What help shows for a value that has no `metavar`: its choices, or the option's name."""
    if choices := parameter.type_descriptor.choices:
        return "|".join(map(str, choices))
    takes_value = isinstance(parameter, TyperOption) and not parameter.is_flag
    return parameter.opts[0].lstrip("-").upper() if takes_value else ""


# Typer shows Python's types, such as <bool> and <list[str]>, and has no setting to stop it.
TyperOption.display_type = TyperArgument.display_type = _placeholder  # type: ignore[assignment, method-assign]

_FILES = (
    *(running, serving, setup, files, checking, reading, findings, debates),
    *(editing, deciding, rule, pausing, spend, digest, auditing),
)
_PARTS: dict[typer.Typer, str | None] = {
    **dict.fromkeys([*(file.app for file in _FILES), agents.serving]),
    agents.app: "agent",
    log.app: "log",
    judgment.app: "judgment",
    reviewer.app: "reviewer",
    db.app: "db",
}
"""The sets of commands, each with its group's name if it has one, as `db` in `daemons db start`."""


def application(command: str = "") -> typer.Typer:
    """With only the part that has this command, if one does. To build them all takes longer than most run."""
    app = typer.Typer(
        name="daemons",
        cls=_ByTask,
        callback=_options,
        help="Daemons that tend an argument graph in Neo4j. The timer observes, a person decides.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for part in [part for part in _PARTS if command in _commands_of(part)] or _PARTS:
        app.add_typer(part, name=_PARTS[part])
    return app


def _commands_of(part: typer.Typer) -> list[str]:
    if group := _PARTS[part]:
        return [group]
    own = part.registered_commands
    return [info.name or get_command_name(info.callback.__name__) for info in own if info.callback]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("graph-daemons"))
        raise typer.Exit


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
        application("".join(sys.argv[1:2]))(prog_name="daemons")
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
