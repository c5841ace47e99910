import pytest
from neo4j.exceptions import Neo4jError

from daemons.gate.tiers import Tier
from daemons.model.change import RemoveNode
from daemons.model.fragment import Ref

CLAIM = Ref("Claim", "c")


@pytest.fixture(autouse=True)
def claim(world):
    world.cypher("CREATE (:Claim {id: 'c', text: 'Buses are full.'})")


def test_a_lock_keeps_another_tool_off_a_node_and_leaves_nothing_on_it(world):
    def hold(tx):
        tx.lock([CLAIM])
        with (
            pytest.raises(Neo4jError, match=r"LockClientStopped|TransactionTimedOut"),
            world.driver.session() as session,
            session.begin_transaction(timeout=0.5) as other,
        ):
            other.run("MATCH (n:Claim {id: 'c'}) SET n.text = 'Edited.'").consume()

    world.act(hold)
    assert world.cypher("MATCH (n:Claim) RETURN n") == [{"n": {"id": "c", "text": "Buses are full."}}]


def test_a_node_that_was_locked_and_deleted_is_gone_within_the_transaction(world):
    def delete(tx):
        tx.lock([CLAIM])
        tx.apply([RemoveNode(CLAIM, tx.reader.node(CLAIM))], Tier.UNDO)
        tx.log("deleted", CLAIM.id, {})
        return tx.reader.nodes([CLAIM])

    assert world.act(delete) == {}
