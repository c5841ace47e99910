import pytest

from daemons.review import decisions, lookup
from daemons.service.admin import audit
from tests.runs.rules import expired_claims

DAMAGE = """
MATCH (p:Claim {id: 'p'}), (q:Claim {id: 'q'}), (a:Argument {id: 'a1'})
CREATE (:Claim {text: 'No id.'}), (:Claim {id: 'k1', text: 'A.', kind: 'x'}),
  (:Claim {id: 'k2', text: 'B.', kind: 'y'}),
  (:Claim:DaemonMade {id: 'm', text: 'C.'}), (:DaemonMade:Oddity {id: 'o'}),
  (:Argument {id: 'bare'})-[:ATTACKS]->(p),
  (a)-[:ATTACKS]->(p), (p)-[:SUPPORTS]->(q), (p)-[:SIMILAR_TO {daemon: 'upkeep', run: 'r'}]->(q),
  (p)-[:SAME_AS {daemon: 'reuse', run: 'r', created_at: 't'}]->(q), (p)-[:LIKES]->(q),
  (:Run)-[:ABOUT]->(:Event {seq: 'mine'})
"""


def test_an_audit_lists_each_fault_of_other_tools_and_none_of_the_products(world, monkeypatch):
    monkeypatch.setattr(audit, "PAGE", 4)
    world.load(expired_claims(2).support("p", "q").claim("p", by="Ann"))
    world.run("staleness")
    first, second = (record.id for record in world.queue("expired"))
    world.act(lambda tx: decisions.accept(tx, lookup.find(tx.reader, first)))
    world.act(lambda tx: tx.log("finding.noted", first, {}))
    assert world.json("audit") == {"faults": [], "unchecked": []}
    world.cypher(DAMAGE)
    world.cypher("MATCH (f:Finding {id: $id}) SET f.status = 'accepted'", id=second)
    events = world.events()
    report = world.json("audit", code=1)
    found = [(f["item"].split(" (")[0], f["message"].split(":")[0], f["value"]) for f in report["faults"]]
    kinds = "kind must be one of fact, value, policy, question"
    assert found == [
        ("Argument a1", "an argument supports, attacks or undercuts exactly one thing", None),
        ("Argument bare", "an argument needs a premise", None),
        ("Claim", "it has no id", None),
        ("Claim k1", kinds, "'x'"),
        ("Claim k2", kinds, "'y'"),
        ("Claim m", "it is labelled DaemonMade, but names no daemon", None),
        ("DaemonMade o", "no shape covers this", None),
        (f"Finding {second}", "its status was set by hand", "'accepted'"),
        ("p:SAME_AS:q", "a daemon made it, and nobody accepted it", None),
        ("p:SIMILAR_TO:q", "what a machine made needs its created_at", None),
        ("p:SUPPORTS:q", "an edge of this type must start at a node labelled Argument", "Claim"),
    ]
    assert (report["unchecked"], world.events()) == (["edges of your own type LIKES: 1"], events)


@pytest.mark.changes_indexes
def test_a_repeated_id_is_listed(world):
    world.cypher("DROP CONSTRAINT daemons_Source_id IF EXISTS")
    world.cypher("CREATE (:Source {id: 's'}), (:Source {id: 's'})")
    assert "Source s: 2 nodes have this id" in world.cli("audit", code=1).stdout
