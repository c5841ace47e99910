"""Whether the service is doing its work. It is shown without a sign-in, so it holds no text of the graph."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Generic, Literal, TypeVar

from daemons.errors import DaemonsError, DatabaseDown, DiskFull, Stale
from daemons.files.importing.origins import unfinished_imports, was_interrupted
from daemons.gate.versions import version_of
from daemons.llm import ceiling
from daemons.model.events import timestamp
from daemons.model.fragment import Props
from daemons.review.brakes import Window
from daemons.review.daemon_state import ACTIVE, state_of
from daemons.service.notifications.interrupts import LOG_CHECK, is_overdue
from daemons.service.scheduling import lease
from daemons.store.address import from_environment
from daemons.store.database import Database
from daemons.store.local_neo4j import LocalServer
from daemons.store.reader import Reader
from daemons.workspace import Workspace, configured

T = TypeVar("T")
# A renewal queues behind other writes, and a watchdog must not restart the scheduler for that.
_LATE_SECONDS = 45
_FROZEN_SECONDS = 5
_FAULTS = {
    "down": "The database does not answer.",
    "unreadable": "The database refused the login or the read, or holds a record that makes no sense.",
    "incompatible": "The graph's schema version is not one that this release knows.",
    "never-started": "No scheduler has ever run on this graph. `daemons serve` starts one.",
    "stopped": "The scheduler was stopped. `daemons serve` starts it.",
    "dead": "The scheduler has died or is frozen: it no longer renews its lease.",
    "no-worker": "No worker is running. `daemons worker` starts one.",
    "import": "An import was interrupted, and holds the daemons back. `daemons status` says how to go on.",
    "disk": "The local Neo4j's disk is nearly full, so nothing is written.",
}


class SharedCall(Generic[T]):
    """A call to the database that its callers can give up on. A frozen server holds one for minutes."""

    def __init__(self, call: Callable[[], T]) -> None:
        self._call, self._turn = call, threading.Lock()
        self._latest: Future[T] | None = None

    def __call__(self) -> Future[T]:
        """Callers share the call that is under way, so any number of them cost one at a time."""
        with self._turn:
            if self._latest is None or self._latest.done():
                self._latest = Future()
                # One caller who gives up must not cancel it for the others.
                self._latest.set_running_or_notify_cancel()
                threading.Thread(target=self._answer, args=[self._latest], daemon=True).start()
            return self._latest

    def _answer(self, future: Future[T]) -> None:
        try:
            future.set_result(self._call())
        except Exception as error:
            future.set_exception(error)


@dataclass(frozen=True)
class Pulse:
    name: str
    state: Literal["active", "paused", "silent"]
    last_run: datetime | None
    failures: int
    open: int
    held_back: int
    decided: int
    rejected: int
    spent: ceiling.Cost


@dataclass(frozen=True)
class Health:
    database: Literal["up", "down", "unreadable", "incompatible"]
    scheduler: Literal["running", "never-started", "stopped", "dead", "unknown"] = "unknown"
    daemons: tuple[Pulse, ...] = ()
    log_broken: bool = False
    hindrances: tuple[str, ...] = ()
    workers: tuple[str, ...] = ()
    detail: str = field(default="", compare=False)
    """For the operator's terminal only: an error can quote the graph."""

    @property
    def faults(self) -> list[str]:
        states = (self.database, *self.hindrances, self.scheduler)
        return [_FAULTS[state] for state in states if state in _FAULTS] + [
            f"{one.name} is silent: " + (f"its last run was at {at}." if at else "it has never run.")
            for one in self.daemons
            if one.state == "silent"
            for at in [_written(one.last_run)]
        ]

    def as_json(self) -> dict[str, object]:
        return {
            "healthy": not self.faults,
            "faults": self.faults,
            "database": self.database,
            "scheduler": self.scheduler,
            "workers": list(self.workers),
            "daemons": [
                {"name": one.name, "state": one.state, "last_run_at": _written(one.last_run)}
                for one in self.daemons
            ],
        }


