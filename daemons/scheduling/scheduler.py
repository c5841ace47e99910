"""`serve`: each daemon on its own timer, for as long as this process holds the lease."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.interval import IntervalTrigger

from daemons.errors import DaemonsError, DatabaseDown, DiskFull, OverMemoryLimit
from daemons.gate.findings import daemon_ref
from daemons.model.actor import Machine
from daemons.model.events import timestamp
from daemons.progress import Progress, in_words, unwatched
from daemons.review import daemon_state
from daemons.rules.spec import Daemon
from daemons.runs.following import Follower
from daemons.runs.reads import Reads
from daemons.runs.record import Report
from daemons.runs.worker import Stopped
from daemons.scheduling.changes import POLL_SECONDS, Debounce, follows_edits, is_quick
from daemons.scheduling.lease import Lease, LeaseLost
from daemons.scheduling.triggers import Skipping, trigger_of
from daemons.scheduling.workers import Workers
from daemons.store.revision import standing
from daemons.workspace import Workspace

_log = logging.getLogger(__name__)
_SCHEDULER = Machine("scheduler", "lease")
_RENEW_SECONDS = 4
_CLOCK_SLACK_SECONDS, _PROGRESS_SECONDS = 5, 15


class Service:
    def __init__(self, workspace: Workspace, stop: threading.Event) -> None:
        self._stop, self._lease = stop, Lease()
        self._workspace, self.fenced = workspace, replace(workspace)
        """Daemons and chores write through `fenced`, which refuses them once the lease has passed on."""
        self.fenced.gate.fence = self._lease.fence
        self._clock_ahead = time.time() - time.monotonic()
        self._reads, self._workers = Reads(workspace), Workers(stop)
        self._followers = {one.name: Follower(self.fenced, one, self._reads) for one in workspace.daemons}
        self._turns = {one.name: threading.Lock() for one in workspace.daemons}
        self._debounces = {
            one.name: Debounce()
            for one in workspace.daemons
            if follows_edits(one, workspace.settings.schedule(one.name))
        }
        self._say_waiting = logged_progress()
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
        if self._debounces:
            self.add_chore("edits", IntervalTrigger(seconds=POLL_SECONDS), self._follow_edits)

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
            when += " and after edits" * (daemon.name in self._debounces)
            _log.info("Job %s: now, then %s, for at most %g s", daemon.name, when, schedule.time_limit)
        try:
            while not self._stop.is_set():
                self._follow_clock()
                self._keep_lease()
                self._give_memory_back()
                self._stop.wait(_RENEW_SECONDS)
        finally:
            self._stop.set()
            self._scheduler.shutdown()
            self.close()
            with suppress(DaemonsError):
                self._workspace.gate.write(_SCHEDULER, self._lease.release)
        _log.info("Stopped")

    def close(self) -> None:
        """Waits for the runs that edits have set off, and ends the child processes."""
        for turn in self._turns.values():
            with turn:
                pass
        self._workers.end_idle(every=True)

    def forget(self) -> None:
        """Each daemon's next run is a full pass."""
        for follower in self._followers.values():
            follower.forget()

    def _give_memory_back(self) -> None:
        self._workers.end_idle()
        schedules = (self._workspace.settings.schedule(daemon.name) for daemon in self._workspace.daemons)
        self._reads.forget_if_idle(max((schedule.keep_warm for schedule in schedules), default=0))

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
                    self._followers[name].forget()
                    self._missed.add(name)

    def _stand_by(self, why: str) -> None:
        self._scheduler.pause()
        self._announce(why)

    def _announce(self, said: str) -> None:
        if said != self._standing:
            _log.info("%s", said)
        self._standing = said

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

    def _follow_edits(self) -> None:
        revision, now = standing(self._workspace.database).revision, time.monotonic()
        for daemon in self._workspace.daemons:
            debounce = self._debounces.get(daemon.name)
            if not debounce or not debounce.is_due(revision, now):
                continue
            if daemon.name in self._running:
                self._say_waiting(f"{daemon.name}: an edit waits for the run that is under way", 0, 0)
            else:
                self._running.add(daemon.name)
                threading.Thread(
                    target=self._tick, args=(daemon, True), name=daemon.name, daemon=True
                ).start()

    def _tick(self, daemon: Daemon, woken: bool = False) -> None:
        with self._turns[daemon.name]:
            self._running.add(daemon.name)
            try:
                if not self._stop.is_set():
                    self._told(daemon, self.run(daemon, woken=woken), woken)
            except Stopped:
                _log.info("%s: stopped for shutdown; the next run does what is left", daemon.name)
            except (DatabaseDown, LeaseLost) as error:
                _log.warning("%s: put off: %s", daemon.name, error)
                self._missed.add(daemon.name)
            except DaemonsError as error:
                _log.error("%s: %s", daemon.name, error)
            finally:
                self._running.discard(daemon.name)

    def run(self, daemon: Daemon, *, woken: bool = False) -> Report:
        """What one tick does, or the run after an edit."""
        follower, schedule = self._followers[daemon.name], self._workspace.settings.schedule(daemon.name)
        debounce, began = self._debounces.get(daemon.name), time.monotonic()
        if debounce:
            debounce.began(standing(self._workspace.database).revision)
        try:
            if rested := follower.rest():
                return rested
            progress = logged_progress(f"{daemon.name}: ")
            with self._workers.one_for(
                daemon.name, schedule.keep_warm, progress, quick=is_quick(daemon)
            ) as worker:
                return follower.run(worker, progress, by_debate_only=woken and not schedule.on_change)
        finally:
            if debounce and woken:
                debounce.ended(began, time.monotonic())

    def _told(self, daemon: Daemon, report: Report, woken: bool) -> None:
        level = logging.ERROR if report.failed else logging.INFO
        _log.log(level, "%s: %s: %s", daemon.name, report.outcome, report.reason)
        if report.paused:
            _log.error("%s has paused itself. `daemons resume %s` starts it again.", daemon.name, daemon.name)
        if not woken and not self._stop.is_set() and (job := self._scheduler.get_job(daemon.name)):
            upcoming = {"next_run_at": timestamp(job.next_run_time)}
            self.fenced.gate.write(
                report.plan.actor, lambda tx: daemon_state.update(tx, daemon.name, upcoming)
            )


def logged_progress(prefix: str = "") -> Progress:
    """A line now and then, and at once for the first wait."""
    said_at, waits = time.monotonic(), set()

    def progress(task: str, done: int, total: int) -> None:
        nonlocal said_at
        if time.monotonic() - said_at > _PROGRESS_SECONDS or not (total or task in waits):
            said_at = time.monotonic()
            waits.add(task)
            _log.info("%s%s", prefix, in_words(task, done, total))

    return progress
