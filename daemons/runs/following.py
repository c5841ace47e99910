"""One daemon's runs in a long-lived process. Each scans only what has changed since the last."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from daemons.errors import OverMemoryLimit
from daemons.model.events import timestamp
from daemons.model.fragment import Fragment
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.progress import Progress
from daemons.rules.spec import Daemon, Rule
from daemons.runs.memory import Memory
from daemons.runs.plan import Ending, Plan
from daemons.runs.reads import Read, Reads
from daemons.runs.record import Report, record
from daemons.runs.run import NO_CLAIMS, conclude, plan_run, scan_by
from daemons.runs.scan import ScanResult, scan
from daemons.runs.snapshot import Snapshot, decided, snapshot_of
from daemons.runs.worker import Worker
from daemons.store.revision import Revision, standing
from daemons.workspace import Workspace

_RESTED = Ending("idle", "nothing has changed since its last full pass")


class _Moment(NamedTuple):
    """At two that are equal, a run would see and do the same."""

    revision: Revision
    decided: object
    day: date


class Follower:
    def __init__(self, workspace: Workspace, daemon: Daemon, reads: Reads) -> None:
        self._space, self._daemon, self._reads = workspace, daemon, reads
        self._memory = Memory()
        self._basis: object = None
        """What all that is remembered rests on, besides the graph."""
        self._recalled: dict[str, tuple[str, Sequence[str]]] = {}
        self._seen_at: dict[str, object] = {}
        """For each rule whose scope is the graph."""
        self._full_at: datetime | None = None
        self._settled: _Moment | None = None

    def forget(self) -> None:
        """The next run is a full pass."""
        self._basis = self._settled = None

    def rest(self) -> Report | None:
        """Gives the run's report, if there is nothing for it to do."""
        if self._settled is None or self._is_full_pass_due() or self._settled != self._moment():
            return None
        plan = Plan.of(self._daemon, self._space.settings, self._space.clock())
        return record(self._space, plan, ScanResult(stopped=_RESTED))

    def run(self, worker: Worker, progress: Progress, *, by_debate_only: bool = False) -> Report:
        """With `by_debate_only`, the rules that need the whole graph, or Claude, wait for another run."""
        moment, self._settled = self._moment(), None
        plan = plan_run(self._space, self._daemon)
        if plan.skip:
            return record(self._space, plan, ScanResult(stopped=plan.skip))
        basis, deadline = self._basis, time.monotonic() + plan.time_limit
        # A scan that ends early, in whatever way, leaves the memory half changed.
        self._basis = None
        try:
            snapshot, result = self._scan(plan, basis, worker, progress, by_debate_only)
            plan = plan.model_copy(update={"consults": plan.consults and not by_debate_only})
            report = conclude(
                self._space, plan, self._daemon, snapshot, result, deadline, worker.stop, progress
            )
        except OverMemoryLimit as error:
            return record(self._space, plan, ScanResult(stopped=Ending.of(error)))
        if report.failed:
            self.forget()
        finished = report.outcome == "idle" or (report.outcome == "done" and not plan.consults)
        if finished and report.seen is not None and {*result.unfinished} <= {*plan.rules_paused}:
            self._settled = moment
        return report

    def _scan(
        self, plan: Plan, basis: object, worker: Worker, progress: Progress, by_debate_only: bool
    ) -> tuple[Snapshot, ScanResult]:
        now, rules = self._space.clock(), plan.rules_of(self._daemon)
        # Claude's briefs are made from the graph that was scanned.
        local = [rule for rule in rules if rule.scope == "debate" and not (plan.consults and rule.asks)]
        wide = [rule for rule in rules if rule not in local]
        recalled, scans = decided(self._space, rules), list[ScanResult]()
        snapshot = snapshot_of(self._space, ArgumentGraph.of(Fragment()), now)
        if basis != (plan.rules, now.date()):
            self._memory, self._seen_at = Memory(), {}

        def scanned(chosen: Sequence[Rule], read: Read) -> ScanResult:
            only = plan.model_copy(update={"rules": tuple(rule.name for rule in rules if rule in chosen)})
            scans.append(scan_by(self._space, only, self._daemon, read.snapshot, recalled, worker, progress))
            return scans[-1]

        newly_decided, changes = self._newly_decided(recalled), None
        if local and self._memory.debates:
            changes = self._reads.changes(self._memory.debates, newly_decided, progress)
        if changes:
            snapshot = changes.read.snapshot if changes.read else snapshot
            if changes.read and not scanned(local, changes.read).complete:
                return snapshot, scans[-1]
            results = scans[-1].by_rule if scans else ()
            self._memory.saw_part(results, changes.read and changes.read.reading, changes.unchanged)

        full = not by_debate_only and self._is_full_pass_due()
        revision = changes.revision if changes else standing(self._space.database).revision
        again = (
            [] if by_debate_only else [rule for rule in rules if full or self._memory.is_blocked(rule.name)]
        )
        outdated = [rule for rule in wide if self._seen_at.get(rule.name) != self._sight(rule, revision)]
        again += (
            []
            if by_debate_only
            else [rule for rule in wide if rule in outdated or (plan.consults and rule.asks)]
        )
        again += local if not changes or not self._memory.debates else []
        differences: set[str] = set()
        if again:
            worker.warm_up()
            read = self._reads.whole()
            # A read that went wrong looks like an empty graph, and must close nothing.
            if (snapshot := read.snapshot).is_empty:
                return snapshot, ScanResult(stopped=NO_CLAIMS)
            # These rules share one record of which debates they have seen.
            again += local if any(rule in local for rule in again) else []
            if not scanned(again, read).complete:
                return snapshot, scans[-1]
            comparable = changes is not None and read.revision == changes.revision
            differences = self._remember(scans[-1], read, local, comparable)
            self._full_at = now if all(rule in again for rule in rules) else self._full_at
        self._basis = plan.rules, now.date()
        waiting = {
            rule.name
            for rule in wide
            if rule not in again and (rule in outdated or (plan.consults and rule.asks))
        }
        result = self._merged(plan, scans, waiting)
        if differences:
            result = replace(result, unchecked=[self._report(plan, differences), *result.unchecked])
        return replace(snapshot, read_at=min(snapshot.read_at, timestamp(now))), result

    def _remember(self, scanned: ScanResult, read: Read, local: list[Rule], comparable: bool) -> set[str]:
        rules, differences = {rule.name: rule for rule in self._daemon.rules}, set()
        for result in scanned.by_rule:
            if (rule := rules[result.rule]) in local:
                differences |= self._memory.differences(result) if comparable else set()
                self._memory.saw_all(result, read.reading)
                self._memory.debates = set(read.reading.prints)
            else:
                self._memory.saw_all(result)
                self._seen_at[rule.name] = self._sight(rule, read.revision)
        return differences

    def _merged(self, plan: Plan, scans: list[ScanResult], waiting: set[str]) -> ScanResult:
        """What a full pass would give. A rule that is `waiting` to look again closes nothing."""
        results = [result for name in plan.rules if (result := self._memory.result(name))]
        asking = {rule.name for rule in self._daemon.rules if rule.asks and plan.consults}
        shown = [replace(one, findings={}) if one.rule in waiting & asking else one for one in results]
        merged = scan(plan, self._daemon, shown)
        return replace(
            merged,
            unfinished={*merged.unfinished, *waiting},
            remembered=merged.findings.keys() - (scans[-1].findings.keys() if scans else set()),
            wrote=sum((one.wrote for one in scans), merged.wrote),
        )

    def _report(self, plan: Plan, differences: set[str]) -> str:
        said = (
            f"a full pass differed from the runs after edits, in {', '.join(sorted(differences)[:5])}. "
            "The full pass stands. This is a bug in graph-daemons, or in the scope that a plug-in declares"
        )
        payload = {"run": plan.run, "count": len(differences)}
        self._space.gate.write(plan.actor, lambda tx: tx.log("run.differed", plan.daemon, payload, said))
        return said

    def _newly_decided(self, recalled: Sequence[Record]) -> set[str]:
        """The claims of the stored findings that the rules would now recall otherwise."""
        before, now = self._recalled, {one.id: (one.status, one.props["about"]) for one in recalled}
        self._recalled = now
        changed = (id_ for id_ in before.keys() | now.keys() if before.get(id_) != now.get(id_))
        return {claim for id_ in changed for claim in (now.get(id_) or before[id_])[1]}

    def _sight(self, rule: Rule, revision: Revision) -> object:
        return revision, self._recalled if rule.recalls else None

    def _is_full_pass_due(self) -> bool:
        most = timedelta(seconds=self._space.settings.schedule(self._daemon.name).full_pass_every)
        return self._full_at is None or not timedelta(0) <= self._space.clock() - self._full_at < most

    def _moment(self) -> _Moment:
        now = standing(self._space.database)
        return _Moment(now.revision, now.head.get("decided"), self._space.clock().date())
