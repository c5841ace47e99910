"""Each promised property, on seeded random graphs that are dense with cycles, repeats and undercuts."""

import random
from copy import deepcopy
from itertools import pairwise

import pytest

from daemons.model.fragment import Fragment, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.strength import Strengths
from tests.graphs import Sketch

SEEDS = range(150)
NOISE = 1e-12


def measured(fragment):
    graph = ArgumentGraph.of(fragment)
    strengths = Strengths(graph)
    return {id_: strengths[i] for i, id_ in enumerate(graph.claims.ids)}


def tangled(seed):
    rng, graph = random.Random(seed), Sketch()
    claims, arguments = [f"c{i}" for i in range(rng.randint(3, 9))], []
    for claim in claims:
        props = rng.choice([{}, {}, {"sorry": True}, {"terminus": "value"}])
        graph.claim(claim, "Said twice." if rng.random() < 0.15 else None, **props)
        if rng.random() < 0.2:
            graph.link(claim, "CITES", f"s{claim}").node("Source", f"s{claim}", retracted=rng.random() < 0.5)
    for i in range(rng.randint(1, 12)):
        type_ = rng.choice(["SUPPORTS", "SUPPORTS", "ATTACKS", "UNDERCUTS" if arguments else "ATTACKS"])
        target = rng.choice(arguments if type_ == "UNDERCUTS" else claims)
        premises = rng.sample(claims, rng.choice([1, 1, 2]))
        graph.argue(premises, type_, target, f"x{i}")
        arguments.append(f"x{i}")
    for type_ in ("SAME_AS", "REUSES"):
        if rng.random() < 0.3:
            graph.link(claims[0], type_, rng.choice(claims[1:]))
    return rng, graph, claims


def aimed(graph, *types):
    return [(link.start.id, link.type, link.end.id) for link in graph.edges if link.type in types]


def premises_of(graph, argument):
    return [start for start, _, end in aimed(graph, "PREMISE_OF") if end == argument]


def test_the_numbers_are_df_quad():
    graph = Sketch().support("p", "c").support("q", "c").attack("r", "c").attack("c", "d")
    assert measured(graph) == {"p": 0.5, "q": 0.5, "r": 0.5, "c": 0.625, "d": 0.1875}


def test_support_never_lowers_and_attack_never_raises():
    moved = 0
    for seed in SEEDS:
        rng, graph, claims = tangled(seed)
        before = measured(graph)
        for type_, sign in (("SUPPORTS", 1), ("ATTACKS", -1)):
            target, premises = rng.choice(claims), rng.sample(claims, rng.choice([1, 2]))
            gain = sign * (measured(deepcopy(graph).argue(premises, type_, target))[target] - before[target])
            assert gain >= -NOISE, seed
            moved += gain > NOISE
    assert moved > len(SEEDS)


def test_an_undercut_weakens_its_argument():
    assert measured(Sketch().support("p", "c", "x").argue("u", "UNDERCUTS", "x"))["c"] == 0.625
    for seed in SEEDS:
        rng, graph, claims = tangled(seed)
        argument, type_, target = rng.choice(aimed(graph, "SUPPORTS", "ATTACKS"))
        before = measured(graph)[target]
        gain = measured(graph.argue(rng.choice(claims), "UNDERCUTS", argument))[target] - before
        assert (gain if type_ == "SUPPORTS" else -gain) <= NOISE, seed


def test_linked_premises_are_a_conjunction_and_separate_ones_corroborate():
    for seed in SEEDS:
        _, graph, claims = tangled(seed)
        p, q = claims[-1], "fresh"
        graph.support([p, q], "linked").support(p, "apart").support(q, "apart")
        found = measured(graph.support(p, "by p").support(q, "by q"))
        assert found["linked"] == min(found["by p"], found["by q"])
        assert found["apart"] >= max(found["by p"], found["by q"])
        assert found["apart"] > found["linked"]


def test_splitting_a_premise_gains_nothing():
    for seed in SEEDS:
        rng, graph, _ = tangled(seed)
        argument = rng.choice(aimed(graph, "SUPPORTS", "ATTACKS", "UNDERCUTS"))[0]
        whole = measured(deepcopy(graph).link("both", "PREMISE_OF", argument))
        split = measured(graph.link("one", "PREMISE_OF", argument).link("two", "PREMISE_OF", argument))
        assert all(split[claim] == whole[claim] for claim in whole.keys() - {"both"}), seed


