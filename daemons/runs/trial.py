"""Tries a daemon of one's own on a file or a folder, for its author's tests."""

import os
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from daemons import places
from daemons.errors import BadInput, Blocked
from daemons.model.finding import Finding, heaviest_first
from daemons.rules import plugins, registry
from daemons.rules.guard import RuleFault
from daemons.rules.spec import Daemon, Scene
from daemons.runs.check import graph_of_files
from daemons.runs.plan import Plan
from daemons.runs.scan import dry_scan
from daemons.settings import Settings
from daemons.signals.bundle import Signals


@dataclass(frozen=True)
class Trial:
    findings: list[Finding]
    """Heaviest first."""
    unchecked: list[str]


def try_on(daemon: Daemon, path: str | os.PathLike[str], *, today: date | None = None) -> Trial:
    """What a daemon sees in a file or a folder, with default settings and no database.

    Raises `DaemonsError` if the daemon would not load, a file cannot be read, or a rule fails.
    """
    daemon, settings = plugins.vetted(daemon, registry.shipped()), Settings()
    graph, files = graph_of_files([Path(path)], settings, lambda *_: None)
    if files.wrong:
        raise BadInput("\n".join(files.wrong.values()))
    now = datetime.now().astimezone()
    scene = Scene(graph, today or now.date(), settings, Signals(settings, places.cache()))
    result = dry_scan(Plan.of(daemon, settings, now), daemon, scene)
    for one in result.by_rule:
        if one.blocked:
            raise (RuleFault if one.failed else Blocked)(f"{one.rule}: {one.blocked}")
    return Trial(heaviest_first([*result.findings.values()]), [*result.unchecked])
