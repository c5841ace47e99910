"""`serve`: the scheduler and its web page."""

import logging
import signal
import threading
from typing import Annotated, Literal

import typer

from daemons import places
from daemons.cli.common import connect

app = typer.Typer()
_log = logging.getLogger(__name__)


@app.command()
def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The web page's port; 0 takes a free one.")
    ] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on. Loopback by default.")] = None,
    log_format: Annotated[
        Literal["text", "json"] | None, typer.Option(help="By default, `format` in the logging settings.")
    ] = None,
) -> None:
    """Run each daemon on its schedule, and serve the web page, until stopped."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    from daemons.cli.serve_log import logging_as
    from daemons.settings import read_settings

    with logging_as(log_format or read_settings(places.home()).logging.format):
        from daemons.web.server import serving

        with connect() as client:
            scheduler = client.runs.scheduler(stop, host)
            with serving(client, port) as address:
                _log.info(
                    "The web page is at %s. For a link that signs in: daemons reviewer add NAME", address
                )
                scheduler.serve()
