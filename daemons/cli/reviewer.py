"""`reviewer`: who may sign in to the web page. None of this needs the database."""

from dataclasses import replace
from typing import Annotated

import typer

from daemons.cli.common import connect, person
from daemons.cli.output import AsJson, end_with_json, line

app = typer.Typer(help="The people who may sign in to the web page and its API.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME", help="Their decisions are logged under this name.")]


@app.command()
def add(
    name: Name,
    read_only: Annotated[bool, typer.Option("--read-only", help="The token can only look.")] = False,
    service: Annotated[
        bool, typer.Option("--service", help="For an application, which acts for the user that it names.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make a personal token, and a link that signs in."""
    with connect() as client:
        holder = person(name)
        added = client.reviewers.add(replace(holder, read_only=read_only, via=holder.name * service))
    end_with_json(as_json, added)
    if not service:
        line(f"While `daemons serve` runs, this link signs {added['name']} in:\n\n  {added['link']}\n")
    line(f"For the API, send the header:\n\n  Authorization: Bearer {added['token']}\n")
    if service:
        line("To act for a user, send their id too:\n\n  Acting-For: USER_ID\n")
    may = "reads the graph" if read_only else f"decides in {'any' if service else 'that'} name"
    line(f"It is shown only now. Whoever has it {may}, until `daemons reviewer revoke`.")


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the tokens that are valid, by name and date."""
    with connect() as client:
        entries = client.reviewers.tokens.listed()
    end_with_json(as_json, {"reviewers": entries})
    for entry in entries:
        marks = " (service)" * entry["service"] + " (read-only)" * entry["read_only"]
        line(f"{entry['added_at'][:10]}  {entry['name']}{marks}")
    if not entries:
        line("Nobody can sign in yet. `daemons reviewer add NAME` gives a link.")


@app.command()
def revoke(name: Name, as_json: AsJson = False) -> None:
    """End every token of a person, at once."""
    with connect() as client:
        count = client.reviewers.revoke(name)
    end_with_json(as_json, {"name": name, "revoked": count})
    line(f"Tokens of {name} revoked: {count}.")
