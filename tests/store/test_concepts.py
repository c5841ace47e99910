"""Concepts through the gate, under our names and under an application's."""

import json

import pytest

from daemons.api.claims import Edit
from daemons.errors import Refused
from daemons.gate.tiers import Tier
from daemons.mcp.tools import ReadTools
from daemons.model.actor import Machine, Person
from daemons.model.change import AddEdge
from daemons.model.fragment import edge
from tests.graphs import Sketch
from tests.rules.test_concepts import CHEAP, TAX, using
from tests.store.test_mapping import theirs
from tests.store.test_other_schemas import init

PLATFORM = """
CREATE (top:Statement {uid: 'top', body: $top}), (p:Statement {uid: 'p', body: $tax})
CREATE (q:Statement {uid: 'q', body: $cheap}), (f:Concept {name: 'fairness', contested: true})
CREATE (p)-[:BEARS_ON {polarity: 'pro'}]->(top), (q)-[:BEARS_ON {polarity: 'con'}]->(top)
CREATE (top)-[:USES_CONCEPT {SENSE: 'equal shares'}]->(f), (p)-[:USES_CONCEPT {SENSE: 'polluter pays'}]->(f)
CREATE (p)-[:USES_CONCEPT]->(:Concept {name: 'carbon tax', contested: false})
CREATE (q)-[:USES_CONCEPT]->(:Concept {name: 'Carbon taxes', contested: false})
"""
TOP = "The levy on fuel is fair."


def joined_and_undone(world, state):
    """The same story under any names."""
    world.configure((world.home / "daemons.toml").read_text() + '[daemons.upkeep]\noff = ["embeddings"]\n')
    world.run("coherence", "upkeep")
    (flag,), (join,) = world.queue("equivocation"), world.queue("same-concept")
    assert flag.finding.seen.about == ("p", "top")
    (said,) = ReadTools(world.client).get_claim("top").concepts
    assert said.endswith("fairness; sense: equal shares; contested: True")
    before = state()
    world.decide("accept", join.id)
    assert world.client.claims.show("q")["concepts"][0]["aliases"] == ["carbon tax"] and state() != before
    world.decide("undo", join.id)
    assert state() == before
    for link in (
        edge("fairness", "SAME_CONCEPT", "carbon tax"),
        edge("carbon tax", "SAME_CONCEPT", "fairness"),
    ):
        for actor, tier in ((Machine("upkeep", "r"), Tier.PROPOSE), (Person("Ada"), Tier.ACCEPT)):
            with pytest.raises(Refused, match="fairness: a contested concept cannot be joined"):
                world.space.gate.write(actor, lambda tx: tx.check([AddEdge(link)], tier))  # noqa: B023
    with pytest.raises(Refused, match="different senses, “polluter pays” and “equal shares”"):
        world.client.claims.edit(Person("Ada"), Edit("p", "merge", (("into", "top"),)))
    return flag, join


@pytest.mark.parametrize("sense", ["sense", "meaning"])
@pytest.mark.changes_indexes
def test_init_finds_an_applications_concepts(world, sense):
    world.cypher(PLATFORM.replace("SENSE", sense), top=TOP, tax=TAX, cheap=CHEAP)
    assert init(world)["mapping"]["concept"] == {"label": "Concept", "id": "name"}
    joined_and_undone(world, lambda: theirs(world))


def test_concepts_are_imported_shown_joined_and_patched(world, site):
    sketch = (
        Sketch().claim("top", TOP).claim("p", TAX).claim("q", CHEAP).support("p", "top").attack("q", "top")
    )
    using(sketch, "fairness", top="equal shares", p="polluter pays").node(
        "Concept", "fairness", contested=True
    )
    world.load(using(using(sketch, "carbon tax", p=None), "Carbon taxes", q=None), "map.json")
    flag, join = joined_and_undone(world, world.export)
    page = site.client.get("/claim?id=p").text
    assert "Contested" in page and "<bdi>polluter pays</bdi>" in page
    assert "is the same concept as" in site.client.get(f"/findings/{join.id}").text
    assert "equal shares" in site.client.get(f"/findings/{flag.id}").text

    world.decide("reopen", join.id)
    world.decide("accept", join.id)
    world.client.files.patch([path := world.home / "map.json"], write=True)
    assert [link["type"] for link in json.loads(path.read_text())["links"]] == ["SAME_CONCEPT"]
    world.decide("undo", join.id)
    world.load(using(sketch, "fairness", p="Equal shares"), "map.json")
    world.run("coherence")
    assert world.status(flag.id) == "resolved"


def test_a_merge_and_a_split_hand_on_the_concepts_with_their_senses(world):
    world.load(using(Sketch().support("p", "top").support("q", "top"), p="negative"))
    before = world.export()
    for move, arguments, heirs in (
        ("merge", [("into", "q")], 1),
        ("split", [("part", "A"), ("part", "B")], 2),
    ):
        assert "freedom" in " ".join(
            world.client.claims.preview(Edit("p", move, arguments))["change_in_words"]
        )
        made = world.client.claims.edit(Person("Ada"), Edit("p", move, arguments))
        uses = [one["uses"] for one in json.loads(world.export())["claims"] if "uses" in one]
        assert uses == [[{"concept": "freedom", "sense": "negative"}]] * (1 + heirs)
        world.decide("undo", made.id)
        assert world.export() == before
