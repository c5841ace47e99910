"""`serve` for the scheduler and its web page, `worker` for Temporal, and `health` for a watchdog."""

import logging
import signal
import threading
from typing import Annotated, Literal

import typer

from daemons.cli.common import connect
from daemons.cli.output import AsJson, emit_json, line
from daemons.terminal import one_line

app = typer.Typer()
_log = logging.getLogger(__name__)

LogFormat = Annotated[
    Literal["text", "json"] | None, typer.Option(help="By default, `format` in the logging settings.")
]


@app.command()
def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The web page's port; 0 takes a free one.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on. Loopback by default.")] = None,
    log_format: LogFormat = None,
    engine: Annotated[
        Literal["local", "temporal"], typer.Option(help="With temporal, `daemons worker` runs the daemons.")
    ] = "local",
) -> None:
    """Run each daemon on its schedule, and serve the web page, until stopped."""
    stop = _stopped_by_signals()
    from daemons.cli.serve_log import logging_as

    with logging_as(log_format):
        from daemons.web.server import serving

        with connect() as client:
            scheduler = client.runs.scheduler(stop, host, engine)
            with serving(client, port) as address:
                _log.info(
                    "The web page is at %s. For a link that signs in: daemons reviewer add NAME", address
                )
                scheduler.serve()


@app.command()
def worker(
    name: Annotated[
        str | None, typer.Option(help="How `status` names it. Its host and process by default.")
    ] = None,
    slots: Annotated[
        int, typer.Option(min=1, max=64, help="How much of the models' work it does at once.")
    ] = 1,
    log_format: LogFormat = None,
) -> None:
    """Run daemons for `serve --engine temporal`, on any machine that reaches Neo4j and Temporal."""
    stop = _stopped_by_signals()
    from daemons.cli.serve_log import logging_as

    with logging_as(log_format), connect() as client:
        client.runs.work(stop, name, slots)


def _stopped_by_signals() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop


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
