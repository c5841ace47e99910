"""The product on a Neo4j of its own, and the means to time it."""

import gc
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from timeit import timeit
from typing import Any, NamedTuple, TypeVar

from benchmarks.generator import generate
from benchmarks.sample import TODAY, Sample
from daemons.formats.native.writer import dumps
from daemons.instruments import registry
from daemons.model.actor import Person
from daemons.progress import unwatched
from daemons.service.importing import Importer
from daemons.service.runs import run_pass
from daemons.service.workspace import Workspace
from daemons.settings import Settings
from daemons.store import schema
from daemons.store.database import Database
from daemons.store.local import LocalServer

T = TypeVar("T")
STRUCTURAL = registry.chosen(registry.installed(), ("staleness", "completeness", "coherence"))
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

    @property
    def missed(self) -> bool:
        return bool(self.baseline and self.target and self.seconds > self.baseline * self.target)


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
    def __init__(self, workspace: Workspace, sample: Sample) -> None:
        self.workspace, self.sample = workspace, sample
        self._loaded: Sample | None = None

    def cypher(self, query: str, **values: Any) -> list[Any]:
        """The first column."""
        with self.workspace.database.session() as session:
            return session.run(query, values).value()

    def empty(self) -> None:
        for query in _EMPTY:
            self.cypher(query)
        self.workspace.anchor.path.unlink(missing_ok=True)
        self._loaded = None

    def require_size(self, sample: Sample) -> None:
        (nodes,) = self.cypher("MATCH (n:!DaemonMade) RETURN count(n)")
        (edges,) = self.cypher("MATCH ()-[r]->() RETURN count(r)")
        if (nodes, edges) != (len(sample.graph.nodes), len(sample.graph.edges)):
            raise AssertionError(f"the graph has {nodes:,} nodes and {edges:,} edges, unlike the sample")

    def timed_import(self, sample: Sample) -> float:
        """Seconds to import a sample's native file into an emptied graph."""
        self.empty()
        (path := self.workspace.home / "graph.json").write_text(dumps(sample.graph), encoding="utf-8")
        seconds, summary = timed(lambda: Importer(self.workspace, Person("Benchmark")).run([path]))
        if summary.errors:
            raise AssertionError(summary.errors)
        self.require_size(sample)
        self._loaded = sample
        return seconds

    def load(self) -> None:
        """Has the graph hold the main sample, if an earlier part has not left it there."""
        if self._loaded is not self.sample:
            self.timed_import(self.sample)

    def against_small(self, measure: Callable[["Bench"], dict[str, float]]) -> Iterator[Figure]:
        """Each piece of work on the main graph, against the same on 1,000 claims, after a run on each."""
        # The large graph goes first, so that a server which is still warming up cannot flatter it.
        self.load()
        self.timed_pass()
        large = measure(self)
        self.timed_import(generate(1000))
        self.timed_pass()
        for work, baseline in measure(self).items():
            yield Figure(f"{work}, against 1,000 claims", large[work], baseline, target=2)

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
                yield Workspace(home, Settings(), registry.installed(), database, server, clock)
        finally:
            server.stop()
