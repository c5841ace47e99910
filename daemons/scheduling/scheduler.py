"""`serve`: each daemon on its own timer, for as long as this process holds the lease."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from daemons.errors import DaemonsError, DatabaseDown, DiskFull, OverMemoryLimit
from daemons.gate.findings import daemon_ref
from daemons.model.actor import Machine
from daemons.model.events import timestamp
from daemons.progress import unwatched
from daemons.review import daemon_state
from daemons.rules.spec import Daemon
from daemons.runs.plan import Ending, Plan
from daemons.runs.record import Report, record
from daemons.runs.run import plan_run, run
from daemons.runs.scan import ScanResult
from daemons.runs.snapshot import Snapshot, take_snapshot
from daemons.runs.worker import Stopped, Worker
from daemons.scheduling.changes import Moment, Resting
from daemons.scheduling.lease import Lease, LeaseLost
from daemons.scheduling.triggers import Skipping, trigger_of
from daemons.workspace import Workspace

_log = logging.getLogger(__name__)
_SCHEDULER = Machine("scheduler", "lease")
_RENEW_SECONDS = 4
# Each run holds a copy of the graph. With two at a time, one that hangs still holds nobody up.
_RUNS_AT_ONCE = 2
# Jobs that fall due together start a moment apart, and share one read.
_TOGETHER_SECONDS = 0.25
_CLOCK_SLACK_SECONDS = 5
_RESTED = Ending("idle", "nothing has changed since its last full pass")


class _Read(NamedTuple):
    begun: float
    moment: Moment
    snapshot: Snapshot


class Service:
    def __init__(self, workspace: Workspace, stop: threading.Event) -> None:
        self._stop, self._lease = stop, Lease()
        self._workspace, self.fenced = workspace, replace(workspace)
        """Daemons and chores write through `fenced`, which refuses them once the lease has passed on."""
        self.fenced.gate.fence = self._lease.fence
        self._clock_ahead = time.time() - time.monotonic()
        self._slots, self._reading = threading.Semaphore(_RUNS_AT_ONCE), threading.Lock()
        self._resting = Resting(workspace)
        self._latest: _Read | None = None
        self._missed: set[str] = set()
        self._running: set[str] = set()
        self._asked: dict[str, object] = {}
        self._standing = ""
        self._scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(len(workspace.daemons) + 2)},
            # However late and however often a job was missed, it runs once.
            job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
        )
        for daemon in workspace.daemons:
            trigger = trigger_of(daemon.name, workspace.settings.schedule(daemon.name))
            self._scheduler.add_job(self._tick, Skipping(trigger), [daemon], id=daemon.name)
            self._missed.add(daemon.name)

    def add_chore(self, name: str, trigger: BaseTrigger, work: Callable[[], object]) -> None:
        """Has `work` done at the start and then on `trigger`, while this process holds the lease.

        Call it before `serve`. Each chore has a thread of its own, so a slow one holds up nothing else.
        """
        id_ = f"chore: {name}"
        self._scheduler.add_executor(ThreadPoolExecutor(1), id_)
        self._scheduler.add_job(self._chore, Skipping(trigger), [id_, work], id=id_, executor=id_)
        self._missed.add(id_)

    def serve(self) -> None:
        """Returns once `stop` is set."""
        self._scheduler.start(paused=True)
        for daemon in self._workspace.daemons:
            schedule = self._workspace.settings.schedule(daemon.name)
            when = f"at cron {schedule.cron}" if schedule.cron else f"every {schedule.every:g} s"
            _log.info("Job %s: now, then %s, for at most %g s", daemon.name, when, schedule.time_limit)
        try:
            while not self._stop.is_set():
                self._follow_clock()
                self._keep_lease()
                self._stop.wait(_RENEW_SECONDS)
        finally:
            self._stop.set()
            self._scheduler.shutdown()
            with suppress(DaemonsError):
                self._workspace.gate.write(_SCHEDULER, self._lease.release)
        _log.info("Stopped")

    def take_lease(self) -> bool:
        holder = self._workspace.gate.write(_SCHEDULER, self._lease.take)
        if holder != self._lease.holder:
            self._stand_by(f"Another scheduler holds the lease: {holder}. Waiting for it.")
        return holder == self._lease.holder

    def _follow_clock(self) -> None:
        """Jobs are due by the wall clock, so one that is set back would hold them up for as long."""
        before, self._clock_ahead = self._clock_ahead, time.time() - time.monotonic()
        if (back := before - self._clock_ahead) > _CLOCK_SLACK_SECONDS:
            _log.warning("The clock went back by %.0f s. Every job starts afresh.", back)
            self._missed.update(job.id for job in self._scheduler.get_jobs())

    def _keep_lease(self) -> None:
        try:
            if not self.take_lease():
                return
        except (DiskFull, OverMemoryLimit) as error:
            self._stand_by(f"{error} Waiting for room.")
            return
        except DatabaseDown as error:
            self._stand_by(f"{error} Waiting for it.")
            self._revive()
            return
        self._announce("This scheduler holds the lease")
        self._take_up_requests()
        while self._missed:
            self._scheduler.modify_job(self._missed.pop(), next_run_time=self._workspace.clock())
        self._scheduler.resume()

    def _take_up_requests(self) -> None:
        """A daemon that is running may have read the graph before it was asked, so its request waits."""
        refs = {daemon_ref(daemon.name): daemon.name for daemon in self._workspace.daemons}
        with suppress(DatabaseDown):
            for ref, state in self._workspace.database.read(lambda reader: reader.nodes(refs)).items():
                name, asked = refs[ref], state.get("asked_at")
                if asked != self._asked.get(name) and name not in self._running:
                    self._asked[name] = asked
                    self._missed.add(name)

    def _stand_by(self, why: str) -> None:
        self._scheduler.pause()
        self._announce(why)

    def _announce(self, standing: str) -> None:
        if standing != self._standing:
            _log.info("%s", standing)
        self._standing = standing

    def _revive(self) -> None:
        if (server := self._workspace.server) and not self._stop.is_set():
            try:
                self._workspace.database.follow(server.start(_log.info, unwatched))
            except DaemonsError as error:
                _log.error("%s", error)

    def _chore(self, id_: str, work: Callable[[], object]) -> None:
        try:
            if not self._stop.is_set():
                work()
        except (DatabaseDown, LeaseLost):
            self._missed.add(id_)
        except DaemonsError as error:
            _log.error("%s: %s", id_, error)

    def _tick(self, daemon: Daemon) -> None:
        due = time.monotonic() - _TOGETHER_SECONDS
        self._running.add(daemon.name)
        with self._slots:
            try:
                if not self._stop.is_set():
                    self._told(daemon, self.run(daemon, due))
            except Stopped:
                _log.info("%s: stopped for shutdown; the next run does what is left", daemon.name)
            except (DatabaseDown, LeaseLost) as error:
                _log.warning("%s: put off: %s", daemon.name, error)
                self._missed.add(daemon.name)
            except DaemonsError as error:
                _log.error("%s: %s", daemon.name, error)
            finally:
                self._running.discard(daemon.name)

    def run(self, daemon: Daemon, due: float) -> Report:
        """What one tick does. It shares any read that began after `due`, on the monotonic clock."""
        if self._resting.may_rest(daemon.name):
            plan = Plan.of(daemon, self.fenced.settings, self.fenced.clock())
            return record(self.fenced, plan, ScanResult(stopped=_RESTED))
        plan, moment, snapshot = plan_run(self.fenced, daemon), None, None
        try:
            with Worker(self._stop) as worker:
                if not plan.skip:
                    worker.warm_up()
                    _, moment, snapshot = self._read(due)
                report = run(self.fenced, plan, daemon, snapshot, worker)
        except OverMemoryLimit as error:
            report = record(self.fenced, plan, ScanResult(stopped=Ending.of(error)))
        self._resting.remember(report, moment)
        return report

    def _told(self, daemon: Daemon, report: Report) -> None:
        level = logging.ERROR if report.failed else logging.INFO
        _log.log(level, "%s: %s: %s", daemon.name, report.outcome, report.reason)
        if report.paused:
            _log.error("%s has paused itself. `daemons resume %s` starts it again.", daemon.name, daemon.name)
        if not self._stop.is_set() and (job := self._scheduler.get_job(daemon.name)):
            upcoming = {"next_run_at": timestamp(job.next_run_time)}
            self.fenced.gate.write(
                report.plan.actor, lambda tx: daemon_state.update(tx, daemon.name, upcoming)
            )

    def _read(self, due: float) -> _Read:
        with self._reading:
            if self._latest is None or self._latest.begun < due:
                self._latest = None
                self._latest = _Read(time.monotonic(), self._resting.moment(), take_snapshot(self._workspace))
            return self._latest
