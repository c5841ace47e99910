"""A fault that a person has seen. It waits in the queue as a daemon's flag does."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from daemons.errors import BadInput, Refused
from daemons.gate.findings import live_graph
from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.actor import FLAGGED, PERSON
from daemons.model.change import AddEdge, AddNode, Operation
from daemons.model.events import timestamp
from daemons.model.finding import Finding, Observation, Status
from daemons.model.fragment import Edge, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.record import Record, finding_props
from daemons.model.vocabulary import CLAIM
from daemons.model.witness import Said
from daemons.review import lookup
from daemons.review.decisions import Outcome
from daemons.review.life import Transition, moved_on, transition
from daemons.review.moves.free import on_claim
from daemons.review.typed import require_sound_text
from daemons.store.reader import Reader

_WEIGHT = 1e9
"""Whatever someone took the trouble to flag comes before all that a daemon saw."""


def flag(tx: Transaction, claim: str, reason: str) -> Outcome:
    require_sound_text(reason, claim)
    if not (words := reason.strip()) or words == "…":
        raise BadInput("a flag needs a reason, so that others can tell what is wrong", field="reason")
    finding, live = flagged(tx.reader, f"{PERSON}{tx.actor}", claim, words, _WEIGHT)
    if (props := tx.reader.node(Ref("Finding", finding.id))) is not None:
        if props["status"] in (Status.OPEN, Status.CONFIRMED):
            raise Refused(f"you have flagged this already, as {finding.id}")
        if props["status"] == Status.REJECTED:
            raise Refused(
                f"{props['status_by']} rejected this flag. `daemons reopen {finding.id}` brings it back"
            )
        transition(tx, [Transition(Record(finding.id, props), Status.OPEN, "it was flagged again")])
    else:
        add_finding(tx, finding, live, "flag", urgent=True)
        payload = {"daemon": finding.daemon, "rule": FLAGGED, "about": [claim]}
        tx.log("finding.raised", finding.id, payload | {"content_hash": finding.content_hash}, words)
    return Outcome(finding.id, Status.OPEN, f"Flagged claim {claim}. It is in the queue as {finding.id}.")


def flagged(
    reader: Reader, raiser: str, claim: str, reason: str, weight: float
) -> tuple[Finding, ArgumentGraph]:
    general = tuple(move for move in on_claim(reader, claim).seen.moves if not move.arguments)
    said = Said(ref := Ref(CLAIM, claim), " ".join(reason.casefold().split()))
    seen = Observation(about=(claim,), summary=reason.strip(), witness=(said,), moves=general, weight=weight)
    return Finding.of(raiser, FLAGGED, seen, live := ArgumentGraph.of(reader.fragment([ref]))), live


def add_finding(
    tx: Transaction, finding: Finding, live: ArgumentGraph, run: str, *, urgent: bool, tier: Tier = Tier.FLAG
) -> None:
    """One that no run raised. `run` says where it came from."""
    ref = Ref("Finding", finding.id)
    life = {"status": Status.OPEN.value, "status_at": tx.at, "opened_at": tx.at, "daemon_version": "1"}
    change: list[Operation] = [AddNode(ref, finding_props(finding, live) | life | {"urgent": urgent})]
    change += [AddEdge(Edge("ABOUT", ref, Ref(CLAIM, claim))) for claim in dict.fromkeys(finding.seen.about)]
    tx.apply(stamped(change, {"daemon": finding.daemon, "run": run, "created_at": tx.at}), tier)


def outdated(reader: Reader, now: datetime, expire_days: int) -> Iterator[Transition]:
    """No run looks at these findings again, so this closes and reopens them as their claims' words change."""
    records = lookup.with_status(
        reader, Status.OPEN, Status.CONFIRMED, Status.INVALIDATED, Status.UNDONE, said=True
    )
    live = live_graph(reader, (record.finding for record in records))
    for record in records:
        closing, oldest = moved_on(record, live, now.date()), timestamp(now - timedelta(days=expire_days))
        since = max(record.props["opened_at"], record.props.get("snoozed_until", ""))
        if record.status == Status.OPEN and not record.props["urgent"] and since < oldest:
            closing = closing or Transition(record, Status.EXPIRED, f"nobody decided in {expire_days} days")
        if record.status in (Status.OPEN, Status.CONFIRMED):
            yield from filter(None, [closing])
        elif not closing and (record.props["tier"] == "flag" or record.status == Status.INVALIDATED):
            yield Transition(record, Status.OPEN, "its claim reads again as it did")
