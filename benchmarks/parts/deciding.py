"""A decision on the main graph, against the same on 1,000 claims."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Figure, medians
from daemons.model.actor import Person
from daemons.review.requests import Request
from daemons.service.queue import queue_of

_WARM_UP, _ROUNDS = 15, 25


def measure(bench: Bench) -> Iterator[Figure]:
    return bench.against_small(_medians)


def _medians(bench: Bench) -> dict[str, float]:
    space = bench.workspace
    bare, ring = (queue_of(space, rule=rule)[0] for rule in ("sorry-frontier", "circular-support"))
    requests = {
        "reject": Request("reject", bare.id),
        "reopen": Request("reopen", bare.id),
        "support": Request("accept", bare.id, move="support", arguments=[("text", "A reason.")]),
        "undo of support": Request("undo", bare.id, requeue=True),
        "retract": Request("accept", ring.id, "A ring.", "retract", ring.finding.seen.moves[0].arguments[:1]),
        "undo of retract": Request("undo", ring.id, requeue=True),
    }
    works = {work: partial(space.decide, Person("Benchmark"), one) for work, one in requests.items()}
    return medians(works, _WARM_UP, _ROUNDS)
