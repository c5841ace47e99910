import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemons.errors import Stale
from daemons.model.change import AddEdge, AddNode, RemoveEdge, RemoveNode, SetProperty, applied, inverse
from daemons.model.codec import canonical, decode, encode
from daemons.model.fragment import Edge, Fragment, Ref, edge
from daemons.model.witness import Degree, Linked, Passed, Ring, Unlinked, Valued
from tests.graphs import Sketch

TEXT = st.sampled_from(["is", "Ref", "values"]) | st.text(max_size=4)
VALUES = (
    TEXT
    | st.integers()
    | st.booleans()
    | st.floats(allow_nan=False)
    | st.dates()
    | st.datetimes().map(lambda moment: moment.replace(fold=0))
    | st.lists(TEXT)
)
PROPS = st.dictionaries(TEXT, VALUES, max_size=2)
REFS = st.builds(Ref, st.just("Claim"), TEXT)
EDGES = st.builds(Edge, st.just("SAME_AS"), REFS, REFS)
FACTS = st.one_of(
    st.builds(Linked, EDGES),
    st.builds(Unlinked, EDGES),
    st.builds(Ring, st.tuples(EDGES, EDGES)),
    st.builds(Degree, REFS, TEXT, st.just("in"), st.integers()),
    st.builds(Valued, REFS, TEXT, st.none() | VALUES),
    st.builds(Passed, REFS, TEXT, VALUES, st.integers()),
)
A, B, LINK = Ref("Claim", "a"), Ref("Claim", "b"), edge("a", "SAME_AS", "b")
START = applied(Sketch().link("a", "SAME_AS", "b"), [])


@st.composite
def changes(draw):
    change = []
    for _ in range(draw(st.integers(1, 6))):
        now = applied(START, change)
        nodes, key = st.sampled_from([A, B]), draw(st.just("text") | TEXT)
        new, link, node = Ref("Source", draw(TEXT)), Edge("SAME_AS", draw(nodes), draw(nodes)), draw(nodes)
        options = [
            RemoveNode(new, now.nodes[new]) if new in now.nodes else AddNode(new, draw(PROPS)),
            RemoveEdge(link, now.edges[link]) if link in now.edges else AddEdge(link, draw(PROPS)),
            SetProperty(node, key, now.nodes[node].get(key), draw(st.none() | VALUES)),
        ]
        change.append(options[draw(st.integers(0, 2))])
    return change


@settings(max_examples=50)
@given(changes())
def test_a_change_and_its_inverse_leave_the_graph_as_it_was(change):
    assert applied(applied(START, change), inverse(change)) == Fragment(START.nodes, START.edges)
    assert inverse(inverse(change)) == change


@settings(max_examples=50)
@given(changes(), st.lists(FACTS, max_size=3))
def test_operations_and_facts_come_back_from_json_as_they_were(change, facts):
    items = [*change, *inverse(change), *facts]
    back = decode(json.loads(canonical(encode(items))))
    assert back == items
    assert ascii(back[2 * len(change) :]) == ascii(facts)


@pytest.mark.parametrize(
    "operation",
    [
        AddNode(A),
        AddEdge(LINK),
        AddEdge(edge("a", "SAME_AS", "gone")),
        RemoveNode(A, {"text": "Other."}),
        RemoveEdge(LINK, {"daemon": "d"}),
        SetProperty(A, "text", None, "Other."),
        SetProperty(Ref("Claim", "gone"), "kind", None, "fact"),
    ],
)
def test_an_operation_that_finds_something_else_is_stale(operation):
    with pytest.raises(Stale):
        applied(START, [operation])
