import pytest

from daemons.errors import DaemonsError, Stale
from daemons.gate import versions
from daemons.gate.tiers import Tier
from daemons.review import daemon_state
from daemons.store import schema
from tests.graphs import Sketch


@pytest.fixture
def written(world):
    world.load(Sketch().claim("a"))
    return world


def stored(world):
    return world.cypher("MATCH (l:Log) RETURN l.schema_version AS version")[0]["version"]


@pytest.mark.parametrize(
    "command",
    ["queue", "status", "export", "check", "audit", "log verify", "run", "browser", "doctor", "health"],
)
def test_a_newer_graph_is_refused_by_reads_too(written, command):
    written.cypher("MATCH (l:Log) SET l.schema_version = 2")
    said = written.cli(*command.split(), code=1, env={"COLUMNS": "200"})
    assert "schema version 2, and this release knows only up to 1. Upgrade" in said.stdout + said.stderr


@pytest.mark.parametrize("version", [2, 0, "one", None, -(2**62)])
def test_a_process_that_is_already_running_stops_writing(written, version):
    written.cypher("MATCH (l:Log) SET l.schema_version = $version", version=version)
    with pytest.raises(Stale, match="schema version"):
        written.act(lambda tx: daemon_state.pause(tx, "reuse", "person", "why not"))
    assert written.events("daemon.paused") == []


def test_an_older_graph_is_migrated_in_order_and_goes_on_after_a_failed_step(written, monkeypatch):
    def step(name):
        return lambda tx: daemon_state.update(tx, "reuse", {"last_reason": name}, Tier.HEARTBEAT)

    def failing(tx):
        step("half")(tx)
        raise DaemonsError("out of luck")

    def mark():
        return written.read(lambda reader: daemon_state.state_of(reader, "reuse"))["last_reason"]

    monkeypatch.setattr(schema, "SCHEMA_VERSION", 3)
    monkeypatch.setattr(versions, "MIGRATIONS", {2: failing, 1: step("first")})
    written.cli("health", code=1)
    assert stored(written) == 1
    assert "out of luck" in written.cli("queue", code=1).stderr
    assert (stored(written), mark()) == (2, "first")
    versions.MIGRATIONS[2] = step("second")
    written.cli("queue")
    assert (stored(written), mark()) == (3, "second")
    assert written.json("log", "verify")["ok"]
    payloads = [event["payload"] for event in written.events("graph.migrated")]
    assert payloads == ['{"after":2,"before":1}', '{"after":3,"before":2}']
