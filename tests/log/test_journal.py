import json

from daemons.model.events import GENESIS, link_hash
from daemons.service.log import live, reading


def note(world, count):
    world.act(lambda tx: [tx.log("finding.noted", f"f{i}", {}, "a\n\x1b[2Jb") for i in range(count)])


def faults(world):
    return live.verify_live(world.space).faults


def test_the_log_is_listed_exported_and_verified_without_a_database(world, monkeypatch, tmp_path):
    monkeypatch.setattr(reading, "PAGE", 2)
    assert world.json("log", "verify")["events"] == 0
    note(world, 4)
    world.cypher("CREATE (:Event {seq: 9, kind: 'party'})")
    world.cli("pause", "reuse", "--as", "Bo")
    listed = world.cli("log", "--limit", 2).stdout.splitlines()
    assert [row[29:] for row in listed] == [
        "Bo paused reuse: Bo paused it",
        r"Ada left a note on f3: a \x1b[2Jb",
    ]
    for options, numbers in {"--before 3": [2, 1], "--kind daemon": [5], "--subject F2": [3]}.items():
        assert [event["seq"] for event in world.json("log", *options.split())["events"]] == numbers
    (path := tmp_path / "log.jsonl").write_text(text := world.cli("log", "export").stdout)
    assert [json.loads(row).get("head") for row in text.splitlines()] == [None] * 4 + [True]
    bare = {"NEO4J_URI": "", "DAEMONS_HOME": str(tmp_path / "unused")}
    assert world.json("log", "verify", path, env=bare) == world.json("log", "verify")
    assert not (tmp_path / "unused").exists()
    path.write_text(text.replace('"Bo"', '"Cy"'))
    assert "line 5: event 5 was edited: its actor" in world.cli("log", "verify", path, code=1).stdout
    world.cli("log", "verify", tmp_path / "absent", code=2)


def test_damage_to_the_live_log_is_named_and_cannot_be_anchored_away(world):
    note(world, 6)
    world.cypher("MATCH (e:Event {seq: 2}) SET e.reason = 'x'")
    world.cypher("MATCH (e:Event) WHERE e.seq IN [4, 6] DELETE e")
    world.cypher("CREATE (:DaemonMade:Event {id: 'extra', seq: 'one'})")
    *found, kept = faults(world)
    assert found == [
        "event 2 was edited: its reason does not match its digest",
        "event 4 is missing before event 5",
        "the event with the id 'extra' has the number 'one'",
        "event 6 is missing from the end",
    ]
    assert kept.startswith("event 6, as kept in")
    assert '"head"' not in world.cli("log", "export", code=1).stdout
    assert "broken in itself" in world.cli("log", "reanchor", "--reason", "x", code=1).stderr


def test_a_recomputed_or_restored_log_fails_until_a_person_anchors_it(world):
    note(world, 3)
    previous = GENESIS
    for event in world.events():
        event |= {"subject": "forged", "previous": previous}
        event["hash"] = previous = link_hash(event)
        world.cypher("MATCH (e:Event {seq: $e.seq}) SET e = $e", e=event)
    assert faults(world)[0] == "event 3 is not the one that the head of the log names"
    world.cypher("MATCH (l:Log) SET l.hash = $hash", hash=previous)
    note(world, 1)
    assert [fault.split(": ")[-1] for fault in faults(world)] == ["it was rewritten or replaced"]
    world.cypher("MATCH (e:Event) WHERE e.seq > 2 DELETE e")
    world.cypher("MATCH (l:Log), (e:Event {seq: 2}) SET l.seq = 2, l.hash = e.hash")
    assert "cut back or restored" in world.cli("log", "verify", code=1).stdout
    again = ("log", "reanchor", "--as", "Bo", "--reason", "Monday's backup")
    assert (world.json(*again), world.json(*again), faults(world)) == ({"event": 3}, {"event": None}, [])
    assert json.loads(world.events("log.reanchored")[0]["payload"])["given_up"]["seq"] == 3
