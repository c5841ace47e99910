"""The web pages on the main graph, against the same on 1,000 claims."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np

from benchmarks.bench import Bench, Figure, medians
from daemons import places
from daemons.api import Client
from daemons.model.actor import Person
from daemons.service.admin.reviewers import Reviewers
from daemons.signals.bundle import Signals
from daemons.signals.remembered import Vectors
from daemons.web.server import serving

_WARM_UP, _ROUNDS = 10, 15
_MOST_INDEXED = 100_000


def measure(bench: Bench) -> Iterator[Figure]:
    return bench.against_small(_medians)


def _medians(bench: Bench) -> dict[str, float]:
    bare, ring = (bench.heaviest(rule) for rule in ("sorry-frontier", "supports-and-attacks"))
    paths = {
        "the queue": "/",
        "a bare premise's page": f"/findings/{bare.id}",
        "a two-sided premise's page": f"/findings/{ring.id}",
        "a claim's page": f"/claim?id={bare.finding.seen.about[0]}",
        **{f"the {page} page": f"/{page}" for page in ("daemons", "log", "digest", "debates")},
        "a search by words and meaning": f"/search?{urlencode({'q': bare.props['texts'][0]})}",
    }
    _index_vectors(bench)
    with fetcher(bench) as fetch:
        return medians({page: partial(fetch, path) for page, path in paths.items()}, _WARM_UP, _ROUNDS)


@contextmanager
def fetcher(bench: Bench) -> Iterator[Callable[[str], None]]:
    """Serves the pages, and gives a way to fetch one by its path."""
    token = Reviewers(bench.workspace.home).add(Person("Benchmark"), "")
    with serving(Client.over(bench.workspace), 0) as address:
        yield lambda path: _fetch(address + path, token)


def _index_vectors(bench: Bench) -> None:
    """With random vectors, since embedding a large graph takes an hour and the index is as dear to search."""
    space, random = bench.workspace, np.random.default_rng(1)
    signals = Signals(space.settings, places.cache(), home=space.home)
    width = len(signals.embedding.embed_uncached("A text."))

    def vectors(texts: Iterable[str]) -> dict[str, Vectors]:
        made = {text: random.standard_normal(width, np.float32) for text in texts}
        return {text: vector / np.linalg.norm(vector) for text, vector in made.items()}

    texts = [props["text"] for props in bench.loaded.graph.nodes.values() if "text" in props]
    replace(signals.neighbours, vectors=vectors).pairs(texts[:_MOST_INDEXED], 0.99)


def _fetch(url: str, token: str) -> None:
    with build_opener(ProxyHandler({})).open(
        Request(url, headers={"Authorization": f"Bearer {token}"})
    ) as page:
        page.read()
