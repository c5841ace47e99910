"""How a finding enters the graph: on a witness that holds there now, with a change that could be applied."""

from collections.abc import Iterable, Sequence
from datetime import date

from daemons.errors import Refused, Stale
from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.change import AddEdge, AddNode, Operation
from daemons.model.finding import Finding, Status
from daemons.model.fragment import Edge, Props, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.record import finding_props
from daemons.model.vocabulary import CLAIM
from daemons.store.reader import Reader


def daemon_ref(name: str) -> Ref:
    return Ref("Daemon", f"daemon:{name}")


def live_graph(reader: Reader, findings: Iterable[Finding]) -> ArgumentGraph:
    """As much of the graph, as it is now, as these findings speak of."""
    return ArgumentGraph.of(reader.neighbourhood({node for finding in findings for node in finding.nodes()}))


def objection(finding: Finding, graph: ArgumentGraph, today: date) -> str | None:
    """Why a finding is not true of a graph, if it is not."""
    if gone := [claim for claim in finding.seen.about if claim not in graph.claims.index]:
        return f"claim {gone[0]} is not in the graph"
    if not finding.content_stands(graph):
        return "a claim's text has changed"
    if finding.false_facts(graph, today):
        return "its witness does not hold"
    witnessed = {node.id for fact in finding.seen.witness for node in fact.nodes() if node.label == CLAIM}
    if not finding.seen.signals and not witnessed.issuperset(finding.seen.about):
        return "its witness says nothing of the claim at fault"
    return None


def still_true(tx: Transaction, findings: Sequence[Finding], seen_in: ArgumentGraph) -> list[Finding]:
    """Those that hold in the live graph. One that was false even of what the daemon saw is forged."""
    live = live_graph(tx.reader, findings)
    true = []
    for finding in findings:
        if objection(finding, live, tx.today) is None:
            if _applicable(tx, finding):
                true.append(finding)
        elif forged := objection(finding, seen_in, tx.today):
            raise Refused(f"{finding.rule} on {', '.join(finding.seen.about)}: {forged}")
    return true


def raise_findings(tx: Transaction, findings: Sequence[Finding], seen_in: ArgumentGraph, fixed: Props) -> int:
    """Writes as open those that are still true, and gives their number."""
    nodes: list[Operation] = []
    edges: list[Operation] = []
    life = {"status": Status.OPEN.value, "status_at": tx.at, "opened_at": tx.at}
    for finding in still_true(tx, findings, seen_in):
        ref = Ref("Finding", finding.id)
        nodes.append(AddNode(ref, finding_props(finding, seen_in) | fixed | life))
        edges.append(AddEdge(Edge("RAISED", daemon_ref(finding.daemon), ref)))
        edges += [AddEdge(Edge("ABOUT", ref, Ref(CLAIM, claim))) for claim in set(finding.seen.about)]
        payload = {"rule": finding.rule, "about": finding.seen.about, "content_hash": finding.content_hash}
        tx.log("finding.raised", finding.id, payload | tx.provenance)
    tx.apply(stamped(nodes + edges, tx.provenance), Tier.OBSERVE)
    return len(nodes)


def _applicable(tx: Transaction, finding: Finding) -> bool:
    try:
        if finding.seen.change:
            tx.check(finding.seen.change, Tier.PROPOSE)
    except Stale:
        return False
    return True
