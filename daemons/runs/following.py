"""One daemon's runs in a long-lived process. Each scans only what has changed since the last."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from daemons.errors import OverMemoryLimit
from daemons.model.fragment import Fragment
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.progress import Progress
from daemons.rules.spec import Daemon, Rule, by_debate
from daemons.runs.memory import Memory
from daemons.runs.plan import Ending, Plan
from daemons.runs.reads import Changes, Read, Reads
from daemons.runs.record import Report, record
from daemons.runs.run import NO_CLAIMS, conclude, plan_run, scan_by
from daemons.runs.scan import ScanResult, scan
from daemons.runs.snapshot import Snapshot, decided, snapshot_of
from daemons.runs.worker import Worker
from daemons.store.revision import Revision, Standing, standing
from daemons.workspace import Workspace

_RESTED = Ending("idle", "nothing has changed since its last full pass")


class _Moment(NamedTuple):
    """At two that are equal, a run would see and do the same."""

    revision: Revision
    decided: object
    day: date

    @classmethod
    def of(cls, at: Standing, now: datetime) -> "_Moment":
        return cls(at.revision, at.head.get("decided"), now.date())


@dataclass
class _Turn:
    """One run, as far as it has got."""

    plan: Plan
    rules: list[Rule]
    recalled: Sequence[Record]
    worker: Worker
    progress: Progress
    snapshot: Snapshot
    """The last one that was scanned."""
    scans: list[ScanResult] = field(default_factory=list)

    def asks(self, rule: Rule) -> bool:
        return self.plan.consults and rule.asks

    @cached_property
    def local(self) -> list[Rule]:
        return by_debate(self.rules, self.plan.consults)

    @property
    def cut_short(self) -> bool:
        return any(not one.complete for one in self.scans)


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

    def rest(self, run: str | None = None) -> Report | None:
        """Gives the run's report, if there is nothing for it to do."""
        if self._settled is None or self._is_full_pass_due():
            return None
        if self._settled != _Moment.of(standing(self._space.database), self._space.clock()):
            return None
        plan = Plan.of(self._daemon, self._space.settings, self._space.clock())
        return record(self._space, plan.named(run), ScanResult(stopped=_RESTED))

    def run(
        self, worker: Worker, progress: Progress, *, by_debate_only: bool = False, run: str | None = None
    ) -> Report:
        """With `by_debate_only`, the rules that need the whole graph, or Claude, wait for another run."""
        start, self._settled = standing(self._space.database), None
        plan = plan_run(self._space, self._daemon).named(run)
        if plan.skip:
            return record(self._space, plan, ScanResult(stopped=plan.skip))
        basis, deadline = (plan.rules, plan.started.date()), time.monotonic() + plan.time_limit
        if self._basis != basis:
            self._memory, self._seen_at = Memory(), {}
        # A scan that ends early, in whatever way, leaves the memory half changed.
        self._basis, rules = None, plan.rules_of(self._daemon)
        nothing = snapshot_of(self._space, ArgumentGraph.of(Fragment()), plan.started, start.last_event)
        turn = _Turn(plan, rules, decided(self._space, rules), worker, progress, nothing)
        try:
            result = self._scan(turn, by_debate_only)
            self._basis = basis if result.complete else None
            plan = plan.model_copy(update={"consults": plan.consults and not by_debate_only})
            snapshot = replace(turn.snapshot, last_event=start.last_event)
            report = conclude(
                self._space, plan, self._daemon, snapshot, result, deadline, worker.stop, progress
            )
        except OverMemoryLimit as error:
            return record(self._space, plan, ScanResult(stopped=Ending.of(error)))
        if report.failed:
            self.forget()
        finished = report.outcome == "idle" or (report.outcome == "done" and not plan.consults)
        if finished and report.seen is not None and {*result.unfinished} <= {*plan.rules_paused}:
            self._settled = _Moment.of(start, plan.started)
        return report

    def _scan(self, turn: _Turn, by_debate_only: bool) -> ScanResult:
        plan, now = turn.plan, turn.plan.started
        changes = self._scan_changes(turn)
        if turn.cut_short:
            return turn.scans[-1]
        revision = changes.revision if changes else standing(self._space.database).revision
        outdated = [
            rule
            for rule in turn.rules
            if rule not in turn.local
            and (turn.asks(rule) or self._seen_at.get(rule.name) != self._sight(rule, revision))
        ]
        retried = [
            rule for rule in turn.rules if self._is_full_pass_due() or self._memory.is_blocked(rule.name)
        ]
        again = [] if by_debate_only else [*outdated, *retried]
        # The rules that go by debate share one record of which they have seen.
        if changes is None or any(rule in turn.local for rule in again):
            again += turn.local
        differences: set[str] = set()
        if again:
            turn.worker.warm_up()
            read = self._reads.whole(turn.progress)
            # A read that went wrong looks like an empty graph, and must close nothing.
            if read.snapshot.is_empty:
                return ScanResult(stopped=NO_CLAIMS)
            if not self._scan_in(turn, again, read).complete:
                return turn.scans[-1]
            same_graph = changes is not None and changes.revision == standing(self._space.database).revision
            differences = self._remember(turn.scans[-1], read, turn.local, same_graph)
            self._full_at = now if all(rule in again for rule in turn.rules) else self._full_at
        result = self._merged(plan, turn.scans, {rule.name for rule in outdated if rule not in again})
        return replace(result, unchecked=[*self._reported(plan, differences), *result.unchecked])

    def _scan_changes(self, turn: _Turn) -> Changes | None:
        """`None` where the rules that go by debate have nothing to go on."""
        newly_decided = self._newly_decided(turn.recalled)
        if not (turn.local and self._memory.debates):
            return None
        changes = self._reads.changes(self._memory.debates, newly_decided, turn.progress)
        if changes is None or not (changes.unchanged or changes.read):
            return None
        if changes.read is None:
            self._memory.saw_part((), None, changes.unchanged)
        elif changes.read.snapshot.is_empty:
            return None
        elif (scanned := self._scan_in(turn, turn.local, changes.read)).complete:
            self._memory.saw_part(scanned.by_rule, changes.read.reading, changes.unchanged)
        return changes

    def _scan_in(self, turn: _Turn, rules: Sequence[Rule], read: Read) -> ScanResult:
        only = turn.plan.model_copy(
            update={"rules": tuple(rule.name for rule in turn.rules if rule in rules)}
        )
        turn.snapshot = read.snapshot
        turn.scans.append(
            scan_by(self._space, only, self._daemon, read.snapshot, turn.recalled, turn.worker, turn.progress)
        )
        return turn.scans[-1]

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
            waiting=waiting,
            remembered=merged.findings.keys() - (scans[-1].findings.keys() if scans else set()),
            wrote=sum((one.wrote for one in scans), merged.wrote),
        )

    def _reported(self, plan: Plan, differences: set[str]) -> list[str]:
        if not differences:
            return []
        said = (
            f"a full pass differed from the runs after edits, in {', '.join(sorted(differences)[:5])}. "
            "The full pass stands. This is a bug in graph-daemons, or in the scope that a plug-in declares"
        )
        payload = {"run": plan.run, "count": len(differences)}
        self._space.gate.write(plan.actor, lambda tx: tx.log("run.differed", plan.daemon, payload, said))
        return [said]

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
