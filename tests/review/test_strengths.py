import pytest

from daemons.errors import BadInput
from daemons.model.change import AddEdge, AddNode, RemoveEdge, SetProperty
from daemons.model.fragment import Ref, edge
from daemons.review import strength_reach
from daemons.review.strengths import explain, preview
from tests.graphs import Sketch
from tests.model.test_strength import measured, tangled


def numbers(world, change, about):
    rows = world.read(lambda reader: preview(reader, change, about))
    return [(row["claim"], row["before"], row["after"], row["exact"]) for row in rows]


def test_preview_and_explanation(world, monkeypatch):
    graph = Sketch().support("a", "b", "ab").support("b", "a", "ba").support("b", "top", "first")
    graph.support("b", "top", "second").argue("u", "UNDERCUTS", "first").attack("foe", "top", "no")
    world.load(graph.link("foe", "CITES", "s").support("other", "unrelated"))
    exported = world.export()

    assert numbers(world, [], ["a"]) == [("a", 0.5, 0.5, True)]
    retract = [RemoveEdge(edge("ba", "SUPPORTS", "a"))]
    assert numbers(world, retract, ["a"]) == [
        ("a", 0.5, 0.5, True),
        ("b", 0.5, 0.75, True),
        ("top", 0.275, 0.3375, True),
    ]
    withdraw = [SetProperty(Ref("Source", "s"), "retracted", None, True)]
    assert numbers(world, withdraw, []) == [("foe", 0.7, 0.3, True), ("top", 0.275, 0.475, True)]
    new = [AddNode(Ref("Claim", "n"), {"text": "New."}), AddEdge(edge("n", "REUSES", "unrelated"))]
    assert numbers(world, new, ["n"]) == [("n", None, 0.75, True)]
    assert world.export() == exported
    with pytest.raises(BadInput, match="nobody"):
        numbers(world, [], ["nobody"])

    view = world.json("strength", "top")
    assert [(one["argument"], one["why_not"], one["undercut"]) for one in view["for"]] == [
        ("first", None, True),
        ("second", "repeat", True),
    ]
    assert (view["strength"], view["support"], view["attack"]) == (0.275, 0.25, 0.7)
    assert "it repeats first" in world.cli("strength", "top").stdout
    assert "rests on this claim" in world.cli("strength", "a").stdout
    assert "nobody" in world.cli("strength", "nobody", code=2).stderr

    for limit in ("MAX_CLAIMS", "MAX_LINKS", "MAX_LEVELS"):
        with monkeypatch.context() as patch:
            patch.setattr(strength_reach, limit, 2)
            assert [row[3] for row in numbers(world, [], ["top"]) + numbers(world, [], ["u"])] == [
                False,
                True,
            ]
            assert not world.read(lambda reader: explain(reader, "top"))["exact"]
            assert world.json("strength", "top") == view


def tangles():
    whole = Sketch()
    for seed in range(6):
        graph = tangled(seed)[1]
        for (label, id_), props in graph.nodes.items():
            text = {"text": f"{seed} {props['text']}"} if label == "Claim" else {}
            whole.node(label, f"{seed}{id_}", **props | text)
        for type_, start, end in graph.edges:
            whole.link(f"{seed}{start.id}", type_, f"{seed}{end.id}")
    return whole


def test_a_part_gives_what_the_whole_gives(world):
    world.load(whole := tangles())
    wanted = {claim: round(value, 4) for claim, value in measured(whole).items()}
    assert (
        world.read(lambda reader: {claim: explain(reader, claim)["strength"] for claim in wanted}) == wanted
    )


def test_previews_in_one_read_share_their_walk_and_give_what_each_gives_alone(world, monkeypatch):
    world.load(graph := tangles())
    claims = [ref.id for ref in graph.nodes if ref.label == "Claim"][::2]

    def each(reader):
        return [preview(reader, [], [claim]) for claim in claims]

    def twice(reader):
        first = each(reader)
        reader.strength_step = None
        return first, each(reader)

    # A writer's reader keeps nothing.
    alone = world.act(lambda tx: each(tx.reader))
    assert world.read(twice) == (alone, alone)
    monkeypatch.setattr(strength_reach, "MAX_LINKS", 12)
    assert world.read(each) == world.act(lambda tx: each(tx.reader)) != alone


def test_status_counts_people_and_machines_apart(world):
    assert "Readings" in world.cli("status").stdout
    graph = Sketch().claim("old", as_of="1990").claim("end", terminus="value").claim("m").claim("k")
    world.load(graph.support(["old", "end", "undated"], "top").link("k", "REUSES", "top"))
    world.cypher("MATCH (c:Claim) WHERE c.id IN ['m', 'k'] SET c.daemon = 'reuse'")
    world.cypher(
        "MATCH (c {id: 'k'})-[r]->() SET c.accepted_by = 'Ada', r.daemon = 'x', r.accepted_by = 'Ada'"
    )
    readings = world.json("status")["readings"]
    wanted = {
        "claims": (4, 1, 1),
        "supported": (1, 0, 0),
        "borrowing": (0, 0, 1),
        "bare_premises": (2, 0, 0),
        "aged": (1, 0, 0),
        "unchecked": (1, 0, 0),
        "arguments": (1, 0, 0),
        "links": (4, 0, 1),
    }
    assert {name: tuple(readings[name].values()) for name in wanted} == wanted
    assert readings["residues"]["value"] == {"human": 1, "machine": 0, "accepted": 0}
    assert "ended: value" in world.cli("status").stdout
