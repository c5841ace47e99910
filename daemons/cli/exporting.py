"""`export`."""

import sys

import typer

from daemons.cli.common import workspace
from daemons.cli.output import AsJson, say

app = typer.Typer()


@app.command()
def export(as_json: AsJson = False) -> None:
    """Write people's graph, with what they accepted, to standard output as a native file."""
    from daemons.formats.native.writer import dumps

    left_out: list[str] = []
    with workspace() as space:
        text = dumps(space.database.read(lambda reader: reader.everything()), left_out)
    sys.stdout.buffer.write(text.encode())
    for message in left_out:
        say(f"Left out: {message}")
