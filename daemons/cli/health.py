"""`health`: for a watchdog outside the service."""

from typing import Annotated

import typer

from daemons.cli.common import connect
from daemons.cli.output import AsJson, emit_json, line
from daemons.terminal import one_line

app = typer.Typer()


@app.command()
def health(
    timeout: Annotated[int, typer.Option(min=1, max=600, help="Seconds to wait for the database.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Exit 0 if the database answers, a scheduler is alive and no daemon is silent. Starts nothing."""
    with connect() as client:
        found = client.daemons.health(timeout)
    if as_json:
        emit_json(found.as_json() | {"detail": found.detail})
    else:
        verdict = "Unhealthy." if found.faults else "Healthy."
        paused = [f"{one.name} is paused." for one in found.daemons if one.state == "paused"]
        workers = [f"Workers: {', '.join(found.workers)}."] * bool(found.workers)
        line(verdict, "bold")
        for said in filter(None, [*found.faults, found.detail, *workers, *paused]):
            line(f"  {one_line(said)}")
    raise typer.Exit(1 if found.faults else 0)
