"""`serve`: the scheduler and its web page."""

import logging
import signal
import threading
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from daemons import places
from daemons.cli.common import workspace

if TYPE_CHECKING:
    from daemons.service.workspace import Workspace

app = typer.Typer()
_log = logging.getLogger(__name__)
_VERDICT_SECONDS = 2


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
        _serve(stop, host, port)


def _serve(stop: threading.Event, host: str | None, port: int | None) -> None:
    from apscheduler.triggers.interval import IntervalTrigger

    from daemons.instruments.registry import plugin_faults
    from daemons.service.notices.notifying import add_notifying
    from daemons.service.scheduler import Service
    from daemons.web.server import serving

    with workspace(may_be_down=True) as space:
        if host:
            web = space.settings.web.model_copy(update={"host": host})
            space.settings = space.settings.model_copy(update={"web": web})
        space.gate.own_shapes()
        for fault in plugin_faults():
            _log.warning("%s", fault)
        service = Service(space, stop)
        add_notifying(service, service.fenced, stop)
        often = IntervalTrigger(seconds=_VERDICT_SECONDS)
        service.add_chore("verdicts", often, lambda: _verdicts(service.fenced))
        service.add_chore("judgments", IntervalTrigger(minutes=1), lambda: _judgments(service.fenced))
        with serving(space, port) as address:
            _log.info("The web page is at %s. For a link that signs in: daemons reviewer add NAME", address)
            service.serve()


def _verdicts(space: "Workspace") -> None:
    from daemons.service.verdicts import take_up_verdicts

    for said in take_up_verdicts(space):
        _log.info("%s", said)


def _judgments(space: "Workspace") -> None:
    from daemons.service.judging import tend_judgments

    for said in tend_judgments(space):
        _log.info("%s", said)
