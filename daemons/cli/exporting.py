"""`export`."""

import sys
from typing import Annotated, Literal

import typer

from daemons.cli.common import workspace
from daemons.cli.output import AsJson, say
from daemons.errors import BadInput

app = typer.Typer()


@app.command()
def export(
    format_: Annotated[
        Literal["native", "aif", "turtle"],
        typer.Option("--format", case_sensitive=False, help="Only the native file reads back exactly."),
    ] = "native",
    as_json: AsJson = False,
) -> None:
    """Write people's graph, with what they accepted, to standard output."""
    from daemons.service.outputs.exporting import exported

    if as_json and format_ == "turtle":
        raise BadInput("--json and --format turtle ask for different things; give one of them")
    with workspace() as space:
        graph = space.database.read(lambda reader: reader.everything())
    text, left_out = exported(graph, format_)
    sys.stdout.buffer.write(text.encode())
    for message in left_out:
        say(f"Left out: {message}")
