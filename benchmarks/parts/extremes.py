"""Shapes that break a recursive or a path-listing search, through `import` and a real run."""

from collections.abc import Iterator
from itertools import pairwise, permutations

from benchmarks.bench import Bench, Figure
from benchmarks.sample import Sample

_DEPTH = 50_000
_TANGLED = 100


def measure(bench: Bench) -> Iterator[Figure]:
    shapes = {f"a chain {_DEPTH:,} deep": _chain, f"{_TANGLED} claims that all support each other": _tangle}
    for name, make in shapes.items():
        yield Figure(f"{name}: import", bench.imported(sample := make()).seconds)
        yield Figure(f"{name}: whole run", bench.timed_pass()[0])
        raised = bench.cypher("MATCH (f:DaemonMade:Finding)-[:ABOUT]->(c) RETURN [f.rule, c.id]")
        sample.require_found({(rule, claim) for rule, claim in raised}, "the run")


def _chain() -> Sample:
    sample = Sample()
    claims = [sample.claim(sorry=True), *(sample.claim() for _ in range(_DEPTH))]
    for premise, conclusion in pairwise(claims):
        sample.argue([premise], "SUPPORTS", conclusion)
    sample.plant("sorry-frontier", claims[0])
    return sample


def _tangle() -> Sample:
    sample = Sample()
    claims = [sample.claim() for _ in range(_TANGLED)]
    for premise, conclusion in permutations(claims, 2):
        sample.argue([premise], "SUPPORTS", conclusion)
    sample.plant("circular-support", *claims)
    return sample
