import json
from datetime import timedelta

from daemons.model.finding import Finding, Observation
from daemons.model.fragment import Fragment
from daemons.model.graph import ArgumentGraph
from daemons.rules import registry
from daemons.settings.llm import Llm
from daemons.signals.llm.brief import Brief
from daemons.signals.llm.instructions import instructions
from daemons.signals.llm.projection import MAX_SIZE
from tests.graphs import TODAY, Sketch


def content(fragment, today=TODAY):
    graph = ArgumentGraph.of(fragment)
    finding = Finding.of("reuse", "same-claim", Observation(about=("a", "b", "c"), summary=""), graph)
    return Brief.of(finding, graph, today, Llm()).request["messages"][0]["content"]


def crowded(count):
    sketch, worst = Sketch(), '"\\' * 3000
    for n in range(count):
        for claim in "abc":
            sketch.claim(claim, worst, by=f"{worst[:200]}{n}").link(
                claim, "ATTRIBUTED_TO", f"{worst[:200]}{n}"
            )
            sketch.claim(f"p{n}{claim}", worst).support([f"p{n}{claim}", "p0a"], claim, f"for{n}{claim}")
            sketch.attack(claim, f"p{n}{claim}", f"against{n}{claim}")
    return sketch


def test_one_bound_holds_at_any_size_and_the_order_of_the_graph_does_not_enter():
    for count in (1, 4, 300):
        graph = crowded(count)
        backwards = Fragment(dict(reversed(graph.nodes.items())), dict(reversed(graph.edges.items())))
        assert content(graph) == content(backwards)
        assert len(content(graph)[0]["text"]) <= MAX_SIZE


def test_the_date_comes_last_nothing_is_cached_and_hidden_characters_are_not_sent():
    graph = Sketch().claim("a", "Tolls\u202e work\U000e0041\ud800.").support(["a", "b"], "c")
    (prefix, question), (same, later) = content(graph), content(graph, TODAY + timedelta(days=1))
    assert prefix == same and "cache_control" not in prefix and question != later
    assert json.loads(prefix["text"])["claims"][0] == {"handle": "c1", "text": "Tolls work ."}


def test_every_rule_that_asks_has_instructions_of_its_own():
    asking = [rule.name for daemon in registry.installed() for rule in daemon.rules if rule.asks]
    assert len({instructions(rule).hash for rule in asking}) == len(asking) == 7