@pytest.mark.parametrize("way", ["same claims", "SAME_AS"])
def test_repeating_an_argument_changes_nothing(way):
    for seed in SEEDS:
        rng, graph, _ = tangled(seed)
        before = measured(graph)
        argument, type_, target = rng.choice(aimed(graph, "SUPPORTS", "ATTACKS", "UNDERCUTS"))
        premises = premises_of(graph, argument)
        if way == "SAME_AS":
            for premise in premises:
                graph.link(f"{premise} again", "SAME_AS", premise)
            premises = [f"{premise} again" for premise in premises]
        assert before.items() <= measured(graph.argue(premises, type_, target)).items(), seed


def test_the_same_words_count_once_as_their_strongest_telling():
    for seed in SEEDS:
        rng, graph, claims = tangled(seed)
        type_, target = rng.choice(["SUPPORTS", "ATTACKS"]), rng.choice(claims)
        before = measured(graph.claim("p", "Rents rose.").argue("p", type_, target))
        after = measured(graph.claim("q", " rents  ROSE").argue("q", type_, target))
        assert before.items() <= after.items(), seed
    graph = Sketch().claim("p", "So.").claim("q", "So.").attack("r", "p").support("p", "c").support("q", "c")
    assert measured(graph)["c"] == 0.75
    assert measured(graph.link("p", "SAME_AS", "q"))["c"] == 0.625


def test_a_ring_alone_stays_at_its_base():
    for size in (1, 2, 7):
        graph = Sketch()
        for i in range(size):
            graph.support(f"c{i}", f"c{(i + 1) % size}")
        assert set(measured(graph).values()) == {0.5}
    assert measured(Sketch().claim("p", "So.").claim("c", "so").support("p", "c"))["c"] == 0.5


def test_closing_a_ring_raises_no_member():
    for seed in range(400):
        rng, graph, claims = tangled(seed)
        ring = rng.sample(claims, rng.randint(1, 3))
        for premise, target in pairwise(ring):
            graph.support(premise, target)
        before, after = measured(graph), measured(graph.support(ring[-1], ring[0]))
        assert all(after[member] <= before[member] + NOISE for member in ring), seed


def test_neither_order_nor_a_commit_tier_write_moves_anything():
    for seed in SEEDS:
        rng, graph, claims = tangled(seed)
        before = measured(graph)
        assert all(0 <= value <= 1 for value in before.values())
        graph.link(claims[0], "SIMILAR_TO", claims[1]).link("Ann", "ALIAS_OF", "ann")
        nodes, edges = (rng.sample(list(part.items()), len(part)) for part in (graph.nodes, graph.edges))
        assert measured(Fragment(dict(nodes), dict(edges))) == before, seed


def test_cycles_of_attack_and_of_undercut_have_an_answer():
    graph = Sketch().attack("a", "b").attack("b", "a").attack("self", "self")
    graph.argue("u", "UNDERCUTS", "y", "x").argue("u", "UNDERCUTS", "x", "y")
    assert measured(graph) == {"a": 0.25, "b": 0.25, "self": 0.25, "u": 0.5}


def test_bases_and_reuse():
    graph = Sketch().claim("end", terminus="value").claim("sorry", sorry=True).link("cited", "CITES", "good")
    graph.node("Source", "bad", retracted=True).link("misled", "CITES", "bad").link("kept", "CITES", "bad")
    graph.claim("kept", reaffirmed_sources=["bad"]).support("end", "lender").link("new", "REUSES", "lender")
    wanted = {"end": 0.8, "cited": 0.7, "kept": 0.5, "misled": 0.3, "sorry": 0.2, "lender": 0.9, "new": 0.9}
    assert measured(graph) == pytest.approx(wanted)
    assert measured(Fragment({Ref("Author", "a"): {}})) == {}


def test_a_long_chain_needs_no_recursion():
    graph = Sketch()
    for i in range(50_000):
        graph.attack(f"c{i}", f"c{i + 1}", f"x{i}")
    assert measured(graph)["c50000"] == pytest.approx(1 / 3)
