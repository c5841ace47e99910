from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemons.model.graph import ArgumentGraph
from daemons.model.load import FADE, load, resting_on
from tests.graphs import Sketch


def loads(sketch):
    graph = ArgumentGraph.of(sketch)
    return dict(zip(graph.claims.ids, load(graph).tolist(), strict=True))


def test_an_empty_graph_has_no_load_and_a_lone_claim_weighs_one():
    assert loads(Sketch()) == {}
    assert loads(Sketch().claim("c")) == {"c": 1}


def test_a_conclusion_weighs_its_debate_and_shares_it_among_arguments_then_premises():
    found = loads(Sketch().support(["p", "q"], "top").attack("con", "top"))
    assert found == pytest.approx({"top": 4, "con": 2 * FADE, "p": FADE, "q": FADE})


def test_a_main_reason_outranks_a_deep_leaf_and_a_reason_in_a_small_debate():
    sketch = Sketch().support("main", "c0").support("aside", "small")
    for i in range(8):
        sketch.support(f"c{i + 1}", f"c{i}")
    found = loads(sketch)
    assert found["main"] > found["aside"] > found["c8"]


def test_a_claim_reached_by_two_paths_is_counted_once():
    assert loads(Sketch().support("l", "t").support("r", "t").support("x", "l").support("x", "r"))["t"] == 4


def test_an_undercut_is_part_of_the_debate():
    found = loads(Sketch().support("p", "top", "arg").argue("u", "UNDERCUTS", "arg"))
    assert found["top"] == 3
    assert found["u"] > 0


def test_a_dense_tangle_shares_its_weight_evenly():
    sketch = Sketch()
    for a, b in permutations(range(60), 2):
        sketch.support(f"c{a}", f"c{b}", f"{a}-{b}")
    assert set(loads(sketch).values()) == {1}


def test_a_chain_50_000_deep_fades_to_its_end():
    sketch = Sketch()
    for i in range(50_000):
        sketch.support(f"c{i + 1}", f"c{i}", f"a{i}")
    found = loads(sketch)
    assert found["c0"] == 50_001
    assert found["c2"] == pytest.approx(50_001 * FADE**2)
    assert 0 <= found["c50000"] < 1e-9


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abcdefg"), st.sampled_from("abcdefg")), min_size=1), st.randoms())
def test_load_reaches_every_claim_in_any_order_of_nodes(pairs, random):
    # This fails if SciPy stops numbering components in the order that `load` relies on.
    sketch = Sketch()
    for premise, target in pairs:
        sketch.support(premise, target)
    before = loads(sketch)
    sketch.nodes = dict(random.sample(list(sketch.nodes.items()), len(sketch.nodes)))
    assert loads(sketch) == pytest.approx(before)
    assert np.all(np.array(list(before.values())) > 0)


@pytest.mark.parametrize(("limit", "expected"), [(0, []), (1, ["m"]), (9, ["m", "z", "a"])])
def test_conclusions_resting_on_a_claim_come_nearest_first(limit, expected):
    sketch = Sketch().support("p", "z").support("p", "m").support("z", "a").support("a", "p").attack("p", "x")
    graph = ArgumentGraph.of(sketch)
    assert [graph.claims.ids[c] for c in resting_on(graph, graph.claims.index["p"], limit)] == expected
