"""Tries a daemon of one's own on a file, for its author's tests."""

import os
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from daemons import places
from daemons.errors import Blocked
from daemons.formats.files import read_file
from daemons.instruments import plugins, registry
from daemons.instruments.guard import RuleFault
from daemons.instruments.scan import Result, scan
from daemons.instruments.spec import Daemon, Scene
from daemons.model.finding import Finding, heaviest_first
from daemons.model.graph import ArgumentGraph
from daemons.settings import Settings
from daemons.signals.bundle import Signals


@dataclass(frozen=True)
class Trial:
    findings: list[Finding]
    """Heaviest first."""
    unchecked: list[str]


def try_on(daemon: Daemon, path: str | os.PathLike[str], *, today: date | None = None) -> Trial:
    """What a daemon sees in a file, with default settings and no database.

    Raises `DaemonsError` if the daemon would not load, the file cannot be read, or a rule fails.
    """
    daemon, settings = plugins.vetted(daemon, registry.shipped()), Settings()
    graph = ArgumentGraph.of(read_file(Path(path), settings))
    scene = Scene(
        graph, today or datetime.now().astimezone().date(), settings, Signals(settings, places.cache())
    )
    results = [item for item in scan(daemon.name, daemon.rules, scene) if isinstance(item, Result)]
    for result in results:
        if result.blocked:
            raise (RuleFault if result.failed else Blocked)(f"{result.rule}: {result.blocked}")
    return Trial(
        heaviest_first([finding for result in results for finding in result.findings.values()]),
        [f"{result.rule}: {line}" for result in results for line in result.unchecked],
    )
