import json

import pytest

from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine, Person
from daemons.model.change import AddEdge, AddNode
from daemons.model.fragment import Ref, edge
from daemons.review import decisions, lookup
from daemons.review.brakes import Window
from daemons.service.admin import purge
from daemons.service.log import live
from tests.runs import rules
from tests.runs.rules import expired_claims, reuse_that

LABELS = "MATCH (n:DaemonMade) UNWIND labels(n) AS label RETURN collect(DISTINCT label) AS labels"


def housekeeping(tx):
    vector = AddNode(Ref("Embedding", "e"), {"model": "m", "text_hash": "h", "vector": b"1234"})
    tx.apply([vector, AddEdge(edge("x", "SIMILAR_TO", "y"))], Tier.COMMIT)
    tx.log("run.committed", "upkeep", {})


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.changes_indexes
def test_a_purge_leaves_peoples_graph_their_rejections_and_their_brakes(world, monkeypatch):
    monkeypatch.setattr(purge, "BATCH", 2)
    brakes = world.space.settings.brakes
    world.load(expired_claims(0).claim("x").claim("y"))
    world.run(reuse_that(rules.pairs))
    (proposal,) = world.queue()
    world.act(lambda tx: decisions.accept(tx, lookup.find(tx.reader, proposal.id)))
    world.load(expired_claims(3), "more.json")
    world.run("staleness")
    rejected = world.queue("expired")[0].id
    world.act(lambda tx: decisions.reject(tx, lookup.find(tx.reader, rejected), "", brakes))
    world.space.gate.write(Machine("upkeep", "r"), housekeeping)
    world.cli("pause", "reuse")
    world.cypher("CREATE (:Run {daemon: 'reuse', id: 'mine'})-[:ABOUT]->(:Event {id: 'mine'})")
    before, logged = world.export(), len(world.events())

    asked = world.cli("purge", code=1, typed="y\n").stderr
    assert "can no longer be undone: 1" in asked
    assert "add --yes" in asked
    world.cli("purge", "nobody", "--yes", code=2)
    assert len(world.events()) == logged
    assert "SIMILAR_TO" not in before

    with pytest.raises(KeyboardInterrupt):
        purge.purge(world.space, purge.plan(world.space), Person("Bo"), progress=interrupt)
    assert world.events("graph.purged") == []
    counts = {"findings": 4, "decisions": 1, "runs": 2, "embeddings": 1, "source_checks": 0, "links": 1}
    counts["questions"] = 0
    assert world.json("purge", "--yes")["removed"] == counts
    assert world.cli("purge").stdout == "There is nothing to purge.\n"
    (event,) = world.events("graph.purged")
    assert json.loads(event["payload"]) == {"daemons": ["reuse", "staleness", "upkeep"], "counts": counts}
    assert world.export() == before
    assert world.cypher("MATCH ()-[r]->() WHERE r.daemon IS NOT NULL RETURN r.accepted_by AS by") == [
        {"by": "Ada"}
    ]
    assert world.cypher("MATCH (:Run)-[r]->(:Event) RETURN count(r) AS n") == [{"n": 1}]
    assert not {"Finding", "Run", "Embedding"} & set(world.cypher(LABELS)[0]["labels"])
    assert live.verify_live(world.space).ok
    assert world.read(lambda reader: Window.of(reader, "staleness", brakes)).rejected == 0

    reports = world.run("staleness", reuse_that(rules.pairs))
    assert (reports["staleness"].reason, reports["reuse"].outcome) == ("2 raised", "paused")
    assert rejected not in [record.id for record in world.queue()]
    world.cli("purge", "staleness", "--yes", "--forget-rejections")
    assert world.run("staleness")["staleness"].reason == "3 raised"
    world.cli("audit")


def test_a_purge_never_takes_a_persons_edge_along(world):
    world.load(expired_claims(2).claim("x").claim("y"))
    world.run("staleness")
    world.space.gate.write(Machine("upkeep", "r"), housekeeping)
    world.cypher("MATCH (f:Finding) WITH f LIMIT 1 CREATE (:Ticket)-[:TRACKS]->(f)")
    world.cypher("MATCH (a)-[:SIMILAR_TO]->(b) CREATE (a)-[:SIMILAR_TO]->(b)")
    for _ in range(2):
        assert world.json("purge", "--yes", code=1)["left"] == {"findings": 1, "links": 1}
    assert world.cypher("MATCH ()-[r:TRACKS|SIMILAR_TO]->() RETURN count(r) AS n") == [{"n": 3}]
    assert len(world.events("graph.purged")) == 1


def test_a_purge_finishes_while_someone_deletes_claims(world, monkeypatch):
    world.load(expired_claims(6))
    world.run("staleness")
    check, deletions = Transaction.check, iter(range(4))

    def check_and_delete(tx, change, tier):
        checked = check(tx, change, tier)
        if tier is Tier.PURGE and next(deletions, None) is not None:
            world.cypher("MATCH (:Finding)-[:ABOUT]->(c:Claim) WITH c LIMIT 1 DETACH DELETE c")
        return checked

    monkeypatch.setattr(Transaction, "check", check_and_delete)
    purged = purge.purge(world.space, purge.plan(world.space), Person("Bo"))
    assert (purged["removed"]["findings"], purged["left"]) == (6, {})
    assert len(world.events("graph.purged")) == 1


@pytest.mark.changes_indexes
def test_a_purge_of_every_daemon_takes_the_words_in_the_home_and_the_indexes(world):
    home = world.space.home
    world.load(expired_claims(0).claim("x", "Herons nest by the weir."))
    assert world.client.debates.search("herons")["claims"]
    for name in ("digests/2026-01-02.md", "digests/mine.md", "source-checks.json", "neighbours.npz"):
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text("Herons")
    assert purge.plan(world.space, ["reuse"]).is_empty
    assert "catalog/, digests/" in world.cli("purge", code=1).stderr
    assert world.json("purge", "--yes")["indexes"]
    holding = [p for p in home.rglob("*") if p.is_file() and b"Herons" in p.read_bytes()]
    assert sorted(holding) == [home / "digests/mine.md", home / "graph.json"]  # Both are the user's own.
    assert world.cypher("SHOW FULLTEXT INDEXES YIELD name WHERE name STARTS WITH 'daemons_'") == []
    assert world.client.debates.search("herons")["claims"]
