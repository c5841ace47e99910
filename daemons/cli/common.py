"""The options that commands share, and the way to the `Client`."""

import getpass
from typing import TYPE_CHECKING, Annotated

import typer

from daemons import startup
from daemons.cli.output import progress_bars, say
from daemons.model.actor import Person

if TYPE_CHECKING:
    from daemons.api import Client

FindingId = Annotated[str, typer.Argument(metavar="ID", help="A finding's id, or the start of it.")]
DaemonName = Annotated[str, typer.Argument(metavar="DAEMON")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="OURS=THEIRS", help="Name a table's column, as in text=Body. May be repeated."
    ),
]
DaemonNames = Annotated[
    list[str] | None, typer.Argument(metavar="[DAEMON]...", help="All, if none is named.")
]
OnlyDaemon = Annotated[str | None, typer.Option("--daemon", help="Only this daemon's.")]
OnlyRule = Annotated[str | None, typer.Option("--rule", help="Only this rule's.")]
OnlyDebate = Annotated[
    str | None,
    typer.Option("--debate", help="Only this debate's: its id, a claim's id, or words of its title."),
]
FindingIds = Annotated[
    list[str], typer.Argument(metavar="ID...", help="Findings' ids, or the start of each.")
]
ClaimId = Annotated[str, typer.Argument(metavar="CLAIM", help="A claim's id.")]
MoveArguments = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="KEY=VALUE", help="An argument of the move. May be repeated."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what it would do, and change nothing.")]
Assignee = Annotated[str | None, typer.Option(metavar="NAME", help="Only those assigned to this person.")]
Mine = Annotated[bool, typer.Option("--mine", help="Only those assigned to you, as --as names you.")]
Decider = Annotated[str, typer.Option("--as", metavar="NAME", help="The person who decides.")]
Operator = Annotated[
    str | None, typer.Option("--as", metavar="NAME", help="Who does this. Your login by default.")
]
IfVersion = Annotated[
    str | None,
    typer.Option(metavar="VERSION", help="Only if nothing has changed since this version was shown."),
]
Reason = Annotated[str, typer.Option("--reason", help="Why. It is kept in the log.", show_default=False)]


def person(name: str | None) -> Person:
    if name is not None:
        return Person(" ".join(name.split()))
    try:
        return Person(getpass.getuser())
    except (KeyError, OSError) as error:
        raise typer.BadParameter(
            "this account has no login name, so say who you are", param_hint="--as"
        ) from error


def connect() -> "Client":
    # Imported here, so that `daemons --help` waits for no library.
    startup.load("daemons.api")
    from daemons.api import Client

    return Client.open(say, progress_bars)
