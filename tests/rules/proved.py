"""Checks that the tests of every proved rule share."""

from datetime import date

from daemons.model.codec import canonical, decode, encode
from daemons.model.finding import Finding
from daemons.model.fragment import Fragment
from daemons.model.graph import ArgumentGraph
from tests.graphs import TODAY, observed, scene

JUNK = ["", "soon", "2020-13", -1, 10**30, 1.5, float("nan"), True, False, [], ["a", 1], b"\xff", date.min]


def about(daemon, rule, sketch, **settings):
    return sorted(seen.about for seen in observed(daemon, rule, sketch, **settings))


def unchecked(daemon, rule, sketch):
    (chosen,) = [r for r in daemon.rules if r.name == rule]
    return sum(getattr(item, "count", 0) for item in chosen.find(scene(sketch)))


def stands(seen, sketch):
    graph = ArgumentGraph.of(sketch)
    return all(fact.holds(graph, TODAY) for fact in seen.witness)


def findings(daemon, sketch, today=TODAY):
    graph = ArgumentGraph.of(sketch)
    rules = [rule for rule in daemon.rules if not rule.conclude]
    found = [(r.name, seen) for r in rules for seen in observed(daemon, r.name, sketch, today)]
    for _, seen in found:
        assert canonical(encode(decode(encode(seen.witness)))) == canonical(encode(seen.witness))
    return {
        Finding.of(daemon.name, rule, seen, graph).id: (
            rule,
            seen.about,
            seen.summary,
            seen.evidence,
            seen.moves,
        )
        for rule, seen in found
    }


def backwards(sketch):
    return Fragment(dict(reversed(sketch.nodes.items())), dict(reversed(sketch.edges.items())))
