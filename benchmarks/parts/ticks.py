"""The scheduler's work when nothing has changed, and after one edit, against its full pass."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from statistics import median

import psutil

from benchmarks.bench import STRUCTURAL, Bench, Figure
from daemons.api import Client
from daemons.api.claims import Edit
from daemons.model.actor import Person
from daemons.rules.spec import Daemon
from daemons.runs.snapshot import take_snapshot
from daemons.service.scheduling.scheduler import Service
from daemons.service.scheduling.triggers import follows_edits

_WARM_UP, _ROUNDS = 10, 5
_LARGE = 20_000
"""From so many claims on, a pass of every daemon takes too long to be repeated."""
_FULL, _GATED, _OUTSIDE = "a full warm pass", "one edit through the gate", "one edit by outside Cypher"
_numbers = count()


def measure(bench: Bench) -> Iterator[Figure]:
    """With the structural rules, whose full pass is the hardest to beat."""
    bench.load()
    cost = _costs(bench, STRUCTURAL)
    yield Figure("CPU of a tick when nothing has changed, against a full one", cost["rest"], cost[_FULL], 0.1)
    yield Figure(f"CPU after {_GATED}, against a full structural pass", cost[_GATED], cost[_FULL])
    yield Figure(f"CPU after {_OUTSIDE}, against a bare read", cost[_OUTSIDE], cost["read"], 1.5)
    smaller = partial(_costs, daemons=STRUCTURAL, only=_GATED)
    bench.compare_later({_GATED: cost[_GATED]}, smaller, bench.claims // 100, target=2)


def measure_all(bench: Bench) -> Iterator[Figure]:
    """With every daemon. Its first pass embeds each claim."""
    bench.load()
    cost = _costs(bench, bench.workspace.daemons, rounds=_ROUNDS if bench.claims < _LARGE else 1)
    yield Figure(f"CPU after {_GATED}, against all daemons' pass", cost[_GATED], cost[_FULL], 0.02)
    yield Figure("  and of every daemon's next tick after it", cost["tick"], cost[_FULL], 0.2)


def _costs(
    bench: Bench, daemons: Sequence[Daemon], only: str = "", rounds: int = _ROUNDS
) -> dict[str, float]:
    space, stop = replace(bench.workspace, load_daemons=lambda: tuple(daemons)), threading.Event()
    woken = [daemon for daemon in daemons if follows_edits(daemon, space.settings.schedule(daemon.name))]
    claim = [ref.id for ref in bench.loaded.graph.nodes if ref.label == "Claim"][500]

    def until_quiet(chosen: Sequence[Daemon], *, by_edit: bool = False) -> None:
        service.take_lease()
        for daemon in chosen:
            while (report := service.run(daemon, after_edit=by_edit)).outcome == "partial":
                print(f"{daemon.name}: {report.reason}", flush=True)
            if report.outcome not in ("done", "idle"):
                raise AssertionError(report.reason)

    def gated() -> None:
        premise = ("text", f"In {next(_numbers)} towns, 40% of the shops have closed.")
        Client.over(space).claims.edit(Person("Benchmark"), Edit(claim, "support", [premise]))

    def outside() -> None:
        bench.cypher(
            "MATCH (c:Claim {id: $id}) SET c.text = $text", id=claim, text=f"Words {next(_numbers)}."
        )

    with closing(service := Service(space, stop)):
        tick, follow = partial(until_quiet, daemons), partial(until_quiet, woken, by_edit=True)

        def followed() -> None:
            gated()
            follow()

        works: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
            _GATED: (gated, follow),
            "tick": (followed, tick),
            "rest": (lambda: None, tick),
            _OUTSIDE: (outside, follow),
            _FULL: (outside, tick),
            "read": (lambda: None, partial(take_snapshot, space)),
        }
        tick()
        for _ in range(_WARM_UP):
            followed()
            if not only and rounds > 1:
                tick()
        # Each kind has its rounds together, or an edit would be charged for the garbage of a full pass.
        taken = {
            name: median(_cpu(*works[name]) for _ in range(rounds)) for name in ([only] if only else works)
        }
    # The graph has more than the sample now.
    bench.loaded = replace(bench.loaded) if bench.loaded is bench.sample else bench.loaded
    return taken


def _cpu(before: Callable[[], object], work: Callable[[], object]) -> float:
    """Of this process, its children and Neo4j."""
    before()
    start = _used()
    work()
    return sum(seconds - start.get(pid, 0) for pid, seconds in _used().items())


def _used() -> dict[int, float]:
    used = {0: time.process_time()}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            used[process.pid] = sum(process.cpu_times()[:2])
    return used
