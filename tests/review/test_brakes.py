from collections import Counter

from daemons.monitoring.status import status_of
from daemons.review import decisions
from tests.runs.rules import expired_claims


def reject_one(world):
    id_ = world.queue("expired")[0].id
    return world.act(lambda tx: decisions.reject(tx, id_, "", world.space.settings.brakes))


def rules_open(world):
    return Counter(record.props["rule"] for record in world.queue())


def test_five_straight_rejections_pause_until_a_person_resumes(world):
    world.load(expired_claims(8).claim("aged", as_of="2001", kind="fact").support("aged", "sound"))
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
    sketch = expired_claims(9).claim("aged", as_of="2001", kind="fact").support("aged", "old0")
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
