import pytest

from daemons.model.change import AddEdge
from daemons.model.fragment import edge
from daemons.rules.strawman import DAEMON
from daemons.rules.strawman.renderings import renderings
from tests.graphs import Sketch, observed, scene

SAID, STRAW = "Some landlords neglect their flats.", "All landlords neglect their flats."
both_ways = pytest.mark.parametrize("nli", [True, False])


def debate(said=SAID, straw=STRAW, to="ada"):
    return (
        Sketch()
        .claim("said", said, by="ada")
        .claim("straw", straw, by="bo")
        .link("straw", "ATTRIBUTED_TO", to)
    )


def proposals(graph, nli=False):
    return observed(DAEMON, "misrepresentation", graph, nli={"enabled": nli})


@both_ways
@pytest.mark.parametrize(
    ("said", "straw", "kind", "judged"),
    [
        (SAID, "Ada says that all landlords neglect their flats.", "overstatement", True),
        ("Ada thinks the toll should be cut.", "The toll should be abolished.", "overstatement", True),
        ("The river is safe for swimmers.", "The river is not safe for swimmers.", "reversal", True),
        (
            "Guards should carry guns only at airports if ordered.",
            "Guards should carry guns at airports.",
            "dropped_limit",
            False,
        ),
        ("I never said that the mill should close.", "The mill should close.", "disowned", False),
    ],
)
def test_a_distortion_is_proposed_with_both_texts_and_its_signals_apart(said, straw, kind, judged, nli):
    (seen,) = proposals(debate(said, straw), nli)
    assert seen.change == (AddEdge(edge("straw", "MISREPRESENTS", "said")),)
    assert straw in seen.evidence[0]
    assert said in seen.evidence[1]
    assert [s.mechanism for s in seen.signals] == ["embedding", "lexical", *["nli"] * (nli and judged)]
    assert seen.signals[1].name == kind


def test_aliases_are_one_person():
    graph = debate(to="a. lovelace")
    assert proposals(graph) == []
    assert len(proposals(graph.link("a. lovelace", "ALIAS_OF", "ada"))) == 1
    assert proposals(graph.link("a. lovelace", "ASSERTS", "straw")) == []


@both_ways
@pytest.mark.parametrize(
    "graph",
    [
        debate(STRAW, SAID),
        debate(straw="Do all landlords neglect their flats?"),
        debate("That is sometimes true.", "That is always true."),
        debate("The tenants claim that some landlords neglect their flats."),
        debate("Bo never said that the mill should close.", "The mill should close."),
        debate("We should cut the tax on fuel.", "We should abolish the tax on land."),
        debate().node("Author", "ada", placeholder=True),
        debate().claim("copy", STRAW, by="ada"),
        debate().claim("more", "Every landlord neglects their flats.", by="ada"),
        debate().claim("twin", "Rented homes are left to rot.", by="ada").link("twin", "SAME_AS", "straw"),
        debate().link("said", "ATTRIBUTED_TO", "cy"),
        debate().link("straw", "MISREPRESENTS", "said"),
        debate().claim("said", as_of="2019").claim("straw", as_of="2024"),
    ],
)
def test_near_misses_are_left_alone(graph, nli):
    assert proposals(graph, nli) == []


def test_a_prolific_author_is_searched_and_not_read_through():
    graph = debate()
    for number in range(2000):
        graph.claim(f"c{number}", f"Landlords own flats in block {number}.", by="ada")
    (rendering,) = renderings(scene(graph))
    assert len(rendering.own) <= 40
    assert [seen.about for seen in proposals(graph)] == [("straw", "said")]


def test_the_proposal_passes_the_gate_and_is_accepted_and_undone(world):
    world.load(debate())
    before = world.export()
    world.run("strawman")
    (record,) = world.queue("misrepresentation")
    assert world.export() == before
    world.decide("accept", record.id)
    assert "MISREPRESENTS" in world.export()
    world.run("strawman")
    assert world.queue() == []
    world.decide("undo", record.id)
    assert world.export() == before
