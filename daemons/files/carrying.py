"""Takes rejections and confirmations out of one graph, and into another."""

from collections.abc import Sequence

from daemons.files.formats.decisions import Carried
from daemons.gate.findings import live_graph
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import AddNode
from daemons.model.finding import LAPSED, Status
from daemons.model.fragment import Props, Ref
from daemons.model.record import Record
from daemons.review import ledger, lookup
from daemons.review.life import Transition, transition
from daemons.store.reader import Reader


def standing_decisions(reader: Reader) -> list[Carried]:
    found = {}
    for decision, props in reader.rows("carried_decisions"):
        record = Record.of(props) if props else None
        daemon, rule, by, at, reason = (decision[key] for key in ("daemon", "rule", "by", "at", "reason"))
        found[decision["finding"]] = Carried(
            decision["finding"],
            "rejected" if decision["verdict"] == "reject" else "confirmed",
            daemon,
            rule,
            by,
            at,
            reason,
            record.finding if record else None,
            record.props["texts"] if record else [],
        )
    return list(found.values())


def new_here(reader: Reader, decisions: Sequence[Carried]) -> list[Carried]:
    """Whatever has been decided in this graph stands, even if it was taken back."""
    prefixes = [f"decision:{carried.finding_id}:" for carried in decisions]
    known = {
        stored["finding"]
        for stored in reader.records("records_by_prefix", label="Decision", prefixes=prefixes)
    }
    stored = reader.nodes(Ref("Finding", carried.finding_id) for carried in decisions)
    known |= {ref.id for ref, props in stored.items() if props["status"] not in (Status.OPEN, *LAPSED)}
    by_id = {carried.finding_id: carried for carried in decisions}
    return [carried for id_, carried in by_id.items() if id_ not in known]


def take_in(tx: Transaction, decisions: Sequence[Carried], file: str) -> list[Carried]:
    """Returns those that it took. They keep their maker's name, and count toward no brake here."""
    new = new_here(tx.reader, decisions)
    stored = {ref.id for ref in tx.reader.nodes(Ref("Finding", carried.finding_id) for carried in new)}
    absent = [carried.finding for carried in new if carried.finding and carried.finding_id not in stored]
    live = live_graph(tx.reader, absent)
    true = [finding for finding in absent if not finding.why_untrue(live, tx.today)]
    stored |= {finding.id for finding in tx.raise_findings(true, carried_from=file)}
    taken = []
    for carried in new:
        id_, origin = carried.finding_id, {"daemon": carried.daemon, "rule": carried.rule}
        said: Props = {"by": carried.by, "at": carried.at, "reason": carried.reason}
        details = {"decided_by": carried.by, "file": file}
        if id_ in stored:
            record, status = lookup.find(tx.reader, id_), Status(carried.verdict)
            transition(tx, [Transition(record, status, carried.reason, details, as_decided=said)])
        elif carried.verdict == "rejected":
            # As after a purge: it holds if the claims come later.
            tx.log("decision.carried", id_, origin | details)
        else:
            continue
        verdict, event = carried.verdict.removesuffix("ed"), tx.head["seq"]
        said |= origin | {"finding": id_, "verdict": verdict, "event": event}
        said |= {"name": f"{verdict} by {carried.by}", "inverse": "[]", "carried": True}
        tx.apply([AddNode(ledger.decision_ref(id_, event), said)], Tier.DECIDE)
        taken.append(carried)
    return taken
