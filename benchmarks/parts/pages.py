"""The web pages on the main graph, against the same on 1,000 claims."""

from collections.abc import Iterator
from functools import partial
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.bench import Bench, Figure, medians
from daemons.admin.reviewers import Reviewers
from daemons.api import Client
from daemons.model.actor import Person
from daemons.monitoring.queue import queue_of
from daemons.web.server import serving

_WARM_UP, _ROUNDS = 10, 15


def measure(bench: Bench) -> Iterator[Figure]:
    return bench.against_small(_medians)


def _medians(bench: Bench) -> dict[str, float]:
    space = bench.workspace
    bare, ring = (queue_of(space, rule=rule)[0] for rule in ("sorry-frontier", "supports-and-attacks"))
    paths = {
        "the queue": "/",
        "a bare premise's page": f"/findings/{bare.id}",
        "a two-sided premise's page": f"/findings/{ring.id}",
        "a claim's page": f"/claim?id={bare.finding.seen.about[0]}",
        **{f"the {page} page": f"/{page}" for page in ("daemons", "log", "digest")},
    }
    token = Reviewers(space.home).add(Person("Benchmark"), "")
    with serving(Client.over(space), 0) as address:
        works = {page: partial(_fetch, address + path, token) for page, path in paths.items()}
        return medians(works, _WARM_UP, _ROUNDS)


def _fetch(url: str, token: str) -> None:
    with build_opener(ProxyHandler({})).open(
        Request(url, headers={"Authorization": f"Bearer {token}"})
    ) as page:
        page.read()
