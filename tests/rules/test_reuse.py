import pytest

from daemons.model.change import AddEdge
from daemons.model.fragment import Fragment, edge
from daemons.rules.reuse import DAEMON
from tests.graphs import Sketch, observed

POINT, AGAIN = "Most shoppers arrive on foot.", "Most of the shoppers come on foot."


def siblings(a=POINT, b=AGAIN):
    return Sketch().claim("a", a).claim("b", b).support("a", "top").support("b", "top")


def descent(a=POINT, b=AGAIN, reason="A survey counted the walkers."):
    graph = Sketch().claim("a", a).claim("b", b).claim("why", reason)
    return graph.support("a", "top", "use").support("why", "b")


def test_one_point_in_two_arguments_is_proposed_once_on_two_mechanisms():
    (seen,) = observed(DAEMON, "same-claim", siblings())
    assert seen.change == (AddEdge(edge("a", "SAME_AS", "b")),)
    assert [signal.mechanism for signal in seen.signals] == ["embedding", "lexical", "nli"]
    assert "Both support “Claim top.”" in seen.evidence[0]


def test_conclusions_that_are_the_same_count_as_one():
    graph = Sketch().claim("a", POINT).claim("b", AGAIN).attack("a", "x").attack("b", "y")
    assert observed(DAEMON, "same-claim", graph) == []
    assert len(observed(DAEMON, "same-claim", graph.link("x", "SAME_AS", "y"))) == 1


@pytest.mark.parametrize(
    "graph",
    [
        Sketch().claim("a", POINT).claim("b", AGAIN).support(["a", "b"], "top"),
        Sketch().claim("a", POINT).claim("b", AGAIN).support("a", "top").attack("b", "top"),
        siblings().link("b", "SAME_AS", "a"),
        siblings().attack("a", "b"),
        siblings().support("a", "b"),
        siblings().claim("a", kind="question"),
    ],
)
def test_like_claims_in_the_wrong_places_are_not_the_same(graph):
    assert observed(DAEMON, "same-claim", graph) == []


@pytest.mark.parametrize(("rule", "shape"), [("same-claim", siblings), ("existing-descent", descent)])
@pytest.mark.parametrize(
    "texts",
    [
        (POINT, "Most shoppers do not arrive on foot."),
        (POINT, "Do most shoppers arrive on foot?"),
        ("That is true.", "That is true."),
        ("The bypass plan looks good on paper.", "The bypass plan only looks good on paper."),
        ("Litter is the council's job.", "Litter is not only the council's job."),
        ("Poverty causes crime in cities.", "Crime causes poverty in cities."),
        ("The bypass opened in 2019.", "The bypass opened in 2021."),
        ("The road works will take 3 weeks.", "The road works will take 3 months."),
        ("The town clinic has a shortage of nurses.", "The town clinic has a shortage of bandages."),
        ("France pays for the new rail tunnel.", "Germany pays for the new rail tunnel."),
    ],
)
@pytest.mark.parametrize("nli", [True, False])
def test_near_twins_match_nothing(rule, shape, texts, nli):
    assert observed(DAEMON, rule, shape(*texts), nli={"enabled": nli}) == []


def test_one_authors_further_point_is_not_a_repeat():
    graph = siblings("The library was closed.", "The library was closed for urgent repairs.")
    assert len(observed(DAEMON, "same-claim", graph)) == 1
    assert observed(DAEMON, "same-claim", graph.claim("a", by="x").claim("b", by="x")) == []


def test_many_copies_give_one_proposal_each_in_any_order():
    graph = Sketch()
    for n in range(120):
        graph.claim(f"c{n}", POINT).support(f"c{n}", "top")
    backwards = Fragment(dict(reversed(graph.nodes.items())), dict(reversed(graph.edges.items())))
    one, other = ({seen.about for seen in observed(DAEMON, "same-claim", g)} for g in (graph, backwards))
    assert one == other
    assert len(one) == 119


def test_a_bare_premise_is_offered_the_support_of_its_twin():
    (seen,) = observed(DAEMON, "existing-descent", descent())
    assert seen.change == (AddEdge(edge("a", "REUSES", "b")),)
    assert "A survey counted the walkers." in seen.evidence[0]


def test_a_terminus_is_inherited_too():
    graph = Sketch().claim("a", POINT).claim("b", POINT, terminus="empirical").support("a", "top")
    (seen,) = observed(DAEMON, "existing-descent", graph)
    assert "empirical" in seen.evidence[0]


@pytest.mark.parametrize(
    "graph",
    [
        descent(reason="Who counted the walkers?"),
        descent("The high street is closed to cars.", "The high street should be closed to cars."),
        descent().support("other", "a"),
        descent().link("a", "REUSES", "b"),
        descent().support("top", "why"),
        descent().attack("b", "a"),
        descent().attack("b", "top"),
        descent().link("b", "PREMISE_OF", "use"),
        descent().claim("a", kind="fact").claim("b", kind="value"),
    ],
)
def test_a_twin_that_does_not_fit_is_not_offered(graph):
    assert observed(DAEMON, "existing-descent", graph) == []


@pytest.mark.parametrize("odd", [[1], 3.5, b"x", {"a": 1}])
def test_properties_of_any_type_are_survived(odd):
    graph = descent().claim("b", kind=odd, terminus=odd).claim("why", kind=odd)
    assert len(observed(DAEMON, "existing-descent", graph)) == 1
