"""Puts findings in the queue, whoever saw them. The gate checks each one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from daemons.errors import Refused, Stale
from daemons.gate.agents import require_added
from daemons.gate.findings import daemon_ref, live_graph
from daemons.gate.tiers import erasing_tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Agent, Person
from daemons.model.addresses import identities
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty
from daemons.model.finding import Finding, Status
from daemons.model.fragment import Edge, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record
from daemons.model.vocabulary import CLAIM
from daemons.review import daemon_state, lookup
from daemons.review.backlog import Backlog, may_raise, raised_before
from daemons.review.finding_words import word_findings
from daemons.review.life import Transition, transition
from daemons.store.reader import Reader

_MOST_COMPARED = 1000


def open_findings(
    tx: Transaction,
    findings: Sequence[Finding],
    backlog: Backlog,
    seen_in: ArgumentGraph | None = None,
    *,
    urgent: bool,
    version: str = "1",
    asked_by: str = "",
) -> Counter[str]:
    """Raises the new findings and reopens the others. Counts those `raised` and those `reopened`."""
    new = [finding for finding in findings if finding.id not in backlog.statuses]
    again = [finding for finding in findings if finding.id in backlog.statuses]
    counts = Counter[str]()
    if again:
        true = {finding.id: finding for finding in tx.verify_findings(again, seen_in)[0]}
        records = lookup.with_ids(tx.reader, list(true))
        new += [true[_remove_erased(tx, record)] for record in records if "erased" in record.props]
        records = [record for record in records if "erased" not in record.props]
        reason = "it was flagged again" if isinstance(tx.actor, Person) else "the fault is seen again"
        transition(tx, [Transition(record, Status.OPEN, reason) for record in records])
        counts["reopened"] = len(records)
    if new:
        describe = partial(word_findings, tx.reader)
        raised = tx.raise_findings(
            new, seen_in, urgent=urgent, version=version, asked_by=asked_by, describe=describe
        )
        counts["raised"] = len(raised)
    return counts


def _remove_erased(tx: Transaction, erased: Record) -> str:
    """Makes way for the finding to be raised anew, with its words. Gives its id."""
    links = [Edge("ABOUT", erased.ref, Ref(CLAIM, claim)) for claim in erased.props["about"]]
    links.append(Edge("RAISED", daemon_ref(erased.props["daemon"]), erased.ref))
    removals = [RemoveEdge(link, props) for link, props in tx.reader.edges(links).items()]
    tx.apply([*removals, RemoveNode(erased.ref, erased.props)], erasing_tier(tx.actor))
    return erased.id


def open_said(tx: Transaction, finding: Finding, max_open: int | None = None) -> None:
    """Opens one finding that rests on its raiser's word, or refuses it with the reason.

    Without `max_open` it is urgent, as a person's flag is: it needs no place and never expires.
    """
    require_new(tx.reader, finding)
    raiser, backlog = finding.raiser, Backlog.of(tx.reader, finding.daemon, tx.at)
    if isinstance(raiser, Agent) and finding.rule in require_added(tx.reader, raiser).get("rules_paused", ()):
        raise Refused(
            f"too many of {raiser.name}'s findings of this kind were rejected. Make no more of them."
        )
    if max_open is not None and not backlog.admit([finding], max_open):
        raise Refused(
            f"{raiser.name} has {max_open} open findings, which is its cap. Stop, until people decide some."
        )
    try:
        open_findings(tx, [finding], backlog, urgent=max_open is None)
    except Stale as error:
        raise Refused(f"the graph has this already, or its owner's shapes forbid it: {error}") from error


def require_new(reader: Reader, finding: Finding) -> None:
    """Refuses a repeat. An agent may not repeat another agent either, nor a daemon's proposal."""
    raisers, by_agent = [finding.daemon], isinstance(finding.raiser, Agent)
    if by_agent:
        raisers = [state["name"] for state in daemon_state.agents(reader, revoked=True)]
    statuses = raised_before(reader, raisers)
    ids = (replace(finding, daemon=raiser).id for raiser in raisers)
    earlier = {id_: statuses[id_] for id_ in ids if id_ in statuses}
    earlier |= {record.id: record.status for record in _same_proposals(reader, finding)}
    for id_, status in earlier.items():
        if may_raise(finding, status):
            continue
        advice = " Do not raise it again." if by_agent else ""
        if status == Status.REJECTED and not by_agent:
            advice = f" `daemons reopen {id_}` brings it back."
        raise Refused(f"this has been raised before, as {id_}, and is {status}.{advice}")


def _same_proposals(reader: Reader, finding: Finding) -> Iterator[Record]:
    """The open or refused proposals that would do the same to these claims, as they read now."""
    effects = set(_effects(finding.seen.change))
    if not effects:
        return
    for record in map(Record.of, reader.claim_findings(finding.seen.about[0], _MOST_COMPARED)):
        earlier = record.finding
        if (
            record.status in (Status.OPEN, Status.REJECTED, Status.UNDONE)
            # A daemon may have joined the two claims as part of a larger group.
            and set(finding.seen.about) <= set(earlier.seen.about)
            and not effects.isdisjoint(_effects(earlier.seen.change))
            and earlier.content_stands(live_graph(reader, [earlier]))
        ):
            yield record


def _effects(change: Sequence[Operation]) -> Iterator[object]:
    """Two changes to one claim that have any of these in common propose one thing."""
    added = {add.node: add.props for add in change if isinstance(add, AddNode)}
    for operation in change:
        match operation:
            case SetProperty(node, key, _, value):
                yield node, key, value
            case AddEdge(Edge("CITES", _, source)):
                yield from (source, *identities(added.get(source, {})))
            case AddEdge(Edge("SAME_AS" | "REUSES", _, _)):
                yield "joins"
