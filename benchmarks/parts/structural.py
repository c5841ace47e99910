"""The three structural daemons with their read, against a hand-written query for each rule."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.bench import STRUCTURAL, Bench, Figure, timed
from benchmarks.sample import TODAY, Faults
from daemons.service.checking import check
from daemons.service.scenes import take_snapshot

_QUERIES = Path(__file__).parent.parent / "cypher"
_RULES = [rule.name for daemon in STRUCTURAL for rule in daemon.rules]
_ROUNDS = 3
_CYCLES = "circular-support"


def measure(bench: Bench) -> Iterator[Figure]:
    bench.load()
    # The first round plans the queries and warms the server, and is not counted.
    rounds = [(_timed_daemons(bench), _timed_queries(bench)) for _ in range(1 + _ROUNDS)][1:]
    ours = median(seconds for seconds, _ in rounds)
    theirs = {rule: median(queries[rule] for _, queries in rounds) for rule in _RULES}
    yield Figure("structural daemons, with their read", ours, sum(theirs.values()), target=3)
    yield Figure("  of the baseline, the query for cycles", theirs[_CYCLES])
    for which in ("first", "second"):
        seconds, seen = bench.timed_pass()
        yield Figure(f"{which} whole run, with child process and writes ({seen:,} seen)", seconds)


def _timed_daemons(bench: Bench) -> float:
    seconds, checked = timed(lambda: check(take_snapshot(bench.workspace).scene, STRUCTURAL))
    found = {(finding.rule, claim) for finding in checked.findings for claim in finding.seen.about}
    bench.sample.require_found(found, "the daemons")
    return seconds


def _timed_queries(bench: Bench) -> dict[str, float]:
    horizon = TODAY.toordinal() - bench.workspace.settings.staleness.horizon_days.fact
    days = {"today": TODAY.isoformat(), "horizon": TODAY.fromordinal(horizon).isoformat()}
    seconds: dict[str, float] = {}
    found: Faults = set()
    for rule in _RULES:
        query = (_QUERIES / f"{rule}.cypher").read_text(encoding="utf-8")
        seconds[rule], claims = timed(partial(bench.cypher, query, **days))
        found.update((rule, claim) for claim in claims)
    bench.sample.require_found(found, "the queries")
    return seconds
