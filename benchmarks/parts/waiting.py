"""What a person waits for, most of which is fixed cost: whole commands, and the page of a large debate."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from random import Random

from benchmarks.bench import Bench, Figure, medians
from benchmarks.command import DAEMONS, environment
from benchmarks.generator import generate
from benchmarks.parts.pages import fetcher
from benchmarks.sample import Sample
from daemons.files.formats.argdown.writer import dumps

_WARM_UP, _ROUNDS = 2, 7
_CHECKED, _SMALL, _LARGE = 30, 300, 3000
_SCRIPT = """
import os, sys, neo4j
uri, user, password = (os.environ[f"PLAIN_{key}"] for key in ("URI", "USER", "PASSWORD"))
with neo4j.GraphDatabase.driver(uri, auth=(user, password)) as driver:
    for record in driver.execute_query(sys.argv[1], id=sys.argv[2]).records:
        print(record.data())
"""
_ASKED = {
    "queue": "MATCH (f:DaemonMade:Finding {status: 'open'}) RETURN f ORDER BY f.weight DESC",
    "show": "MATCH (f:DaemonMade:Finding {id: $id})-[:ABOUT]->(claim) RETURN f, collect(claim)",
}


def measure(bench: Bench) -> Iterator[Figure]:
    yield from _commands(bench)
    yield _debate_page(bench)


def _commands(bench: Bench) -> Iterator[Figure]:
    bench.imported(generate(1000, joined=False))
    bench.timed_pass()
    home, address = bench.workspace.home, bench.workspace.database.address
    (file := home / "small.argdown").write_text(dumps(_debates(_CHECKED)[0].graph, []), encoding="utf-8")
    finding = bench.heaviest("sorry-frontier").id
    lines = {
        "queue": [*DAEMONS, "queue"],
        "show": [*DAEMONS, "show", finding],
        "check": [*DAEMONS, "check", "staleness", "--file", str(file)],
        "help": [*DAEMONS, "--help"],
        **{
            f"{name} script": [sys.executable, "-c", _SCRIPT, query, finding]
            for name, query in _ASKED.items()
        },
    }
    plain = {"PLAIN_URI": address.uri, "PLAIN_USER": address.username, "PLAIN_PASSWORD": address.password}
    run = partial(subprocess.run, env=environment(home) | plain, stdout=subprocess.DEVNULL, check=True)
    took = medians({name: partial(run, line) for name, line in lines.items()}, _WARM_UP, _ROUNDS)
    for name in _ASKED:
        yield Figure(f"`daemons {name}`, against a script that asks", took[name], took[f"{name} script"], 2)
    yield Figure(
        f"`check staleness --file` on {_CHECKED} claims, against `--help`", took["check"], took["help"], 3
    )


def _debate_page(bench: Bench) -> Figure:
    sample, (large, small) = _debates(_LARGE, _SMALL)
    bench.imported(sample)
    with fetcher(bench) as fetch:
        took = medians(
            {top: partial(fetch, f"/debate?id={top}") for top in (large, small)}, _WARM_UP, _ROUNDS
        )
    return Figure(f"a debate's page at {_LARGE:,} claims, against {_SMALL}", took[large], took[small], 3)


def _debates(*sizes: int) -> tuple[Sample, list[str]]:
    """A tree of each size, and the trees' conclusions."""
    sample, random, tops = Sample(), Random(1), []
    for size in sizes:
        claims = [sample.claim()]
        while len(claims) < size:
            side = random.choice(("SUPPORTS", "ATTACKS"))
            sample.argue([premise := sample.claim()], side, random.choice(claims))
            claims.append(premise)
        tops.append(claims[0])
    return sample, tops
