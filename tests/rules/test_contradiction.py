import pytest

from daemons.model.finding import Move
from daemons.rules.coherence import DAEMON
from tests.graphs import Sketch, observed

SAFE, UNSAFE = "The old bridge is safe for lorries.", "The old bridge is not safe for lorries."
either_way = pytest.mark.parametrize("nli", [True, False], ids=["nli", "no nli"])


def pair(a=SAFE, b=UNSAFE):
    return Sketch().claim("a", a).claim("b", b)


def flags(graph, nli=True):
    return observed(DAEMON, "unnoticed-contradiction", graph, nli={"enabled": nli})


@either_way
@pytest.mark.parametrize(
    "texts",
    [
        (SAFE, UNSAFE),
        (SAFE, "The old bridge is unsafe for lorries."),
        ("Tolls would increase traffic in town.", "Tolls would reduce traffic in town."),
        ("The repairs will take 3 weeks.", "The repairs will take eight weeks."),
        ("Most shoppers arrive on foot.", "Few shoppers arrive on foot."),
    ],
)
def test_a_negation_an_antonym_or_an_amount_is_flagged(texts, nli):
    (seen,) = flags(pair(*texts), nli)
    assert [signal.mechanism for signal in seen.signals] == ["embedding", "lexical", "nli"][: 2 + nli]
    assert seen.moves == (Move("contradicts"),)


@either_way
@pytest.mark.parametrize(
    "texts",
    [
        (UNSAFE, "The old bridge is unsafe for lorries."),
        (UNSAFE, "Is the old bridge safe for lorries?"),
        (SAFE, "The old bridge is or is not safe for lorries."),
        (UNSAFE, "The old bridge was safe for lorries."),
        (UNSAFE, "The old bridge should be safe for lorries."),
        (UNSAFE, "No, the old bridge isn't safe for lorries."),
        ("Some shops open on Sundays.", "Some shops do not open on Sundays."),
        ("Some shops open on Sundays.", "Not all shops open on Sundays."),
        ("If the tolls work, traffic falls.", "If the tolls do not work, traffic falls."),
        ("Rich people should pay the toll.", "Poor people should pay the toll."),
        ("Rents rose sharply in 2008.", "Rents rose sharply in 2019."),
        ("Gate 4 opens onto the square.", "Gate 5 opens onto the square."),
        ("Rents are rising in Leeds.", "Rents are not rising in York."),
        ("The clinic has a shortage of nurses.", "The clinic has a shortage of bandages."),
        ("That is true.", "That is not true."),
    ],
)
def test_claims_that_can_both_hold_are_left_alone(texts, nli):
    assert flags(pair(*texts), nli) == []


@pytest.mark.parametrize(
    "graph",
    [
        pair().attack("a", "b"),
        pair().link("b", "CONTRADICTS", "a"),
        pair().claim("copy", SAFE).attack("b", "copy"),
        pair().link("a", "SAME_AS", "twin").attack("twin", "b"),
        pair().claim("a", as_of="2001").claim("b", as_of="2024"),
        pair().claim("a", by="x").link("b", "ATTRIBUTED_TO", "x"),
        pair("I drive a van to work.", "I do not drive a van to work.").claim("a", by="x").claim("b", by="y"),
    ],
)
def test_what_the_graph_has_noticed_or_explains_is_left_alone(graph):
    assert flags(graph) == []


def test_only_the_model_may_bridge_a_further_word_and_not_within_one_speaker():
    graph = pair(b="The old bridge is not safe for heavy lorries.")
    assert (len(flags(graph)), flags(graph, nli=False)) == (1, [])
    assert flags(graph.claim("a", by="x").claim("b", by="x")) == []


def test_many_copies_among_many_claims_are_one_finding():
    graph = Sketch()
    for n in range(60):
        graph.claim(f"a{n}", SAFE).claim(f"b{n}", UNSAFE).claim(
            f"c{n}", f"The old bridge {n} is for lorries."
        )
    assert [seen.about for seen in flags(graph)] == [("a0", "b0")]
