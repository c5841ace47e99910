"""A decision on the main graph, against the same on 1,000 claims."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.bench import Bench, Figure, timed
from benchmarks.generator import generate
from daemons.model.actor import Person
from daemons.review.requests import Request
from daemons.service.queue import queue_of

_WARM_UP, _ROUNDS = 15, 25


def measure(bench: Bench) -> Iterator[Figure]:
    # The large graph goes first, so that a server which is still warming up cannot flatter it.
    bench.load()
    large = _medians(bench)
    bench.timed_import(generate(1000))
    for work, baseline in _medians(bench).items():
        yield Figure(f"{work}, against 1,000 claims", large[work], baseline, target=2)


def _medians(bench: Bench) -> dict[str, float]:
    bench.timed_pass()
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
    rounds = [
        {work: timed(partial(space.decide, Person("Benchmark"), one))[0] for work, one in requests.items()}
        for _ in range(_WARM_UP + _ROUNDS)
    ]
    return {work: median(seconds[work] for seconds in rounds[_WARM_UP:]) for work in requests}
