"""What a worker does for a workflow. The run itself is the one that the local scheduler makes."""

import logging
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.model.fragment import Props, Ref
from daemons.model.vocabulary import CLAIM
from daemons.progress import Progress
from daemons.review import daemon_state
from daemons.review.catalog.tables import Debate
from daemons.rules.spec import Daemon
from daemons.runs.plan import Ending
from daemons.runs.record import record
from daemons.runs.run import plan_run, scan_in_worker
from daemons.runs.scan import ScanResult
from daemons.runs.snapshot import snapshot_of
from daemons.runs.tracker import Tracker
from daemons.runs.worker import Worker
from daemons.service.scheduling import lease
from daemons.service.scheduling.leader import log_report, logged_progress
from daemons.service.scheduling.triggers import follows_edits, next_due
from daemons.service.scheduling.workers import Workers
from daemons.service.temporal import sharing
from daemons.service.temporal.workflows import Done, Step
from daemons.workspace import Workspace

_log = logging.getLogger(__name__)
_MOST_PARTS = 500
"""Each is an activity, and a workflow's history is bounded."""


class Steps:
    def __init__(self, workspace: Workspace, stop: threading.Event) -> None:
        self._space, self.fenced = workspace, replace(workspace)
        self.fenced.gate.fence = self._fence
        self._tracker, self._workers = Tracker(self.fenced), Workers(stop)
        self._daemons = {daemon.name: daemon for daemon in workspace.daemons}
        self._locks = {name: threading.Lock() for name in self._daemons}
        self._tokens: dict[str, str] = {}
        """By daemon: the run and attempt that this worker last took over."""

    def plan(self, step: Step, _cancelled: threading.Event) -> int:
        """Into how many parts the models' work is split: 0 where that would gain nothing."""
        daemon, space = self._daemons[step.order.daemon], self._space
        working = [worker for worker in space.database.read(lease.workers) if not worker["refused"]]
        if len(working) < 2 or not self._is_worth_preparing(daemon) or self._is_after_edit(daemon):
            return 0
        due = sharing.unprepared(space, daemon.name, self._debates())
        claims = sum(debate.size for debate in due)
        parts = min(math.ceil(claims / space.settings.temporal.claims_per_part), len(due), _MOST_PARTS)
        return parts if parts > 1 else 0

    def prepare(self, step: Step, cancelled: threading.Event) -> int:
        """Runs the rules on a part's debates, for what their models compute. Gives the number of claims."""
        daemon, space = self._daemons[step.order.daemon], self._space
        prefix = f"{daemon.name}, part {step.part + 1} of {step.parts}: "
        # They come largest first, so dealing them out in turn gives parts of about equal size.
        debates = sharing.unprepared(space, daemon.name, self._debates())[step.part :: step.parts]
        with space.catalog.current() as tables:
            claims = tables.claims_in(debate.id for debate in debates)
            piece = space.catalog.around(tables, (Ref(CLAIM, id_) for id_ in claims), 4 * len(claims))
        _log.info("%s%s claims", prefix, f"{len(claims):,}")
        plan, progress = plan_run(space, daemon, "prepare").with_run_id(step.run), logged_progress(prefix)
        if claims and not plan.skip:
            with self._worker(daemon, plan.actor, cancelled, progress) as worker:
                scan_in_worker(
                    space, plan, daemon, snapshot_of(space, piece, plan.started, 0), worker, progress
                )
        return len(claims)

    def run(self, step: Step, cancelled: threading.Event, attempt: int) -> Done:
        daemon, actor = self._daemons[step.order.daemon], Machine(step.order.daemon, step.run)
        progress = logged_progress(f"{daemon.name}: ")
        with self._locks[daemon.name]:
            state = self.state(daemon.name)
            if state.get("last_run") == step.run:
                # Only its answer was lost.
                return Done(state["last_outcome"], None, {}, state["state"] == daemon_state.PAUSED)
            self._space.gate.write(actor, partial(_take_over, step, attempt, cancelled))
            self._tokens[daemon.name] = f"{step.run}/{attempt}"
            worker, after_edit = self._worker(daemon, actor, cancelled, progress), self._is_after_edit(daemon)
            report = self._tracker.run(daemon, worker, progress, after_edit=after_edit, run_id=step.run)
            log_report(report)
        if report.is_full and report.outcome in ("done", "idle") and self._is_worth_preparing(daemon):
            sharing.mark_prepared(self._space, actor, self._debates())
        return Done(
            report.outcome, report.seen, dict(report.wrote), report.paused or report.outcome == "paused"
        )

    def give_up(self, step: Step) -> Done:
        """Records a run whose every attempt was lost, so that it counts toward the failure brake."""
        plan = plan_run(self._space, self._daemons[step.order.daemon]).with_run_id(step.run)
        ending = Ending("failed", "no worker finished it; their output and Temporal's history say why")
        report = record(self._space, plan, ScanResult(stopped=ending))
        log_report(report)
        return Done(report.outcome, None, {}, report.paused)

    def tidy(self, *, closing: bool = False) -> None:
        self._workers.end_idle(every=closing)
        self._tracker.free_unused_graphs()

    def _fence(self, tx: Transaction) -> None:
        """An attempt that Temporal has given up on may still be alive, and must write no more."""
        name = tx.provenance["daemon"]
        if daemon_state.state_of(tx.reader, name).get("token") != self._tokens.get(name, ""):
            raise lease.LeaseLost(f"a later attempt has taken over this run of {name}")
        lease.require_one_engine(tx, lease.TEMPORAL)

    @contextmanager
    def _worker(
        self, daemon: Daemon, actor: Machine, cancelled: threading.Event, progress: Progress
    ) -> Iterator[Worker]:
        keep_warm = self._space.settings.schedule(daemon.name).keep_warm
        # Temporal has already chosen how many run at once.
        with self._workers.borrow(daemon.name, keep_warm, progress, quick=True) as worker:
            worker.stop, worker.share = cancelled, partial(sharing.share, self._space, actor)
            worker.start()
            sharing.take_shared(self._space)
            yield worker

    def _is_worth_preparing(self, daemon: Daemon) -> bool:
        plan = plan_run(self._space, daemon, "prepare")
        return bool(plan.rules) and not plan.skip

    def _debates(self) -> list[Debate]:
        with self._space.catalog.current() as tables:
            return tables.largest(0, -1)

    def state(self, daemon: str) -> Props:
        return self._space.database.read(partial(daemon_state.state_of, daemon=daemon))

    def _is_after_edit(self, daemon: Daemon) -> bool:
        """A Schedule does not say what set it off. A run soon after one of every rule follows an edit."""
        schedule, state = self._space.settings.schedule(daemon.name), self.state(daemon.name)
        if schedule.on_change or not follows_edits(daemon, schedule) or "last_whole_at" not in state:
            return False
        whole = datetime.fromisoformat(state["last_whole_at"])
        age, interval = self._space.clock() - whole, next_due(daemon.name, schedule, whole) - whole
        asked = state.get("asked_at", "") > state["last_whole_at"]
        return not asked and timedelta(0) <= age < interval / 2


def _take_over(step: Step, attempt: int, cancelled: threading.Event, tx: Transaction) -> None:
    """An attempt that comes late must not shut out the one that replaced it."""
    run, _, latest = daemon_state.state_of(tx.reader, step.order.daemon).get("token", "").rpartition("/")
    if cancelled.is_set() or (run == step.run and int(latest) > attempt):
        raise lease.LeaseLost(f"a later attempt has taken over this run of {step.order.daemon}")
    daemon_state.update(tx, step.order.daemon, {"token": f"{step.run}/{attempt}"})
