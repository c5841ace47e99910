from datetime import UTC, date, datetime

import pytest

from daemons.gate.tiers import Tier
from daemons.model.change import AddEdge, AddNode
from daemons.model.fragment import Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import ENDS
from daemons.store import snapshot
from tests.graphs import Sketch


def picture(graph):
    """All that a daemon can see, in no order."""
    nodes = {
        column.ref(i): {key: values[i] for key, values in column.props.items() if i in values}
        for column in graph.nodes.values()
        for i in range(len(column))
    }
    details = {"CITES": graph.passage, "USES_CONCEPT": graph.sense}
    edges = {
        graph.edge(start, type_, end): (bool(machine), type_ in details and details[type_](start, end))
        for type_ in ENDS
        for (start, end), machine in zip(graph[type_].pairs(), graph[type_].machine, strict=True)
    }
    return nodes, edges, dict(zip(graph.claims.ids, graph.text, strict=True))


def write(world, graph):
    """Exactly this graph, without what an import derives."""
    change = [AddNode(*item) for item in graph.nodes.items()] + [
        AddEdge(*item) for item in graph.edges.items()
    ]
    world.act(lambda tx: (tx.apply(change, Tier.IMPORT), tx.log("written", "graph", {})))


def debate():
    graph = Sketch().claim("p", by="ada", kind="fact", as_of="2020", reaffirmed_sources=["s"])
    graph.support(["p", "q"], "m").support("m", "c").attack("x", "c").argue("y", "UNDERCUTS", "a1")
    graph.link("p", "CITES", "s", passage="Nine in ten walk.")
    graph.node("Source", "s", retracted=True).link("ada", "OPPOSES", "bo")
    return graph.link("bo", "VOTED", "c", value=1).link("x", "REPHRASES", "y")


@pytest.mark.parametrize("page", [snapshot.PAGES[0], 2])
def test_the_snapshot_is_the_graph_that_was_written(world, monkeypatch, page):
    monkeypatch.setattr("daemons.store.database.PAGES", [page])
    assert picture(world.read(snapshot.read_graph)) == ({}, {}, {})
    write(world, graph := debate())
    world.cypher("MATCH (a:Claim {id: 'p'}), (b:Claim {id: 'q'}) CREATE (a)-[:SIMILAR_TO {daemon: 'd'}]->(b)")
    graph.link("p", "SIMILAR_TO", "q", daemon="d")
    assert picture(world.read(snapshot.read_graph)) == picture(ArgumentGraph.of(graph))


@pytest.fixture
def unconstrained(world):
    """A graph that was filled before its ids were made unique."""
    write(world, debate())
    world.cypher("DROP CONSTRAINT daemons_Claim_id IF EXISTS")
    yield world
    world.emptied()


@pytest.mark.changes_indexes
def test_the_snapshot_leaves_out_what_is_broken_and_keeps_the_rest(unconstrained):
    unconstrained.cypher(
        """MATCH (p:Claim {id: 'p'}), (q:Claim {id: 'q'}), (s:Source), (ada:Author {id: 'ada'})
        SET q.as_of = date('2020-02-03'), q.reviewed_at = datetime('2021-01-01T10:00Z')
        CREATE (p)-[:SUPPORTS]->(q), (s)-[:CITES]->(p), (p)-[:CITES]->(s), (p)-[:CITES]->(:Book {id: 'b'})
        FOREACH (props IN [{text: 'x'}, {id: 7, text: 'x'}, {id: ['l'], text: 'x'}, {id: 'mute'},
                {id: 'blank', text: ' '}, {id: 'number', text: 7},
                {id: 'twin', text: 'x'}, {id: 'twin', text: 'y'}] |
            CREATE (ada)-[:ASSERTS]->(c:Claim)-[:CITES]->(s) SET c = props, c.kind = 'value')"""
    )
    graph = debate().claim("q", as_of=date(2020, 2, 3), reviewed_at=datetime(2021, 1, 1, 10, tzinfo=UTC))
    seen = picture(unconstrained.read(snapshot.read_graph))
    assert seen == picture(ArgumentGraph.of(graph))
    assert type(seen[0][Ref("Claim", "q")]["as_of"]) is date
    near = unconstrained.read(lambda reader: reader.neighbourhood([Ref("Claim", "p")]))
    assert near.edges.keys() <= graph.edges.keys()
    assert {one.type for one in near.edges} == {
        "ASSERTS",
        "CITES",
        "OPPOSES",
        "PREMISE_OF",
        "SUPPORTS",
        "UNDERCUTS",
    }


def test_only_chains_of_support_feed_a_claim(world):
    write(world, debate().support("c", "m"))
    pairs = [(a, b) for a in "pmcxy" for b in "pmcxy" if a != b]
    fed = world.read(lambda reader: {a + b for a, b in pairs if reader.feeds(a, b)})
    assert fed == {"pm", "pc", "mc", "cm"}
