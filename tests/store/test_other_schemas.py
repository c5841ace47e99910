"""Graphs as other people build them: what `init` makes of each, and that nothing unseen passes as sound."""

import pytest

from daemons.errors import BadInput, Refused
from daemons.gate.tiers import Tier
from daemons.model.change import AddEdge, AddNode, RemoveEdge, SetProperty
from daemons.model.fragment import Ref, edge
from daemons.runs.snapshot import take_snapshot
from daemons.store.unseen import unseen
from tests.store.test_mapping import theirs

TOP, PRO, CON = "The square should be closed.", "Most shoppers arrive on foot.", "Buses need it to turn."
AIF = """
CREATE (top:Node:INode {nodeID: '1', text: $top})
CREATE (:Node:INode {nodeID: '2', text: $pro})-[:EDGE]->(:Node:RA {nodeID: '4'})-[:EDGE]->(top)
CREATE (:Node:INode {nodeID: '3', text: $con})-[:EDGE]->(:Node:CA {nodeID: '5'})-[:EDGE]->(top)
"""
IBIS = """
CREATE (top:Position {uuid: randomUUID(), text: $top})
CREATE (top)-[:RESPONDS_TO]->(:Issue {uuid: randomUUID(), text: 'What is to be done?'})
CREATE (:Argument {uuid: randomUUID(), text: $pro})-[:SUPPORTS]->(top)
CREATE (:Argument {uuid: randomUUID(), text: $con})-[:OBJECTS_TO]->(top)
"""
AIF_BY_PROPERTY = """
CREATE (top:Node {nodeID: '1', type: 'I', text: $top})<-[:TO]-(:Node {nodeID: '6', type: 'YA'})
CREATE (:Node {nodeID: '2', type: 'I', text: $pro})-[:TO]->(:Node {nodeID: '4', type: 'RA'})-[:TO]->(top)
CREATE (:Node {nodeID: '3', type: 'I', text: $con})-[:TO]->(:Node {nodeID: '5', type: 'CA'})-[:TO]->(top)
"""
DISCOURSE = """
CREATE (q:QUESTION {uid: 'q', title: 'What is to be done?'})
CREATE (top:CLAIM {uid: 'top', title: $top})-[:ADDRESSES]->(q)
CREATE (pro:EVIDENCE {uid: 'pro', title: $pro})-[:SUPPORTS]->(top), (pro)-[:INFORMS]->(q)
CREATE (:EVIDENCE {uid: 'con', title: $con})-[:OPPOSES]->(top)
CREATE (pro)-[:DERIVED_FROM]->(:SOURCE {uid: 's', title: 'A count', date: '3/14/2024', status: 'Retracted'})
"""
TREE = """
CREATE (top:Claim {title: $top, votes: 3}), (:Person {name: 'Ann'})-[:WROTE]->(top), (:Person {name: 'Ann'})
CREATE (top)-[:PRO]->(:Claim {title: $pro, votes: 2}), (top)-[:CON]->(:Claim {title: $con, votes: 1})
"""
OURS = """
CREATE (top:Claim {id: 'top', text: $top, kind: 'Proposal'})
CREATE (:Claim {id: 'pro', text: $pro})-[:SUPPORTS]->(top), (:Claim {id: 'con', text: $con})-[:ATTACKS]->(top)
"""


def build(world, cypher):
    world.cypher(cypher, top=TOP, pro=PRO, con=CON)


def init(world):
    drafted = world.json("init")
    world.configure((world.home / "daemons.toml").read_text())
    return drafted


def steps(world):
    graph = take_snapshot(world.space).scene.graph
    return {
        (graph.text[premise], type_, graph.text[conclusion])
        for type_ in ("SUPPORTS", "ATTACKS")
        for argument, conclusion in graph[type_].pairs()
        for premise in graph["PREMISE_OF"].into(argument)
    }


def write(world, *change):
    world.act(lambda tx: (tx.apply(change, Tier.IMPORT), tx.log("test", "test", {})))


@pytest.mark.parametrize(
    ("cypher", "doubts", "hidden"),
    [
        (AIF, [], ""),
        (AIF_BY_PROPERTY, [], "TO from Node {type: 'YA'} to Node {type: 'I'}"),
        (IBIS, [], ""),
        (DISCOURSE, [], ""),
        (TREE, ["'title' stands in", "the nodes of Person apart"], "WROTE from Person to Claim"),
    ],
    ids=["aif", "aif by property", "ibis", "discourse graph", "tree"],
)
def test_a_draft_reads_each_side_the_right_way_round_and_says_what_it_lacks(world, cypher, doubts, hidden):
    build(world, cypher)
    assert all(part in doubt for part, doubt in zip(doubts, init(world)["doubts"], strict=True))
    assert steps(world) == {(PRO, "SUPPORTS", TOP), (CON, "ATTACKS", TOP)}
    assert "".join(unseen(world.space.database)).partition("name: ")[2] == hidden


