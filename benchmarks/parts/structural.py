"""The three structural daemons with their read, against a hand-written query for each rule."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.bench import QUERIES, STRUCTURAL, Bench, Figure, only_structural, timed
from benchmarks.command import run_command
from benchmarks.sample import TODAY, Faults
from daemons.runs.check import check
from daemons.runs.snapshot import take_snapshot

_RULES = [rule.name for daemon in STRUCTURAL for rule in daemon.rules]
_ROUNDS = 3
_CYCLES = "circular-support"
_MOST_MEGABYTES = 2000


def measure(bench: Bench) -> Iterator[Figure]:
    bench.load()
    # The first round plans the queries and warms the server, and is not counted.
    rounds = [(_timed_daemons(bench), _timed_queries(bench)) for _ in range(1 + _ROUNDS)][1:]
    ours = median(seconds for seconds, _ in rounds)
    theirs = {rule: median(queries[rule] for _, queries in rounds) for rule in _RULES}
    baseline = sum(theirs.values())
    yield Figure("structural daemons, with their read", ours, baseline, target=0.8)
    yield Figure("  of the baseline, the query for cycles", theirs[_CYCLES])
    bench.compare_later({"structural daemons": ours}, _warm_daemons, bench.claims // 10, target=12)
    for which in ("first", "second"):
        seconds, seen = bench.timed_pass()
        yield Figure(f"{which} whole run, with child process and writes ({seen:,} seen)", seconds)
    # The command is on the real clock, so it first finds the backlog expired, and writes a new one.
    yield _as_a_command(bench, baseline, "that writes", target=4)
    yield _as_a_command(bench, baseline, "with nothing new", target=2.5)


def _as_a_command(bench: Bench, queries: float, which: str, target: float) -> Figure:
    use = run_command(bench.workspace.home, "run", *only_structural(bench.workspace.home))
    # The later parts are timed with the default settings.
    (bench.workspace.home / "daemons.toml").unlink()
    return Figure(
        f"`daemons run` {which}, against the queries",
        use.seconds,
        queries,
        target,
        use.megabytes,
        _MOST_MEGABYTES,
    )


def _warm_daemons(bench: Bench) -> dict[str, float]:
    return {"structural daemons": median([_timed_daemons(bench) for _ in range(1 + _ROUNDS)][1:])}


def _timed_daemons(bench: Bench) -> float:
    seconds, checked = timed(lambda: check(take_snapshot(bench.workspace).scene, STRUCTURAL))
    found = {(finding.rule, claim) for finding in checked.findings for claim in finding.seen.about}
    bench.loaded.require_found(found, "the daemons")
    return seconds


def _timed_queries(bench: Bench) -> dict[str, float]:
    horizon = TODAY.toordinal() - bench.workspace.settings.staleness.horizon_days.fact
    days = {"today": TODAY.isoformat(), "horizon": TODAY.fromordinal(horizon).isoformat()}
    seconds: dict[str, float] = {}
    found: Faults = set()
    for rule in _RULES:
        query = (QUERIES / f"{rule}.cypher").read_text(encoding="utf-8")
        seconds[rule], claims = timed(partial(bench.cypher, query, **days))
        found.update((rule, claim) for claim in claims)
    bench.loaded.require_found(found, "the queries")
    return seconds