class Probe:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.look, self._ping = SharedCall(self._health), SharedCall(workspace.database.ping)

    def require_answer(self) -> None:
        """Raises for a server that is frozen. One that is down is left to the work, which may outwait it."""
        try:
            with suppress(DaemonsError):
                self._ping().result(_FROZEN_SECONDS)
        except TimeoutError:
            raise DatabaseDown(f"Neo4j gave no answer in {_FROZEN_SECONDS:g} seconds.") from None

    def _health(self) -> Health:
        database = self._workspace.database
        try:
            # A read would be tried again for seconds.
            database.ping()
            return database.read(self._read)
        except DatabaseDown as error:
            return Health("down", detail=str(error))
        except Stale as error:
            return Health("incompatible", detail=str(error))
        except Exception as error:
            return Health("unreadable", detail=str(error))

    def _hindrances(self, reader: Reader) -> Iterator[str]:
        if any(was_interrupted(one, self._workspace.clock()) for one in unfinished_imports(reader)):
            yield "import"
        try:
            self._workspace.database.require_room()
        except DiskFull:
            yield "disk"

    def _read(self, reader: Reader) -> Health:
        version_of(reader)
        space, held = self._workspace, reader.node(lease.LEASE) or {}
        now = timestamp(space.clock())
        waiting = {row["daemon"]: row["waiting"] for row in reader.rows("finding_counts", now=now)}
        spent = ceiling.spent(reader, ceiling.day_of(now))

        workers = tuple(one["name"] for one in lease.workers(reader) if not one["refused"])
        unserved = lease.engine_of(held) == lease.TEMPORAL and not workers

        def pulse(name: str) -> Pulse:
            state, window = state_of(reader, name), Window.of(reader, name, space.settings.brakes)
            last = _moment(state.get("last_run_at"))
            heard = last or _moment(held.get("since"))
            silent = unserved or (heard and is_overdue(space, name, heard))
            return Pulse(
                name,
                "paused" if state["state"] != ACTIVE else "silent" if silent else "active",
                last,
                failures=int(state.get("failures", 0)),
                open=waiting.get(name, 0),
                held_back=int(state.get("held_back", 0)),
                decided=len(window.decisions),
                rejected=window.rejected,
                spent=spent.get(name, ceiling.Cost()),
            )

        return Health(
            "up",
            _scheduler(held, reader.value("clock")),
            tuple(pulse(daemon.name) for daemon in space.daemons),
            log_broken="fault" in (reader.node(LOG_CHECK) or {}),
            hindrances=(*self._hindrances(reader), *["no-worker"] * unserved),
            workers=workers,
            detail=f"The lease was last taken by {held['holder']}." if held else "",
        )


def health_from_outside(home: Path, patience: float) -> Health:
    settings = configured(home)
    external, server = from_environment(), LocalServer(home)
    if (address := external or server.address()) is None:
        return Health("down", detail=f"The local Neo4j of {home} is not running.")
    with Database(address, settings.mapping) as database:
        if not external:
            database.require_room = server.require_room
        try:
            return Probe(Workspace(home, settings, database)).look().result(patience)
        except TimeoutError:
            return Health("down", detail=f"Neo4j at {address.uri} gave no answer in {patience:g} seconds.")


def _scheduler(held: Props, server_clock: int) -> Literal["running", "never-started", "stopped", "dead"]:
    if not held:
        return "never-started"
    if not held["expires"]:
        return "stopped"
    # A renewal far in the future was made before the database's clock was set back.
    renewed = (server_clock - held["expires"]) / 1000 + lease.SECONDS
    return "running" if abs(renewed) <= lease.SECONDS + _LATE_SECONDS else "dead"


def _moment(at: str | None) -> datetime | None:
    return datetime.fromisoformat(at) if at else None


def _written(moment: datetime | None) -> str | None:
    return timestamp(moment) if moment else None
