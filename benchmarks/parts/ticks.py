"""The scheduler's tick when nothing has changed, against its full pass."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import STRUCTURAL, Bench, Figure, medians, timed
from daemons.scheduling.scheduler import Service


def measure(bench: Bench) -> Iterator[Figure]:
    bench.load()
    service = Service(replace(bench.workspace, daemons=tuple(STRUCTURAL)), threading.Event())

    def tick() -> list[bool]:
        """Whether each daemon rested."""
        due = time.monotonic()
        return [service.take_lease() and service.run(daemon, due).seen is None for daemon in STRUCTURAL]

    # A full pass that writes nothing is the cheapest, and so the hardest to beat.
    passes = []
    while not all((last := timed(tick))[1]):
        passes += [] if any(last[1]) else [last[0]]
    resting = medians({"tick": tick}, warm_up=3, rounds=9)["tick"]
    bench.workspace.database.watch = None
    yield Figure("a tick when nothing has changed, against a full one", resting, min(passes), target=0.1)
