"""Brings a daemon's stored findings in line with what its run has seen."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from daemons.gate.findings import live_graph, raise_findings, still_true
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import Operation, updates
from daemons.model.events import timestamp
from daemons.model.finding import Finding, Status
from daemons.model.fragment import Props, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.review import lookup
from daemons.review.backlog import Backlog
from daemons.review.life import Passage, moved_on, transition
from daemons.settings.running import Brakes

# Urgent findings have no cap, so they are written in parts that each stay a short transaction.
_URGENT_PER_WRITE = 500
_CLOCKS_DIFFER = timedelta(minutes=10)


@dataclass(frozen=True)
class Sighting:
    """What one run of one daemon saw."""

    daemon: str
    version: str
    graph: ArgumentGraph
    read_at: str
    findings: Mapping[str, Finding]
    urgent: Collection[str]
    """The rules whose findings neither wait nor expire."""
    unfinished: Collection[str]
    """The rules that did not look everywhere. What they did not see may still be there."""
    vetoed: Mapping[str, str] = field(default_factory=dict)
    """What was seen, and left out of `findings` on Claude's word, with the reason."""
    marks: Mapping[str, Props] = field(default_factory=dict)


def close_what_is_gone(tx: Transaction, sighting: Sighting, brakes: Brakes) -> list[Passage]:
    standing = lookup.with_status(
        tx.reader, Status.OPEN, Status.CONFIRMED, Status.ACCEPTED, daemon=sighting.daemon
    )
    passages = {p.record.id: p for p in (*_expired(tx, standing, brakes), *_gone(tx, standing, sighting))}
    transition(tx, passages.values())
    return list(passages.values())


def open_what_is_new(
    tx: Transaction, sighting: Sighting, brakes: Brakes, resting: Collection[str]
) -> Counter[str]:
    """Counts what was `raised`, `reopened`, `held_back`, and urgent but `left` for another call.

    `resting` are the findings that this run has just closed.
    """
    backlog = Backlog.of(tx.reader, sighting.daemon, tx.at)
    statuses = backlog.statuses
    due = [f for id_, f in sighting.findings.items() if backlog.is_due(f) and id_ not in resting]
    urgent = [finding for finding in due if finding.rule in sighting.urgent]
    ordinary = [finding for finding in due if finding.rule not in sighting.urgent]
    let_in = backlog.admitted(ordinary, brakes)
    counts = Counter(held_back=len(ordinary) - len(let_in), left=max(len(urgent) - _URGENT_PER_WRITE, 0))
    for is_urgent, findings in ((True, urgent[:_URGENT_PER_WRITE]), (False, let_in)):
        fixed = {"daemon_version": sighting.version, "urgent": is_urgent}
        counts["raised"] += raise_findings(
            tx, [f for f in findings if f.id not in statuses], sighting.graph, fixed
        )
        counts["reopened"] += _reopen(tx, [f for f in findings if f.id in statuses], sighting.graph)
    return counts


def mark_opinions(tx: Transaction, sighting: Sighting) -> None:
    """Has each open finding say where its second opinion stands."""
    change: list[Operation] = []
    for record in (
        lookup.with_status(tx.reader, Status.OPEN, daemon=sighting.daemon) if sighting.marks else ()
    ):
        if marked := updates(record.ref, record.props, mark := sighting.marks.get(record.id, {})):
            change += marked
            tx.log("finding.marked", record.id, {"rule": record.props["rule"]} | mark)
    tx.apply(change, Tier.OBSERVE)


def _reopen(tx: Transaction, findings: list[Finding], seen_in: ArgumentGraph) -> int:
    stored = tx.reader.nodes(Ref("Finding", finding.id) for finding in still_true(tx, findings, seen_in))
    records = [Record(ref.id, props) for ref, props in stored.items()]
    transition(tx, [Passage(record, Status.OPEN, "the fault is seen again") for record in records])
    return len(records)


def _expired(tx: Transaction, standing: list[Record], brakes: Brakes) -> Iterator[Passage]:
    oldest = timestamp(tx.now - timedelta(days=brakes.expire_days))
    for record in standing:
        since = max(record.props["opened_at"], record.props.get("snoozed_until", ""))
        if record.status == Status.OPEN and not record.props.get("urgent") and since < oldest:
            yield Passage(record, Status.EXPIRED, f"nobody decided in {brakes.expire_days} days")


def _gone(tx: Transaction, standing: list[Record], sighting: Sighting) -> Iterator[Passage]:
    soon = timestamp(tx.now + _CLOCKS_DIFFER)
    missing = [record for record in standing if _is_missing(record, sighting, soon)]
    if not missing:
        return
    live = live_graph(tx.reader, (record.finding for record in missing))
    at_fault = {(f.rule, claim) for f in sighting.findings.values() for claim in f.seen.about}
    for record in missing:
        finding, passage = record.finding, moved_on(record, live, tx.today)
        persists = finding.tier == "flag" and any((finding.rule, c) in at_fault for c in finding.seen.about)
        if record.id in sighting.vetoed:
            # Claude may take back what nobody has decided, but not overrule a person.
            if record.status == Status.OPEN:
                yield Passage(record, Status.WITHDRAWN, sighting.vetoed[record.id])
        elif record.status == Status.ACCEPTED:
            yield Passage(record, Status.RESOLVED, "the fault is gone, or is now another finding's")
        elif persists:
            yield Passage(record, Status.INVALIDATED, "the fault has changed, and is now another finding's")
        else:
            yield passage or Passage(record, Status.WITHDRAWN, "its rule or settings no longer raise it")


def _is_missing(record: Record, sighting: Sighting, soon: str) -> bool:
    applied = record.status == Status.ACCEPTED and record.props["tier"] != "flag"
    # What changed after the graph was read cannot be judged by that read.
    # A time beyond `soon` was written before the clock was set back.
    newer = sighting.read_at < record.props["status_at"] <= soon
    unseen = record.id not in sighting.findings and record.props["rule"] not in sighting.unfinished
    return unseen and not applied and not newer
