from concurrent.futures import ThreadPoolExecutor

import pytest

from daemons.errors import BadInput, Refused
from daemons.files.importing.importing import Importer
from daemons.model.actor import Person
from daemons.review import decisions, lookup
from daemons.service.monitoring.status import status_of
from tests.graphs import Sketch
from tests.runs import rules
from tests.runs.rules import expired_claims, reuse_that

SAME = "MATCH ()-[r:SAME_AS]->() RETURN properties(r) AS props"


def accept(world, id_, name="Ada"):
    return world.act(lambda tx: decisions.accept(tx, lookup.find(tx.reader, id_)), name)


def reject(world, id_):
    return world.act(
        lambda tx: decisions.reject(tx, lookup.find(tx.reader, id_), "", world.space.settings.brakes)
    )


@pytest.fixture
def proposal(world):
    world.load(Sketch().claim("x").claim("y"))
    assert world.run(reuse_that(rules.pairs))["reuse"].reason == "1 raised"
    (record,) = world.queue()
    return record.id


@pytest.fixture
def flag(world):
    world.load(expired_claims(1))
    world.run("staleness")
    (record,) = world.queue()
    return record.id


def test_an_accepted_proposal_is_applied_with_provenance_that_an_export_keeps(world, proposal):
    assert world.cypher(SAME) == []
    assert accept(world, proposal[:6].upper()).status == "accepted"
    (edge,) = world.cypher(SAME)
    assert edge["props"].keys() == {"daemon", "run", "created_at", "accepted_by"}
    assert (edge["props"]["daemon"], edge["props"]["accepted_by"]) == ("reuse", "Ada")
    (path := world.home / "out.json").write_text(exported := world.cli("export").stdout)
    assert Importer(world.emptied().space, Person("Bo")).run([path]).errors == []
    assert (world.cypher(SAME), world.export()) == ([edge], exported)


def test_an_accepted_flag_is_confirmed_until_it_is_mended(world, flag):
    before = world.export()
    accept(world, flag)
    world.wait(days=200)
    world.run("staleness")
    assert (world.status(flag), world.queue(), world.export()) == ("confirmed", [], before)
    world.cypher("MATCH (c:Claim) REMOVE c.valid_until")
    world.run("staleness")
    assert world.status(flag) == "resolved"


@pytest.mark.parametrize("edit", ["DETACH DELETE c", "SET c.text = 'Something else.'"])
def test_accepting_after_a_claim_has_changed_invalidates(world, proposal, edit):
    world.cypher(f"MATCH (c:Claim {{id: 'x'}}) {edit}")
    assert not accept(world, proposal).done
    assert (world.status(proposal), world.cypher(SAME)) == ("invalidated", [])


def test_a_fault_that_a_person_mended_first_is_no_rejection(world, proposal):
    world.cypher("MATCH (x:Claim {id: 'x'}), (y:Claim {id: 'y'}) CREATE (y)-[:SAME_AS]->(x)")
    assert reject(world, proposal).status == "resolved"
    assert {daemon["decided"] for daemon in status_of(world.space)["daemons"]} == {0}


def test_a_rejection_outlasts_a_new_version_and_a_swapped_pair_but_not_new_words(world, proposal):
    reject(world, proposal)
    newer = reuse_that(rules.pairs_backwards, version="2")
    assert world.run(newer)["reuse"].seen == 1
    assert (world.status(proposal), world.queue()) == ("rejected", [])
    world.cypher("MATCH (c:Claim {id: 'x'}) SET c.text = 'Something else.'")
    assert world.run(newer)["reuse"].wrote["raised"] == 1


def test_a_decision_needs_a_person_and_a_finding(world, flag):
    for name in ("staleness", " Reuse ", "daemon:stance", ""):
        with pytest.raises(Refused):
            accept(world, flag, name)
    with pytest.raises(BadInput, match="no finding"):
        accept(world, "")
    assert world.status(flag) == "open"


def test_of_two_racing_decisions_one_wins(world, proposal):
    with ThreadPoolExecutor() as pool:
        races = [pool.submit(decide, world, proposal) for decide in (accept, reject)]
    assert {type(race.exception()) for race in races} == {Refused, type(None)}
    assert len(world.cypher("MATCH (d:Decision) RETURN d.id")) == 1


def test_a_status_set_by_hand_stands_in_no_decisions_way(world, proposal):
    world.cypher("MATCH (f:Finding) SET f.status = 'rejected'")
    with pytest.raises(Refused, match="is open"):
        world.decide("reopen", proposal)
    assert world.events("status.restored") == []
    assert world.decide("accept", proposal).done
    assert (len(world.cypher(SAME)), len(world.events("status.restored"))) == (1, 1)


def test_the_status_counts_what_waits_apart_from_the_snoozed_and_the_confirmed(world):
    def counts():
        (staleness,) = (one for one in status_of(world.space)["daemons"] if one["name"] == "staleness")
        return staleness["open"], staleness["oldest_open_days"], staleness["confirmed"]

    assert counts() == (0, None, 0)
    world.load(expired_claims(3))
    world.run("staleness")
    world.wait(days=2)
    first, second, third = (record.id for record in world.queue("expired"))
    accept(world, first)
    world.decide("snooze", second, until="3d")
    assert counts() == (1, 2, 1)
    reject(world, third)
    assert counts() == (0, None, 1)
    world.wait(days=5)
    assert counts() == (1, 7, 1)
