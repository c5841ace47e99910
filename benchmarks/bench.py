"""The product on a Neo4j of its own, and the means to time it."""

import gc
import math
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from timeit import timeit
from typing import Any, NamedTuple, TypeVar

import tomlkit

from benchmarks.command import Use, run_command
from benchmarks.generator import generate
from benchmarks.sample import TODAY, Sample
from daemons.files.formats.native.writer import dumps
from daemons.model.record import Record
from daemons.progress import unwatched
from daemons.review import lookup
from daemons.rules import registry
from daemons.runs.run import run_pass
from daemons.settings import Settings
from daemons.store import schema
from daemons.store.database import Database
from daemons.store.local_neo4j import LocalServer
from daemons.workspace import Workspace

T = TypeVar("T")
Measure = Callable[["Bench"], dict[str, float]]
QUERIES = Path(__file__).with_name("cypher")
STRUCTURAL = [
    replace(
        daemon,
        rules=tuple(
            replace(rule, on_by_default=True)
            for rule in daemon.rules
            if (QUERIES / f"{rule.name}.cypher").exists()
        ),
    )
    for daemon in registry.chosen(registry.installed(), ("staleness", "completeness", "coherence"))
]
"""With the rules for which faults are planted."""
_NODES_PER_FILE = 200_000
_EMPTY = (
    "MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS",
    "MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS",
)


class Figure(NamedTuple):
    work: str
    seconds: float
    baseline: float | None = None
    target: float | None = None
    """The most that `seconds` may be, as a multiple of `baseline`."""
    megabytes: float | None = None
    most_megabytes: float = math.inf

    @property
    def missed(self) -> bool:
        slow = bool(self.baseline and self.target and self.seconds > self.baseline * self.target)
        return slow or (self.megabytes or 0) > self.most_megabytes


def only_structural(home: Path) -> list[str]:
    """Has a home's commands run only the rules of `STRUCTURAL`, and names their daemons."""
    planted = {rule.name for daemon in STRUCTURAL for rule in daemon.rules}
    daemons = registry.chosen(registry.installed(), [daemon.name for daemon in STRUCTURAL])
    names = {daemon.name: {rule.name for rule in daemon.rules} for daemon in daemons}
    tables = {
        name: {"on": sorted(own & planted), "off": sorted(own - planted)} for name, own in names.items()
    }
    (home / "daemons.toml").write_text(tomlkit.dumps({"daemons": tables}), encoding="utf-8")
    return list(tables)


def timed(work: Callable[[], T]) -> tuple[float, T]:
    gc.collect()
    # The benchmark's own graph is no load that the product's collector would bear.
    gc.freeze()
    start = perf_counter()
    result = work()
    seconds = perf_counter() - start
    gc.unfreeze()
    return seconds, result


def medians(works: Mapping[str, Callable[[], object]], warm_up: int, rounds: int) -> dict[str, float]:
    """The median seconds of each piece of short work, done in turn, after rounds that are not counted."""

    def one_round() -> dict[str, float]:
        return {name: timeit(work, number=1) for name, work in works.items()}

    counted = [one_round() for _ in range(warm_up + rounds)][warm_up:]
    return {name: median(seconds[name] for seconds in counted) for name in works}


class Bench:
    def __init__(self, workspace: Workspace, sample: Sample, joined: bool = True) -> None:
        self.workspace, self.sample, self.joined = workspace, sample, joined
        self.claims = sum(ref.label == "Claim" for ref in sample.graph.nodes)
        self.loaded = Sample()
        self._comparisons: dict[int, list[tuple[dict[str, float], Measure, float]]] = defaultdict(list)

    def cypher(self, query: str, **values: Any) -> list[Any]:
        """The first column."""
        with self.workspace.database.session() as session:
            return session.run(query, values).value()

    def empty(self) -> None:
        for query in _EMPTY:
            self.cypher(query)
        self.workspace.anchor.path.unlink(missing_ok=True)
        shutil.rmtree(self.workspace.catalog.path.parent, ignore_errors=True)
        self.loaded = Sample()

    def require_size(self, sample: Sample) -> None:
        (nodes,) = self.cypher("MATCH (n:!DaemonMade) RETURN count(n)")
        (edges,) = self.cypher("MATCH ()-[r]->() RETURN count(r)")
        if (nodes, edges) != (len(sample.graph.nodes), len(sample.graph.edges)):
            raise AssertionError(f"the graph has {nodes:,} nodes and {edges:,} edges, unlike the sample")

    def imported(self, sample: Sample) -> Use:
        """Runs `daemons import` on a sample's native files, into an emptied graph."""
        self.empty()
        with TemporaryDirectory(dir=self.workspace.home) as folder:
            for number, part in enumerate(sample.parts(_NODES_PER_FILE)):
                Path(folder, f"{number:03}.json").write_text(dumps(part), encoding="utf-8")
            use = run_command(self.workspace.home, "import", folder, "--as", "Benchmark")
        self.require_size(sample)
        self.loaded = sample
        return use

    def load(self) -> None:
        """Has the graph hold the main sample, if an earlier part has not left it there."""
        if self.loaded is not self.sample:
            self.imported(self.sample)

    def against_small(self, measure: Measure) -> Iterator[Figure]:
        """Each piece of work on the main graph, against the same on 1,000 claims, after a run on each."""

        def after_a_run(bench: Bench) -> dict[str, float]:
            bench.timed_pass()
            return measure(bench)

        self.load()
        self.compare_later(after_a_run(self), after_a_run, 1000, target=2)
        return iter(())

    def compare_later(self, large: dict[str, float], measure: Measure, claims: int, target: float) -> None:
        """The large graph is loaded once, and goes first, so a server still warming up cannot flatter it."""
        self._comparisons[max(claims, 1000)].append((large, measure, target))

    def comparisons(self) -> Iterator[Figure]:
        for claims, waiting in self._comparisons.items():
            self.imported(generate(claims, joined=self.joined))
            for large, measure, target in waiting:
                for work, baseline in measure(self).items():
                    yield Figure(f"{work}, against {claims:,} claims", large[work], baseline, target)

    def heaviest(self, rule: str) -> Record:
        queue = self.workspace.database.read(lambda reader: lookup.waiting(reader, ""))
        return next(record for record in queue if record.props["rule"] == rule)

    def timed_pass(self) -> tuple[float, int]:
        """Seconds for a real run of the structural daemons, and how many findings they saw."""
        seconds, reports = timed(lambda: list(run_pass(self.workspace, STRUCTURAL)))
        if failed := [report.reason for report in reports if report.outcome not in ("done", "idle")]:
            raise AssertionError(failed)
        return seconds, sum(report.seen or 0 for report in reports)


@contextmanager
def own_workspace(heap: str, page_cache: str) -> Iterator[Workspace]:
    """In a temporary home. The benchmark empties its graph, so it never reads `NEO4J_URI`."""
    with TemporaryDirectory(prefix="daemons-bench-") as folder:
        server = LocalServer(home := Path(folder), heap=heap, page_cache=page_cache)
        noon, start = datetime.combine(TODAY, time(12), UTC), datetime.now(UTC)

        def clock() -> datetime:
            return noon + (datetime.now(UTC) - start)

        try:
            with Database(server.start(print, unwatched)) as database:
                schema.prepare(database)
                yield Workspace(home, Settings(), database, server, clock)
        finally:
            server.stop()
