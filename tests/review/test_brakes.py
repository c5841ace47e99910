from collections import Counter
from contextlib import nullcontext

import pytest

from daemons.model.actor import Person
from daemons.review import daemon_state, decisions, lookup
from daemons.rules import staleness
from daemons.runs.tracker import Tracker
from daemons.service.monitoring.status import status_of
from tests.graphs import Sketch
from tests.runs.rules import expired_claims
from tests.world import WORKER


def reject_one(world):
    id_ = world.queue("expired")[0].id
    return world.act(
        lambda tx: decisions.reject(tx, lookup.find(tx.reader, id_), "", world.space.settings.brakes)
    )


def rules_open(world):
    return Counter(record.props["rule"] for record in world.queue())


def test_five_straight_rejections_pause_until_a_person_resumes(world):
    world.load(
        expired_claims(8).claim("aged", "Most walk.", as_of="2001", kind="fact").support("aged", "sound")
    )
    world.run("staleness")
    assert [bool(reject_one(world).paused) for _ in range(5)] == [False] * 4 + [True]
    states = {daemon["name"]: daemon["state"] for daemon in world.json("status")["daemons"]}
    assert (states["staleness"], states["coherence"]) == ("paused", "active")
    assert "expired 5 of 5" in world.run("staleness")["staleness"].reason
    world.cli("resume", "staleness", "--as", "Ada")
    assert not reject_one(world).paused
    assert status_of(world.space)["daemons"][0]["decided"] == 1
    assert world.json("resume", "staleness", "--without", "expired", "--as", "Ada")["withdrawn"] == 2
    assert world.run("staleness")["staleness"].outcome == "idle"
    assert rules_open(world) == {"aged-evidence": 1}


def test_the_backlog_is_capped_starves_no_rule_and_lets_urgent_findings_past(world):
    sketch = expired_claims(9).claim("aged", "Most walk.", as_of="2001", kind="fact").support("aged", "old0")
    sketch.node("Source", "paper", title="A paper", retracted=True)
    for n in range(6):
        sketch.link(f"citing{n}", "CITES", "paper").support(f"reason{n}", f"old{n}")
    world.configure("[brakes]\nmax_open = 4")
    world.load(sketch)
    assert world.run("staleness")["staleness"].held_back == 6
    assert rules_open(world) == {"expired": 3, "aged-evidence": 1, "withdrawn-source": 6}
    reject_one(world)
    assert world.run("staleness")["staleness"].wrote["raised"] == 1
    assert status_of(world.space)["daemons"][0]["held_back"] == 5


def test_an_expired_finding_goes_behind_those_never_shown(world):
    world.configure("[brakes]\nmax_open = 1")
    world.load(expired_claims(2))
    world.run("staleness")
    (first,) = world.queue()
    world.wait(days=91)
    world.run("staleness")
    assert (world.status(first.id), len(world.queue())) == ("expired", 1)


def cite_a_retraction(world, claim):
    world.cypher(
        "CREATE (:Claim {id: $id, text: $id, valid_until: '2020'})"
        "-[:CITES]->(:Source {id: $id, retracted: true})",
        id=claim,
    )


@pytest.mark.parametrize("cause", ["rejections", "failures"])
def test_only_a_persons_pause_stops_the_urgent_rules(world, cause):
    world.load(expired_claims(2))
    tracker = Tracker(world.space)
    tracker.run(staleness.DAEMON, nullcontext(WORKER))
    world.act(lambda tx: daemon_state.pause(tx, "staleness", cause, "too many"))
    world.wait(days=91)
    cite_a_retraction(world, "first")
    assert world.run("staleness")["staleness"].reason == "too many; only its urgent rules ran: 1 raised"
    for claim in ("second", "third"):
        cite_a_retraction(world, claim)
        assert tracker.run(staleness.DAEMON, nullcontext(WORKER), after_edit=True).wrote == {"raised": 1}
    assert rules_open(world) == {"expired": 2, "withdrawn-source": 3}
    assert world.client.daemons.pause(Person("Ada"), "staleness")["changed"]
    cite_a_retraction(world, "fourth")
    assert not world.run("staleness")["staleness"].wrote


def test_an_urgent_rule_is_not_paused_alone_either(world):
    world.configure('[brakes]\nscope = "rule"\nmin_decisions = 1\nz = 0')
    cite_a_retraction(world, "first")
    world.run("staleness")
    assert not world.decide("reject", world.queue("withdrawn-source")[0].id).paused
    assert reject_one(world).paused


@pytest.mark.parametrize("paused", [False, True])
def test_rules_that_ship_off_lose_their_open_findings_and_decisions_on_them_stand(world, paused):
    sketch = Sketch().attack("doubt", "top")
    for claim in ("open", "rejected", "confirmed"):
        sketch.claim(claim, kind="fact" if claim == "open" else "value")
        sketch.support(claim, "top").attack(f"not-{claim}", claim)
    world.load(sketch)
    world.run("completeness")
    ids = {record.props["about"][0]: record.id for record in world.queue()}
    world.decide("reject", ids["rejected"])
    world.decide("accept", ids["confirmed"])
    if paused:
        world.act(lambda tx: daemon_state.pause(tx, "completeness", "rejections", "too many"))
    world.configure("", all_rules=False)
    world.run("completeness")
    statuses = {claim: world.status(id_) for claim, id_ in ids.items()}
    assert statuses == {
        "top": "withdrawn",
        "open": "withdrawn",
        "rejected": "rejected",
        "confirmed": "confirmed",
    }
    assert world.queue() == []
    assert world.json("debates")["debates"][0]["open_objections"] == 4
    world.configure("")
    world.client.daemons.resume(Person("Ada"), "completeness")
    world.run("completeness")
    assert {record.id for record in world.queue()} == {ids["top"], ids["open"]}