def test_a_new_argument_gets_the_label_of_its_side_and_cannot_change_sides(world):
    build(world, AIF)
    init(world)
    write(
        world,
        AddNode(Ref("Argument", "new")),
        AddEdge(edge("2", "PREMISE_OF", "new")),
        AddEdge(edge("new", "ATTACKS", "3")),
    )
    assert world.cypher("MATCH (n {nodeID: 'new'}) RETURN labels(n) AS held") == [{"held": ["CA"]}]
    assert world.read(lambda reader: reader.is_plain(Ref("Argument", "new")))
    with pytest.raises(Refused, match="labelled RA"):
        write(world, RemoveEdge(edge("new", "ATTACKS", "3")), AddEdge(edge("new", "SUPPORTS", "3")))


def test_a_flip_and_its_undo_keep_to_the_property_that_gives_an_arguments_side(world):
    build(world, AIF_BY_PROPERTY)
    init(world)
    before = theirs(world)
    flip = world.json("edit", "3", "--as", "Ada", "--move", "flip")
    assert world.cypher("MATCH (n:Node {nodeID: '5'}) RETURN n.type AS type") == [{"type": "RA"}]
    world.decide("undo", flip["id"])
    assert theirs(world) == before


def test_a_question_holds_its_answers_together_and_they_are_rivals_only_if_the_mapping_says_so(world):
    build(world, DISCOURSE)
    world.cypher(
        "MATCH (q:QUESTION), (top:CLAIM) CREATE (ann:Person {uid: 'ann'})-[:MADE]->(top), "
        "(ann)-[:MADE]->(:CLAIM {uid: 'rival', title: 'The square should stay open.'})-[:ADDRESSES]->(q)"
    )
    assert init(world)["mapping"]["kind_labels"] == {"question": "QUESTION", "fact": "EVIDENCE"}
    before = theirs(world)
    listed = [world.json("debates")]
    edit = world.json("edit", "pro", "--as", "Ada", "--move", "kind", "--with", "kind=value")
    listed.append(world.json("debates"))
    assert [one["title"] for each in listed for one in each["debates"]] == ["What is to be done?"] * 2
    world.decide("undo", edit["id"])
    assert theirs(world) == before
    world.run("staleness", "coherence")
    assert [record.props["rule"] for record in world.queue()] == ["withdrawn-source"]
    settings = (world.home / "daemons.toml").read_text()
    world.configure(settings.replace("exclusive_answers = false", "exclusive_answers = true"))
    world.run("coherence")
    assert [sorted(one.props["about"]) for one in world.queue("inconsistent-author")] == [["rival", "top"]]
    with pytest.raises(Refused, match="no link to remove"):
        write(world, RemoveEdge(edge("rival", "CONTRADICTS", "top")))


def test_our_labels_with_direct_links_and_no_mapping_are_pointed_out(world):
    build(world, OURS)
    with pytest.raises(BadInput, match="straight from claim to claim"):
        take_snapshot(world.space)
    world.cypher(
        "MATCH (a {id: 'pro'}), (b {id: 'con'}) "
        "CREATE (a)-[:PREMISE_OF]->(:Argument {id: 'one'})-[:ATTACKS]->(b), (:Claim {id: 'wordless'})"
    )
    skipped, links = (u["reason"] for u in world.json("check", "coherence")["unchecked"] if not u["daemon"])
    assert skipped.startswith("claims skipped") and "SUPPORTS from Claim to Claim" in links
    assert "SUPPORTS from Claim to Claim" in " ".join(world.cli("run", "coherence").stderr.split())
    assert init(world)["written"]
    assert len(steps(world)) == 3 and list(unseen(world.space.database)) == []


def test_kinds_are_translated_both_ways(world):
    build(world, OURS)
    world.configure('[mapping.kinds]\npolicy = "Proposal"\nfact = "Observation"')
    before, top = theirs(world), Ref("Claim", "top")
    assert world.read(lambda reader: reader.node(top))["kind"] == "policy"
    write(world, SetProperty(top, "kind", "policy", "fact"))
    assert world.cypher("MATCH (c {id: 'top'}) RETURN c.kind AS kind") == [{"kind": "Observation"}]
    write(world, SetProperty(top, "kind", "fact", "policy"))
    assert theirs(world) == before


def test_a_finding_about_a_time_with_a_zone_can_be_decided(world):
    world.cypher(
        "UNWIND ['Z', '[Europe/Paris]'] AS zone "
        "CREATE (:Claim {id: zone, text: $text, valid_until: datetime('2021-01-01T10:00:00' + zone)})",
        text=TOP,
    )
    world.run("staleness")
    assert [world.decide("accept", record.id).done for record in world.queue("expired")] == [True, True]
