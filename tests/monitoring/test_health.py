"""What a prober, Prometheus and an outside watchdog are told."""

import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from daemons.api import Client
from daemons.files.importing.writer import ImportWriter
from daemons.gate.gate import local_time
from daemons.llm import ceiling
from daemons.model.actor import Machine
from daemons.review import daemon_state
from daemons.service.scheduling.lease import Lease
from daemons.store.address import Address
from daemons.store.database import Database
from daemons.web import monitoring
from daemons.web.server import serving
from tests.graphs import Sketch

SCHEDULER = Machine("scheduler", "lease")
SECRET = "zebras"


@contextmanager
def prober(space):
    """With no token, and under a name that the pages are not served by."""
    with (
        serving(Client.over(space), 0) as url,
        httpx2.Client(base_url=url, headers={"Host": "daemons:8765"}, timeout=60, trust_env=False) as client,
    ):
        yield client


def gauges(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {
        " ".join([sample.name.removeprefix("daemons_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def scheduled(world):
    world.space.gate.write(SCHEDULER, (lease := Lease()).take)
    return lease


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(monitoring, "_PATIENCE_SECONDS", 50)


def test_the_figures_are_right_and_no_text_of_the_graph_is_shown(world, patient):
    world.configure("[brakes]\nmax_open = 3")
    sketch = Sketch()
    for n in range(5):
        sketch.claim(f"{SECRET}{n}", valid_until="2020-01-01")
    world.load(sketch)
    world.run("staleness")
    world.decide("reject", world.queue()[0].id, SECRET, name=SECRET)
    world.act(lambda tx: daemon_state.pause(tx, "reuse", "person", SECRET))
    world.cypher(
        "MATCH (d:Daemon {name: 'staleness'}) SET d.last_reason = $text, d.failures = 2", text=SECRET
    )
    for day in (world.now.date().isoformat(), "2020-01-01"):
        cost = ceiling.Cost(1, 900, 0.25)
        world.space.gate.write(
            SCHEDULER, lambda tx, day=day, cost=cost: ceiling.book(tx, day, "stance", cost)
        )
    scheduled(world)
    with prober(world.space) as client:
        answer, figures = client.get("/healthz"), gauges(client)
        assert SECRET not in answer.text + client.get("/metrics").text
        assert client.head("/healthz").status_code == 200
        assert client.get("/", headers={"Host": "daemons/healthz?"}).status_code == 400
        assert client.get("/api/findings").status_code == 400
        world.cypher("MATCH (d:Daemon) SET d.last_run_at = $text", text=SECRET)
        garbled = client.get("/healthz")
    assert (answer.status_code, answer.json()["faults"]) == (200, [])
    assert [one["name"] for one in answer.json()["daemons"] if one["state"] == "paused"] == ["reuse"]
    wanted = {
        "healthy": 1,
        "database_up": 1,
        "scheduler_up": 1,
        "state reuse paused": 1,
        "state reuse active": 0,
        "open_findings staleness": 2,
        "held_back_findings staleness": 2,
        "window_rejections staleness": 1,
        "consecutive_failures staleness": 2,
        "spend_today_usd stance": 0.25,
        "spend_today_tokens stance": 900,
    }
    assert {name: figures[name] for name in wanted} == wanted
    assert figures["last_run_timestamp_seconds staleness"] == pytest.approx(world.now.timestamp(), abs=1)
    assert "last_run_timestamp_seconds stance" not in figures
    assert (garbled.status_code, garbled.json()["database"]) == (503, "unreadable")
    assert SECRET not in garbled.text


def test_a_daemon_that_fell_silent_or_never_ran_is_ill_health_and_a_paused_one_is_not(world, patient):
    world.space = world.with_daemons(*world.space.daemons[:3])
    world.load(Sketch().claim("a"))
    world.run("staleness")
    world.act(lambda tx: daemon_state.pause(tx, "coherence", "person", "why not"))
    scheduled(world)
    with prober(world.space) as client:
        world.wait(hours=2, minutes=19)
        assert client.get("/healthz").status_code == 200
        world.wait(minutes=2)
        answer = client.get("/healthz")
        assert gauges(client)["state staleness silent"] == 1
    assert answer.status_code == 503
    assert [one["state"] for one in answer.json()["daemons"]] == ["silent", "silent", "paused"]
    assert answer.json()["faults"][1] == "completeness is silent: it has never run."


@pytest.mark.parametrize("frozen", [False, True])
def test_a_database_that_is_gone_or_frozen_is_answered_for(world, monkeypatch, frozen):
    monkeypatch.setattr(monitoring, "_PATIENCE_SECONDS", 0.1)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if frozen:
            mute.listen()
        uri = f"bolt://127.0.0.1:{mute.getsockname()[1]}"
        with (
            Database(Address(uri, "neo4j", "")) as gone,
            prober(replace(world.space, database=gone)) as client,
        ):
            answer = client.get("/healthz")
            assert gauges(client) == {"healthy": 0, "database_up": 0}
            assert sum(thread.name == "health" for thread in threading.enumerate()) <= 1
        said = world.json("health", "--timeout", 1, code=1, env={"NEO4J_URI": uri})
    assert (answer.status_code, answer.json()["database"], said["database"]) == (503, "down", "down")
    assert uri in said["detail"]
    assert uri not in answer.text


def test_the_watchdog_follows_the_lease(world):
    world.now = local_time()
    assert "No scheduler has ever run" in world.cli("health", code=1).stdout
    assert world.cypher("MATCH (n) RETURN n") == []
    lease = scheduled(world)
    assert world.cli("health").stdout.startswith("Healthy")
    world.cypher("MATCH (l:Lease) SET l.expires = timestamp() - 1000")
    assert world.json("health")["scheduler"] == "running"
    for off in (-46_000, 3_600_000):
        world.cypher("MATCH (l:Lease) SET l.expires = timestamp() + $off", off=off)
        said = world.cli("health", code=1).stdout
        assert "has died" in said
        assert lease.holder in said
    world.space.gate.write(SCHEDULER, lease.release)
    assert world.json("health", code=1)["scheduler"] == "stopped"


def test_the_watchdog_does_not_start_the_local_neo4j(world):
    assert "is not running" in world.cli("health", code=1, env={"NEO4J_URI": ""}).stdout
    assert [path.name for path in world.home.iterdir()] == ["daemons.toml"]


def test_an_import_whose_process_has_gone_is_a_fault_and_an_export_warns_of_it(world, monkeypatch):
    scheduled(world)
    with monkeypatch.context() as patch:
        patch.setattr(ImportWriter, "finish", lambda _: None)
        world.load(Sketch().claim("a"))

    def faults():
        return " ".join(world.client.daemons.probe.look().result(60).faults)

    assert "import" not in faults()
    assert "an import is unfinished" in world.cli("export").stderr
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        world.cypher("MATCH (i:Import) SET i.pid = $pid", pid=gone.pid)
    assert "An import was interrupted" in faults()
    world.cypher("MATCH (i:Import) SET i.host = 'another machine'")
    assert "import" not in faults()
    world.wait(minutes=11)
    assert "An import was interrupted" in faults()
    world.cli("import", "--abandon")
    assert "import" not in faults() and "unfinished" not in world.cli("export").stderr
