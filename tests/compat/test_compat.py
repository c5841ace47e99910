"""This code against what a release offered and wrote, as `record.py` took it down. Additions pass."""

import json
from pathlib import Path

import pytest
import yaml

from tests.compat import plugin, promises, scenario, stored
from tests.compat.promises import REQUIRED, broken, fields, schema_fields

RELEASE = Path(__file__).with_name("17ed216")


def text(name):
    return (RELEASE / name).read_text(encoding="utf-8")


def recorded(name):
    return yaml.safe_load(text(f"{name}.yaml"))


def assert_kept(**now):
    faults = [fault for name, facts in now.items() for fault in broken(recorded(name), facts, name)]
    assert not faults, "\n".join(faults)


def test_commands_keep_their_options_arguments_and_defaults():
    assert_kept(commands=promises.commands())


def test_public_names_keep_their_signatures():
    assert len(recorded("names")) == 25
    assert_kept(names=promises.public_names())


def test_settings_keep_their_keys():
    assert_kept(settings=promises.settings(RELEASE / "debate.json"))


def test_the_example_plugin_loads_and_finds_what_it_found(world):
    assert_kept(plugin=plugin.findings(world, RELEASE))


def test_commands_and_routes_keep_their_fields_and_codes(world, monkeypatch):
    # As when it was recorded: SARIF names a file by where it lies from here.
    monkeypatch.chdir(world.home.parent)
    assert_kept(**scenario.take(world))


def test_a_stored_graph_opens_verifies_undoes_and_keeps_its_finding_ids(world):
    then = recorded("graph")
    stored.load_graph(world, text("graph.jsonl"))
    stored.load_home(world, json.loads(text("throw-away-home.json")))
    ids = {rule: id_ for id_, (rule, _) in then["findings"].items()}

    def having(*statuses):
        return [id_ for id_, (_, status) in then["findings"].items() if status in statuses]

    def queued(*options):
        return {one["id"] for one in world.json("queue", *options)["findings"]}

    with stored.on_day(2):
        verdict = world.json("log", "verify")
        # An upgrade of the graph may log events of its own.
        assert verdict["events"] >= then["log"]["events"] and verdict["notes"] == then["log"]["notes"]
        assert world.json("audit")["faults"] == []
        assert [one["name"] for one in world.json("reviewer", "list")["reviewers"]] == ["Cy"]
        for id_, (rule, status) in then["findings"].items():
            shown = world.json("show", id_)
            assert (shown["rule"], shown["status"]) == (rule, status)

        for id_ in having("accepted", "confirmed"):
            world.cli("undo", id_, "--as", "Bo")
        assert json.loads(world.cli("export").stdout) == json.loads(text("debate.json"))

        world.cli("run")
        found = {one["id"] for one in world.json("check")["findings"]}
        assert found >= then["findings"].keys()
        assert queued("--snoozed") == {ids["undefended-premise"]}
        assert queued() >= {ids["expired"], ids["circular-support"], ids["aged-evidence"]}
        assert having("rejected") and not queued() & {*having("rejected")}
        assert {world.json("show", id_)["status"] for id_ in having("rejected")} == {"rejected"}

        judgment = then["judgment"]
        world.cli("judgment", "observe", judgment, "--as", "Bo", "--source", "counts", "--value", "It rose.")
        world.cli("judgment", "settle", judgment, "--as", "Cy", "--outcome", "true", "--reason", "Counted.")
        tour = scenario.Tour(world)
        second = tour.json(f"judgment create --as Dee {scenario.TERMS}")["id"]
        world.cli("judgment", "commit", second, "--as", "Dee")
        # The subject's key was found in the home, so no second one was made.
        assert len(world.json("log", "--kind", "key.registered")["events"]) == 1
        (log := world.home / "log.jsonl").write_text(world.cli("log", "export").stdout, encoding="utf-8")
        world.cli("log", "verify", log, "--head", then["log"]["head"])
        world.cli("log", "verify")


THEN = {"id": "f-1", "load": 2, "cause": None, "signals": [{"name": "cosine", "value": 0.5}]}


@pytest.mark.parametrize(
    ("now", "faults"),
    [
        (THEN | {"new": 1, "signals": [{"name": "cosine", "value": 0.5, "new": []}]}, []),
        (THEN | {"cause": "A field that was null may be filled."}, []),
        ({key: THEN[key] for key in ("id", "load", "signals")}, [".: lost cause"]),
        (THEN | {"id": 1}, [".: lost id=string"]),
        (THEN | {"id": None}, [".: lost id=string"]),
        (THEN | {"load": 2.0}, [".: lost load=integer"]),
        (THEN | {"signals": [{"name": "cosine"}]}, [".signals[]: lost value=number"]),
    ],
)
def test_an_added_field_passes_and_a_lost_or_retyped_one_fails(now, faults):
    assert list(broken(fields(THEN), fields(now))) == faults


def test_a_lost_command_option_or_default_fails_and_so_does_a_new_demand():
    then = {"undo": {"--as": ["str"], "--limit": ["int", "default=20"], REQUIRED: ["--as"]}}

    def faults(**changed):
        return list(broken(then, {"undo": then["undo"] | changed, "new": {}}))

    assert faults(**{"--new": ["flag"], REQUIRED: []}) == []
    assert faults(**{"--limit": ["int", "default=10"]}) == ["undo > --limit: lost default=20"]
    assert faults(**{REQUIRED: ["--as", "--new"]}) == ["undo: now requires --new"]
    assert list(broken(then, {"undo": {"--as": ["str"]}})) == ["undo: lost --limit"]
    assert list(broken(then, {}, "commands")) == ["commands: lost undo"]


def test_a_schema_is_compared_through_its_references():
    def documented(component, *names):
        root = {"$defs": {component: {"properties": {name: {"type": "string"} for name in names}}}}
        schema = {"properties": {"steps": {"items": {"$ref": f"#/$defs/{component}"}}}}
        return schema_fields(schema, root, is_input=False)

    then = documented("Step", "at", "kind")
    assert list(broken(then, documented("Renamed", "at", "kind", "new"))) == []
    assert list(broken(then, documented("Step", "at"))) == [".steps[]: lost kind=string"]
