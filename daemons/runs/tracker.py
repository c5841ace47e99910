"""For a process that runs daemons again and again: what each has yet to scan."""

import threading
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from time import monotonic
from typing import NamedTuple

from daemons.model.edits import Touched
from daemons.progress import Progress, unwatched
from daemons.rules.spec import Daemon
from daemons.runs.plan import Plan, Purpose
from daemons.runs.record import Report, record
from daemons.runs.run import plan_run, run
from daemons.runs.scan import ScanResult
from daemons.runs.snapshot import Snapshot, snapshot_of
from daemons.runs.worker import Worker
from daemons.store.revision import GraphState, Revision, graph_state
from daemons.workspace import Workspace


class _Settled(NamedTuple):
    """A daemon's last run of all its rules, which left nothing to do."""

    state: GraphState
    full_pass_at: datetime


class Tracker:
    """Losing what it knows costs a full pass, and nothing else."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._scanned: dict[str, Revision] = {}
        """By daemon: the revision up to which it has scanned the edits."""
        self._settled: dict[str, _Settled] = {}
        # Two, so that an edited debate is not read behind another daemon's full pass.
        self._whole, self._piece = _SharedRead(workspace), _SharedRead(workspace)

    def run(
        self,
        daemon: Daemon,
        borrow_worker: AbstractContextManager[Worker],
        progress: Progress = unwatched,
        *,
        after_edit: bool = False,
        run_id: str | None = None,
    ) -> Report:
        """Scans the debates that gated edits have touched. After any other change, scans the whole graph."""
        state = graph_state(self._workspace.database)
        # The rules that follow edits have seen more of them than those that wait for the timer.
        since_any_run = state.touched_since(self._scanned.get(daemon.name))
        purpose: Purpose = "full" if not after_edit else "quick" if since_any_run is None else "debates"
        plan = plan_run(self._workspace, daemon, purpose).with_run_id(run_id)
        since_settled = self._edited_since_settled(plan, state)
        if plan.purpose == "debates" and not since_any_run:
            plan = plan.skip_as_idle("nothing was edited since its last run")
        elif since_settled == set():
            plan = plan.skip_as_idle("nothing has changed since it last ran")
        if plan.skip:
            return record(self._workspace, plan, ScanResult(stopped=plan.skip))

        def read() -> Snapshot:
            if plan.purpose == "debates":
                return self._piece.read(since_any_run)
            if since_settled and plan.purpose == "full" and not plan.reads:
                return self._whole.read(None).focused_on(since_settled)
            return self._whole.read(None)

        with borrow_worker as worker:
            report = run(self._workspace, plan, daemon, read, worker, progress)
        self._remember(plan, state, report)
        return report

    def free_unused_graphs(self) -> None:
        schedules = (self._workspace.settings.schedule(daemon.name) for daemon in self._workspace.daemons)
        keep_warm = max((schedule.keep_warm for schedule in schedules), default=0)
        for shared in (self._whole, self._piece):
            if monotonic() - shared.used_at > keep_warm:
                shared.last = None

    def _edited_since_settled(self, plan: Plan, state: GraphState) -> Touched:
        """`None` where a full pass is due: after a decision or an outside write, on a new day, or by age."""
        last = self._settled.get(plan.daemon)
        if not last or last.state.last_decision != state.last_decision:
            return None
        longest = timedelta(seconds=self._workspace.settings.schedule(plan.daemon).full_pass_every)
        is_recent = timedelta(0) <= plan.started - last.full_pass_at < longest
        is_today = plan.started.date() == last.full_pass_at.date()
        return state.touched_since(last.state.revision) if is_recent and is_today else None

    def _remember(self, plan: Plan, state: GraphState, report: Report) -> None:
        if report.seen is not None and report.outcome != "partial":
            self._scanned[plan.daemon] = state.revision
        last = self._settled.pop(plan.daemon, None)
        # A run that put questions to a language model may have more to ask.
        is_finished = report.outcome == "idle" or (report.outcome == "done" and not plan.consults)
        if is_finished and report.is_full:
            self._settled[plan.daemon] = _Settled(state, plan.started)
        # A finding that comes or goes can displace one in another debate, or make room for it.
        elif is_finished and last and report.wrote.keys() <= {"committed"}:
            self._settled[plan.daemon] = last._replace(state=state) if plan.purpose == "full" else last


class _SharedRead:
    """Daemons that want the same part of the same revision get one read of it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, threading.Lock()
        self.last: tuple[object, Snapshot] | None = None
        self.used_at = monotonic()

    def read(self, seeds: Touched) -> Snapshot:
        with self._lock:
            state, now = graph_state(self._workspace.database), self._workspace.clock()
            self.used_at, wanted, last = monotonic(), (state.revision, now.date(), seeds), self.last
            if last and last[0] == wanted:
                # A new read would give the same, so this one can judge whatever was decided since.
                return Snapshot(last[1].scene, state.last_event, last[1].covered)
            # The old graph must not stay in memory beside the new one.
            self.last = last = None
            snapshot = snapshot_of(
                self._workspace, self._workspace.catalog.read(seeds), now, state.last_event
            )
            self.last = wanted, snapshot
            return snapshot
