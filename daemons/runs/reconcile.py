"""Raises, reopens and closes a daemon's findings, to bring them in line with what its run has seen."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from daemons.errors import Blocked, Refused
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import Operation, updates
from daemons.model.finding import Finding, Status
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.review import daemon_state, lookup
from daemons.review.backlog import Backlog
from daemons.review.handing_over import handed_over
from daemons.review.life import Transition, closings, transition
from daemons.review.raising import open_findings
from daemons.runs.plan import Ending, Paused, Plan
from daemons.runs.scan import ScanResult
from daemons.runs.snapshot import Snapshot
from daemons.settings.running import Brakes
from daemons.workspace import Workspace

# Urgent findings have no cap, so they are written in parts that each stay a short transaction.
_URGENT_PER_WRITE = 500
_MADE_ROOM = "its debate had more than its share of the queue; it comes back when there is room"


def reconcile(workspace: Workspace, plan: Plan, snapshot: Snapshot, result: ScanResult) -> ScanResult:
    brakes, held_already = workspace.settings.brakes, result.held_back
    queued = queued_elsewhere(workspace, plan, result)

    def write(tx: Transaction) -> tuple[Counter[str], list[str]]:
        require_active(tx, plan)
        daemon_state.update(tx, plan.daemon, {})
        closed, awaited = _close_what_is_gone(tx, plan, snapshot.last_event, result, brakes)
        counts = _open_what_is_new(
            tx, plan, snapshot.scene.graph, result, brakes, [*closed, *awaited], queued
        )
        counts.update(closing.status.value for closing in closed.values())
        _mark_opinions(tx, plan, result)
        return counts, tx.barred

    while True:
        try:
            counts, barred = workspace.gate.write(plan.actor, write)
        except Refused as error:
            return replace(result, stopped=Ending.of(error))
        if barred:
            said = f"proposals that your shapes refuse: {len(barred):,}, such as {barred[0]}"
            result = replace(result, unchecked=list(dict.fromkeys([*result.unchecked, said])))
        held_back, left = counts.pop("held_back"), counts.pop("left")
        result = replace(result, wrote=result.wrote + counts, held_back=held_already + held_back)
        if not left or not +counts:
            return result


def require_active(tx: Transaction, plan: Plan) -> None:
    if daemon_state.is_stopped(daemon_state.state_of(tx.reader, plan.daemon), urgent=bool(plan.pause)):
        raise Paused


def queued_elsewhere(workspace: Workspace, plan: Plan, result: ScanResult) -> dict[str, Finding]:
    """The open findings with their debates, which share the backlog. A full pass has seen them itself."""
    if not result.findings or (plan.purpose == "full" and result.covered is None):
        return {}
    records = workspace.database.read(lambda r: lookup.with_status(r, Status.OPEN, daemon=plan.daemon))
    queued = {}
    with suppress(Blocked), workspace.catalog.current() as tables:
        for record in records:
            for debate in tables.of_claims(record.props["about"][:1]).values():
                queued[record.id] = replace(record.finding, debate=debate.id, debate_size=debate.size)
    return queued


def _close_what_is_gone(
    tx: Transaction, plan: Plan, read_after: int, result: ScanResult, brakes: Brakes
) -> tuple[dict[str, Transition], Collection[str]]:
    """Also gives the findings that were left to an application, which do not open again meanwhile."""
    standing = lookup.with_status(
        tx.reader, Status.OPEN, Status.CONFIRMED, Status.ACCEPTED, daemon=plan.daemon
    )
    at_fault = {(f.rule, claim) for f in result.findings.values() for claim in f.seen.about}
    closed = closings(
        tx.reader,
        tx.now,
        doubted=[record for record in standing if _is_missing(record, read_after, result)],
        # A paused daemon's findings stay in the queue.
        ageing=() if plan.pause else standing,
        expire_days=brakes.expire_days,
        refine=partial(_why_missing, plan, result, at_fault),
    )
    awaited = handed_over(tx.reader, standing)
    closed |= {id_: closing for id_, closing in awaited.items() if closing}
    transition(tx, closed.values())
    return closed, awaited


def _open_what_is_new(
    tx: Transaction,
    plan: Plan,
    seen_in: ArgumentGraph,
    result: ScanResult,
    brakes: Brakes,
    closed: Collection[str],
    queued: dict[str, Finding],
) -> Counter[str]:
    """Counts what was `raised`, `reopened`, `held_back`, and urgent but `left` for another call.

    What this run has just `closed` stays so.
    """
    backlog = Backlog.of(tx.reader, plan.daemon, tx.at)
    barred = {*closed, *result.withheld}
    due = [f for id_, f in result.findings.items() if backlog.is_due(f) and id_ not in barred]
    urgent = [finding for finding in due if finding.rule in plan.urgent]
    ordinary = [finding for finding in due if finding.rule not in plan.urgent]
    let_in, leaving = backlog.shared(ordinary, {**queued, **result.findings}, brakes)
    transition(tx, [Transition(record, Status.WITHDRAWN, _MADE_ROOM) for record in leaving])
    counts = Counter(
        held_back=len(ordinary) - len(let_in) + len(leaving),
        withdrawn=len(leaving),
        left=max(len(urgent) - _URGENT_PER_WRITE, 0),
    )
    for is_urgent, findings in ((True, urgent[:_URGENT_PER_WRITE]), (False, let_in)):
        counts.update(
            open_findings(
                tx, findings, backlog, seen_in, urgent=is_urgent, version=plan.version, asked_by=plan.asked_by
            )
        )
    return counts


def _mark_opinions(tx: Transaction, plan: Plan, result: ScanResult) -> None:
    """Has each open finding say where its second opinion stands."""
    change: list[Operation] = []
    for record in lookup.with_status(tx.reader, Status.OPEN, daemon=plan.daemon) if result.marks else ():
        if marked := updates(record.ref, record.props, mark := result.marks.get(record.id, {})):
            change += marked
            tx.log("finding.marked", record.id, {"rule": record.props["rule"]} | mark)
    tx.apply(change, Tier.OBSERVE)


def _why_missing(
    plan: Plan, result: ScanResult, at_fault: set[tuple[str, str]], record: Record, moved: Transition | None
) -> Transition | None:
    """What becomes of a finding that the run did not see. `moved` is what the graph alone would say."""
    finding, is_open = record.finding, record.status == Status.OPEN
    if record.id in result.vetoed:
        # Claude may take back what nobody has decided, but not overrule a person.
        return Transition(record, Status.WITHDRAWN, result.vetoed[record.id]) if is_open else None
    if plan.is_off(finding.rule) and not is_open and not moved:
        # Switching a rule off mends nothing, so what a person decided stands.
        return None
    if record.status == Status.ACCEPTED:
        return Transition(record, Status.RESOLVED, "the fault is gone, or is now another finding's")
    if finding.tier == "flag" and any((finding.rule, claim) in at_fault for claim in finding.seen.about):
        return Transition(record, Status.INVALIDATED, "the fault has changed, and is now another finding's")
    return moved or Transition(record, Status.WITHDRAWN, "its rule or settings no longer raise it")


def _is_missing(record: Record, read_after: int, result: ScanResult) -> bool:
    applied = record.status == Status.ACCEPTED and record.props["tier"] != "flag"
    # What changed after the graph was read cannot be judged by that read.
    newer = record.props.get("status_event", 0) > read_after
    return record.id not in result.findings and result.covers(record) and not applied and not newer
