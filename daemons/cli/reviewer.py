"""`reviewer`: who may sign in to the web page. None of this needs the database."""

from typing import Annotated

import typer

from daemons import places
from daemons.cli.common import person
from daemons.cli.output import AsJson, emit_json, line
from daemons.errors import BadInput

app = typer.Typer(help="The people who may sign in to the web page and its API.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="Their decisions are logged under this name.")]


@app.command()
def add(name: Name, as_json: AsJson = False) -> None:
    """Make a personal token, and a link that signs in."""
    from daemons.gate.gate import local_time
    from daemons.model.actor import require_person
    from daemons.model.events import timestamp
    from daemons.service.reviewers import Reviewers
    from daemons.service.workspace import configured
    from daemons.web.address import last_served

    (settings, daemons), home, who = configured(), places.home(), person(name)
    require_person(who.name, (daemon.name for daemon in daemons))
    token = Reviewers(home).add(who, timestamp(local_time()))
    link = f"{last_served(home, settings.web)}/sign-in?token={token}"
    if as_json:
        emit_json({"name": who.name, "token": token, "link": link})
        return
    line(f"While `daemons serve` runs, this link signs {who} in:\n\n  {link}\n")
    line(f"For the API, send the header:\n\n  Authorization: Bearer {token}\n")
    line("It is shown only now. Whoever has it decides in that name, until `daemons reviewer revoke`.")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the tokens that are valid, by name and date."""
    from daemons.service.reviewers import Reviewers

    entries = Reviewers(places.home()).listed()
    if as_json:
        emit_json({"reviewers": entries})
        return
    for entry in entries:
        line(f"{entry['added_at'][:10]}  {entry['name']}")
    if not entries:
        line("Nobody can sign in yet. `daemons reviewer add NAME` gives a link.")


@app.command()
@app.command("remove", hidden=True)
def revoke(name: Name, as_json: AsJson = False) -> None:
    """End every token of a person, at once."""
    from daemons.service.reviewers import Reviewers

    if not (count := Reviewers(places.home()).revoke(name)):
        raise BadInput(f"{name!r} has no token. `daemons reviewer list` shows who has.")
    if as_json:
        emit_json({"name": name, "revoked": count})
    else:
        line(f"Tokens of {name} revoked: {count}.")
