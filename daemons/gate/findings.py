"""The gate's test of a finding: a witness that holds in the graph now, and a change that could be applied."""

from collections.abc import Container, Iterable, Sequence
from datetime import date

from daemons.errors import Refused, Stale
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.finding import Finding
from daemons.model.fragment import Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.learned import check_refs, with_learned
from daemons.model.vocabulary import CLAIM
from daemons.store.reader import Reader


def daemon_ref(name: str) -> Ref:
    return Ref("Daemon", f"daemon:{name}")


def live_graph(reader: Reader, findings: Iterable[Finding]) -> ArgumentGraph:
    """As much of the graph, as it is now, as these findings speak of."""
    graph = ArgumentGraph.of(reader.neighbourhood({node for finding in findings for node in finding.nodes()}))
    return with_learned(graph, reader.nodes(check_refs(graph.sources).values()))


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


def still_true(
    tx: Transaction, findings: Sequence[Finding], seen_in: ArgumentGraph, remembered: Container[str] = ()
) -> tuple[list[Finding], ArgumentGraph]:
    """Those that hold in the live graph, and that graph.

    One that was false even of what the daemon saw is forged, unless it is `remembered` from another graph.
    """
    live = live_graph(tx.reader, findings)
    true = []
    for finding in findings:
        if objection(finding, live, tx.today) is None:
            if _applicable(tx, finding):
                true.append(finding)
        elif finding.id not in remembered and (forged := objection(finding, seen_in, tx.today)):
            raise Refused(f"{finding.rule} on {', '.join(finding.seen.about)}: {forged}")
    return true, live


def _applicable(tx: Transaction, finding: Finding) -> bool:
    try:
        if finding.seen.change:
            tx.check(finding.seen.change, Tier.PROPOSE)
    except Stale:
        return False
    return True
