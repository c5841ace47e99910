"""One run of one daemon: look in a child process, write through the gate, and say what came of it."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from daemons.errors import Refused, Stale
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.instruments.registry import active_rules
from daemons.instruments.scan import Result
from daemons.instruments.spec import Commit, Daemon, Rule
from daemons.model.change import touched
from daemons.model.codec import digest
from daemons.progress import Progress, unwatched
from daemons.review import daemon_state
from daemons.review.reconcile import Sighting, close_what_is_gone, mark_opinions, open_what_is_new
from daemons.service import reports
from daemons.service.asking.asker import Asker
from daemons.service.asking.consultation import Consultation
from daemons.service.imports.origins import unfinished_imports
from daemons.service.reports import Report
from daemons.service.scenes import Snapshot, stored_embeddings, stored_links, take_snapshot
from daemons.service.worker import Crashed, Job, OutOfTime, Saved, Worker
from daemons.service.workspace import Workspace


class _Paused(Stale):
    """The daemon was paused while it was looking."""


def run_pass(
    workspace: Workspace, daemons: Sequence[Daemon], progress: Progress = unwatched
) -> Iterator[Report]:
    """Each daemon in turn, on one read of the graph."""
    snapshot = cache(partial(take_snapshot, workspace))
    with Worker() as worker:
        worker.warm_up()
        for daemon in daemons:
            yield Run(workspace, daemon, worker, progress).on(snapshot)


class Run:
    def __init__(
        self, workspace: Workspace, daemon: Daemon, worker: Worker, progress: Progress = unwatched
    ) -> None:
        self._workspace, self._daemon, self._worker, self._progress = workspace, daemon, worker, progress
        self._report = Report(daemon.name, workspace.clock())
        self._write = partial(workspace.gate.write, self._report.actor)
        self._brakes = workspace.settings.brakes
        self._saved = False

    def on(self, snapshot: Callable[[], Snapshot]) -> Report:
        """`DatabaseDown` passes through, and leaves no mark against the daemon."""
        report = self._report
        try:
            report.outcome, report.reason = self._attempt(snapshot)
        except Crashed as error:
            report.outcome, report.reason = "failed", str(error)
        except _Paused:
            report.outcome, report.reason = "paused", "it was paused while it ran"
        except Refused as error:
            report.outcome, report.reason = "refused", f"the gate refused its write: {error}"
        report.paused = self._write(lambda tx: reports.record(tx, report, self._brakes))
        return report

    def rest(self) -> Report:
        """A heartbeat in the place of a pass."""
        self._report.reason = "nothing has changed since its last full pass"
        self._write(lambda tx: reports.record(tx, self._report, self._brakes))
        return self._report

    def _attempt(self, snapshot: Callable[[], Snapshot]) -> tuple[str, str]:
        read, name = self._workspace.database.read, self._daemon.name
        state = read(lambda reader: daemon_state.state_of(reader, name))
        if state["state"] == daemon_state.PAUSED:
            return "paused", state.get("paused_reason") or "a person paused it"
        if read(unfinished_imports):
            return "idle", "an import is unfinished; `daemons status` says how to complete it"
        seen = snapshot()
        if not len(seen.scene.graph.claims) and not len(seen.scene.graph.judgments):
            return "idle", "the graph has no claims"
        settings = self._workspace.settings.without(name, state.get("rules_off", ()))
        rules = active_rules(self._daemon, settings)
        stored = stored_embeddings(self._workspace, rules), stored_links(self._workspace, rules)
        deadline = time.monotonic() + settings.schedule(name).time_limit
        results, complete = self._scan(Job(name, rules, settings, *stored), seen)
        limit = f"its time limit of {settings.schedule(name).time_limit:g} s"
        if not complete and not self._saved:
            return "failed", f"it was stopped at {limit}"
        unfinished = {result.rule for result in results if result.blocked}
        sighting = self._sighting(
            results, seen, unfinished if complete else {r.name for r in self._daemon.rules}
        )
        if settings.llm.enabled and any(rule.asks for rule in self._daemon.rules):
            asker = Asker(self._workspace, self._report.actor, seen.line, deadline, self._worker.stop)
            sighting = self._second_opinion(asker, rules, sighting)
        self._weigh(sighting)
        if not complete:
            return "partial", f"it reached {limit}, and will go on where it stopped"
        return _conclusion(self._report) if rules else ("idle", "all its rules are switched off")

    def _scan(self, job: Job, snapshot: Snapshot) -> tuple[list[Result], bool]:
        results: list[Result] = []
        try:
            for item in self._worker.scan(job, snapshot.scene):
                if isinstance(item, Result):
                    if item.failed:
                        raise Crashed(f"{item.rule}: {item.blocked}")
                    results.append(item)
                elif isinstance(item, Saved):
                    self._saved = True
                    self._progress(*item)
                elif count := self._write(partial(self._commit, item)):
                    self._saved = True
                    self._report.wrote["committed"] += count
        except OutOfTime:
            return results, False
        return results, True

    def _commit(self, commit: Commit, tx: Transaction) -> int:
        self._require_active(tx)
        change = tx.outstanding(commit.change, Tier.COMMIT)
        if change:
            tx.apply(change, Tier.COMMIT)
            nodes, edges = touched(change)
            items = digest("\n".join(sorted(map(str, [*nodes, *edges]))))
            payload = {"run": self._report.run, "operations": len(change), "digest": items}
            tx.log("run.committed", self._daemon.name, payload)
        return len(change)

    def _sighting(self, results: list[Result], snapshot: Snapshot, unfinished: set[str]) -> Sighting:
        daemon, report = self._daemon, self._report
        report.unchecked = [f"{result.rule}: {line}" for result in results for line in result.unchecked]
        report.blocked = [f"{result.rule}: {result.blocked}" for result in results if result.blocked]
        findings = {id_: finding for result in results for id_, finding in result.findings.items()}
        urgent = {rule.name for rule in daemon.rules if rule.urgent}
        graph = snapshot.scene.graph
        return Sighting(daemon.name, daemon.version, graph, snapshot.read_at, findings, urgent, unfinished)

    def _second_opinion(self, asker: Asker, rules: Sequence[Rule], sighting: Sighting) -> Sighting:
        opinions, report = Consultation(asker, rules, sighting, self._progress).opinions(), self._report
        report.wrote["put to Claude"], report.held_back = opinions.asked, opinions.held_back
        report.blocked += opinions.blocked
        report.unchecked += opinions.unchecked
        return replace(sighting, findings=opinions.findings, vetoed=opinions.vetoed, marks=opinions.marks)

    def _weigh(self, sighting: Sighting) -> None:
        report, held_already = self._report, self._report.held_back
        while True:
            counts = self._write(partial(self._reconcile, sighting))
            report.held_back, left = held_already + counts.pop("held_back", 0), counts.pop("left", 0)
            report.wrote.update(counts)
            if not left or not +counts:
                break
        report.seen = len(sighting.findings)

    def _reconcile(self, sighting: Sighting, tx: Transaction) -> Counter[str]:
        self._require_active(tx)
        daemon_state.update(tx, sighting.daemon, {})
        closed = close_what_is_gone(tx, sighting, self._brakes)
        counts = open_what_is_new(tx, sighting, self._brakes, {passage.record.id for passage in closed})
        counts.update(passage.status.value for passage in closed)
        mark_opinions(tx, sighting)
        if tx.barred:
            said = f"proposals that your shapes refuse: {len(tx.barred):,}, such as {tx.barred[0]}"
            self._report.unchecked = list(dict.fromkeys([*self._report.unchecked, said]))
        return counts

    def _require_active(self, tx: Transaction) -> None:
        if daemon_state.state_of(tx.reader, self._daemon.name)["state"] == daemon_state.PAUSED:
            raise _Paused


def _conclusion(report: Report) -> tuple[str, str]:
    said = [f"{count:,} {what}" for what, count in (+report.wrote).items()]
    if report.held_back:
        said.append(f"{report.held_back:,} held back, as the backlog is full")
    if report.blocked:
        return "blocked", "; ".join([*said, *report.blocked])
    if +report.wrote:
        return "done", ", ".join(said)
    if report.seen:
        return "idle", "; ".join(["nothing new: what it sees is already raised or decided", *said])
    return "idle", "it found nothing in what it could check" if report.unchecked else "it found nothing to do"
