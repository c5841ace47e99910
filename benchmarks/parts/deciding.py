"""A decision and a gated write on the main graph, against the same on 1,000 claims."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Figure, medians
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine, Person
from daemons.model.change import AddEdge, RemoveEdge
from daemons.model.fragment import edge
from daemons.review.requests import Request
from daemons.workspace import Workspace

_WARM_UP, _ROUNDS = 15, 25


def measure(bench: Bench) -> Iterator[Figure]:
    return bench.against_small(_medians)


def _commit(space: Workspace, one: str, other: str) -> None:
    """A daemon adds a link between two claims, or takes it out again."""
    link = edge(one, "SIMILAR_TO", other)

    def write(tx: Transaction) -> None:
        held = tx.reader.edges([link])
        tx.apply([RemoveEdge(link, held[link]) if held else AddEdge(link)], Tier.COMMIT)
        tx.log("run.committed", "upkeep", {"operations": 1})

    space.gate.write(Machine("upkeep", "benchmark"), write)


def _medians(bench: Bench) -> dict[str, float]:
    space = bench.workspace
    bare, ring = (bench.heaviest(rule) for rule in ("sorry-frontier", "circular-support"))
    requests = {
        "reject": Request("reject", bare.id),
        "reopen": Request("reopen", bare.id),
        "support": Request("accept", bare.id, move="support", arguments=[("text", "A reason.")]),
        "undo of support": Request("undo", bare.id, requeue=True),
        "retract": Request("accept", ring.id, "A ring.", "retract", ring.finding.seen.moves[0].arguments[:1]),
        "undo of retract": Request("undo", ring.id, requeue=True),
    }
    works = {work: partial(space.decide, Person("Benchmark"), one) for work, one in requests.items()}
    return medians(
        works
        | {
            "one gated write": partial(_commit, space, bare.finding.seen.about[0], ring.finding.seen.about[0])
        },
        _WARM_UP,
        _ROUNDS,
    )
