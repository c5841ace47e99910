"""The driver: the steps of a run in their order, whoever starts it."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial

from daemons.errors import OverMemoryLimit
from daemons.files.importing.origins import unfinished_imports
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.llm.asker import Asker
from daemons.model.change import touched
from daemons.model.codec import digest
from daemons.model.prompt import Question
from daemons.progress import Progress, unwatched
from daemons.review import daemon_state
from daemons.rules.spec import Commit, Daemon
from daemons.runs.consult import consult
from daemons.runs.plan import Ending, Plan, Purpose
from daemons.runs.reading import read_debates, withhold
from daemons.runs.reconcile import reconcile, require_active
from daemons.runs.record import Report, record
from daemons.runs.scan import ScanResult, scan
from daemons.runs.snapshot import Snapshot, decided, stored_embeddings, stored_links, take_snapshot
from daemons.runs.worker import Job, Worker
from daemons.store.words import Words
from daemons.workspace import Workspace


def plan_run(workspace: Workspace, daemon: Daemon, purpose: Purpose = "full") -> Plan:
    now = workspace.clock()
    state = workspace.database.read(lambda reader: daemon_state.state_of(reader, daemon.name))
    plan = Plan.of(daemon, workspace.settings, now, purpose, state)
    if workspace.database.read(unfinished_imports):
        return plan.skip_as_idle("an import is unfinished; `daemons status` says how to complete it")
    return plan


def run(
    workspace: Workspace,
    plan: Plan,
    daemon: Daemon,
    read: Callable[[], Snapshot],
    worker: Worker,
    progress: Progress = unwatched,
) -> Report:
    """`read` gives the whole graph or some debates. `DatabaseDown` passes through, and is no failure."""
    if plan.skip:
        return record(workspace, plan, ScanResult(stopped=plan.skip))
    try:
        worker.start()
        snapshot = read()
        # A read that went wrong looks like an empty graph, and must close nothing.
        if snapshot.is_empty:
            return record(workspace, plan, ScanResult(stopped=Ending("idle", "the graph has no claims")))
        deadline = math.inf if plan.asked_by else time.monotonic() + plan.time_limit
        asker = Asker(workspace, plan.actor, snapshot.breaker, deadline, worker.stop)
        scan_once = partial(scan_in_worker, workspace, plan, daemon, snapshot, worker, progress)
        result = read_debates(asker, scan_once, progress) if plan.reads else scan_once()
        if plan.reads and not result.stopped:
            result = withhold(workspace, plan, snapshot.scene.graph, result)
        if plan.consults and not result.stopped:
            result = consult(asker, plan, daemon, snapshot, result, progress)
        if not result.stopped:
            result = reconcile(workspace, plan, snapshot, result)
    except OverMemoryLimit as error:
        result = ScanResult(stopped=Ending.of(error))
    return record(workspace, plan, result)


def run_pass(
    workspace: Workspace, daemons: Sequence[Daemon], progress: Progress = unwatched
) -> Iterator[Report]:
    """Runs each daemon in turn, on one read of the graph."""
    read = cache(partial(take_snapshot, workspace))
    with Worker() as worker:
        for daemon in daemons:
            yield run(workspace, plan_run(workspace, daemon), daemon, read, worker, progress)


def scan_in_worker(
    workspace: Workspace,
    plan: Plan,
    daemon: Daemon,
    snapshot: Snapshot,
    worker: Worker,
    progress: Progress,
    questions: Sequence[Question] = (),
) -> ScanResult:
    rules, settings = plan.rules_of(daemon), workspace.settings.without(plan.daemon, plan.rules_off)
    # A scan that only prepares the models' results leaves the commits to the run itself.
    commit = None if plan.purpose == "prepare" else partial(_commit, workspace, plan)
    if commit and settings.mapping and any(rule.commits for rule in rules):
        Words(workspace.database, english=settings.languages == ("en",)).make_indexes()
    # A scan of some debates follows a full pass, which has brought the local cache up to date.
    wants_embeddings = commit and (snapshot.covered is None or any(rule.commits for rule in rules))
    embeddings = stored_embeddings(workspace, rules) if wants_embeddings else frozenset()
    links, recalled = stored_links(workspace, rules), decided(workspace, rules)
    job = Job(plan.daemon, rules, settings, embeddings, links, recalled, questions, snapshot.covered)
    with closing(worker.scan(job, snapshot.scene)) as items:
        return scan(plan, daemon, items, snapshot.covered, commit, progress)


def _commit(workspace: Workspace, plan: Plan, commit: Commit) -> int:
    def write(tx: Transaction) -> int:
        require_active(tx, plan)
        if change := tx.outstanding(commit.change, Tier.COMMIT):
            tx.apply(change, Tier.COMMIT)
            nodes, edges = touched(change)
            items = digest("\n".join(sorted(map(str, [*nodes, *edges]))))
            payload = {"run": plan.run, "operations": len(change), "digest": items}
            tx.log("run.committed", plan.daemon, payload)
        return len(change)

    return workspace.gate.write(plan.actor, write)
