"""Daemons for tests. Their rules run in a spawned child, which imports this module."""

import os
import threading
from dataclasses import replace

from daemons.errors import Blocked
from daemons.model.change import AddEdge
from daemons.model.finding import Observation, Signal
from daemons.model.witness import Unlinked
from daemons.rules import reuse, staleness
from daemons.rules.spec import Rule
from tests.graphs import Sketch


def expired_claims(count):
    sketch = Sketch().claim("sound")
    for n in range(count):
        sketch.claim(f"old{n}", valid_until="2020-01-01")
    return sketch


def staleness_that(find):
    """The staleness daemon, with `find` in the place of its rule for expired claims."""
    return replace(staleness.DAEMON, rules=(Rule("expired", find),))


def reuse_that(find, **changes):
    return replace(reuse.DAEMON, rules=(Rule("same-claim", find),), **changes)


def raises(scene):
    raise ValueError("a fault in the rule")


def dies(scene):
    os._exit(7)


def hangs(scene):
    threading.Event().wait()


def lacks_a_model(scene):
    raise Blocked("no model")


def _same(scene, first, second):
    graph = scene.graph
    link = graph.edge(graph.claims.index[first], "SAME_AS", graph.claims.index[second])
    signals = (Signal("lexical", "words", 1.0, "alike"), Signal("embedding", "meaning", 1.0, "alike", "m"))
    yield Observation(
        about=(first, second),
        summary="One point.",
        witness=(Unlinked(link),),
        signals=signals,
        change=(AddEdge(link),),
    )


def pairs(scene):
    return _same(scene, "x", "y")


def pairs_backwards(scene):
    return _same(scene, "y", "x")
