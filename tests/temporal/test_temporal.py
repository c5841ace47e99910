"""The daemons under a real Temporal server."""

import asyncio
import base64
import re
import signal
import threading
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from temporalio import activity
from temporalio.client import WorkflowHistory
from temporalio.exceptions import ApplicationError
from temporalio.worker import Replayer, Worker

import daemons
from daemons.errors import BadInput
from daemons.model.actor import Machine
from daemons.service.scheduling import lease
from daemons.service.scheduling.scheduler import Service
from daemons.service.temporal.connection import connected, mismatch, setup_of
from daemons.service.temporal.schedules import Schedules, schedule_of
from daemons.service.temporal.steps import Steps
from daemons.service.temporal.workflows import DaemonRun, Done, Order, Step
from daemons.settings import Settings
from tests.graphs import Sketch
from tests.scheduling.zones import zoned
from tests.temporal.cluster import clustered, eventually

EXAMPLE = Path(daemons.__file__).with_name("example.json")
RECORDED = sorted(Path(__file__).with_name("histories").glob("*.json"))
SETTINGS = """
[temporal]
claims_per_part = 30
heartbeat_timeout = "5s"
[brakes]
min_decisions = 2
"""


def open_ids(world):
    return sorted(row["id"] for row in world.cypher("MATCH (f:Finding {status: 'open'}) RETURN f.id AS id"))


def test_two_workers_find_what_the_local_engine_does_though_one_is_killed_and_the_server_restarts(
    world, tmp_path
):
    world.configure(SETTINGS)
    world.cli("import", EXAMPLE)
    world.cli("run")
    local = open_ids(world)
    world.emptied().cli("import", EXAMPLE)

    with clustered(world, tmp_path) as cluster:
        first, second = cluster.worker("first"), cluster.worker("second")
        eventually(lambda: len(world.read(lease.workers)) == 2)
        assert (
            "under the temporal engine (first; second)" in world.spawn("serve", "--port", "0", code=1).stderr
        )
        serve = cluster.serve()
        eventually(lambda: "part " in cluster.said("first"))
        first.kill()
        cluster.server.kill()
        cluster.server.wait()
        cluster.start_server()
        status = world.client.daemons.status
        eventually(lambda: all(one["last_outcome"] for one in status()["daemons"]), 240)
        assert open_ids(world) == local
        assert sorted(event["subject"] for event in world.events("finding.raised")) == local
        assert {one["failures"] for one in status()["daemons"]} == {0}

        world.cypher("UNWIND ['x', 'y', 'z'] AS id CREATE (:Claim {id: id, text: id, valid_until: '2020'})")
        eventually(lambda: len(open_ids(world)) == len(local) + 3)
        world.cli("reject", *(record.id for record in world.queue("expired")), "--as", "Ada")
        world.cypher("MATCH (c:Claim {id: 'x'}) CREATE (c)-[:CITES]->(:Source {id: 's', retracted: true})")
        eventually(lambda: ["x"] in [record.props["about"] for record in world.queue("withdrawn-source")])
        eventually(lambda: status()["daemons"][0]["last_outcome"] == "paused")
        assert not cluster.schedule("staleness").schedule.state.paused
        world.cli("pause", "staleness")
        eventually(lambda: cluster.schedule("staleness").schedule.state.paused)
        world.cli("resume", "staleness")
        eventually(lambda: not cluster.schedule("staleness").schedule.state.paused)

        assert cluster.ask(paused_by_hand(cluster)) == 0
        assert "03:00" in cluster.ask(in_the_week_that_summer_time_begins(world.space))
        with (
            pytest.MonkeyPatch.context() as patch,
            pytest.raises(BadInput, match=r"nowhere.*TEMPORAL_NAMESPACE"),
        ):
            patch.setenv("TEMPORAL_ADDRESS", cluster.address)
            patch.setenv("TEMPORAL_NAMESPACE", "nowhere")
            asyncio.run(connected())
        assert cluster.ask(lost_for_good) == Done("failed", None, {}, False)

        (tmp_path / "odd").mkdir()
        (tmp_path / "odd" / "daemons.toml").write_text(SETTINGS + "max_open = 7")
        assert cluster.worker("odd").wait(60) == 1
        assert "the worker odd is refused: it has other settings under [brakes]" in cluster.said("odd")
        assert {"name": "odd", "refused": True} in [
            {"name": w["name"], "refused": bool(w["refused"])} for w in status()["workers"]
        ]
        assert "second" in world.json("health")["workers"]

        histories = cluster.histories()
        second.send_signal(signal.SIGTERM)
        assert second.wait(60) == 0
        eventually(lambda: not world.client.daemons.probe.look().result().workers)
        assert {one["state"] for one in world.json("health", code=1)["daemons"]} == {"silent"}
        serve.send_signal(signal.SIGTERM)
        assert serve.wait(60) == 0
        assert "Traceback" not in cluster.said()

    spelt = "".join(history.to_json() for history in histories)
    payloads = b" ".join(base64.b64decode(data) for data in re.findall(r'"data": "(.*?)"', spelt)).decode()
    assert '"daemon":"reuse"' in payloads
    assert not [
        row
        for row in world.cypher("MATCH (c:Claim) RETURN c.text AS text")
        if len(row["text"]) > 9 and row["text"][:25] in payloads + spelt
    ]
    replay(histories)
    world.cli("audit")


def paused_by_hand(cluster):
    async def runs_set_off(client):
        schedules, handle = (
            Schedules(client, "own", cluster.world.space.daemons),
            client.get_schedule_handle("own-reuse"),
        )
        reuse = next(daemon for daemon in cluster.world.space.daemons if daemon.name == "reuse")
        await schedules.put({"reuse": schedule_of(reuse, cluster.world.space.settings, "own", "{}")})
        await handle.pause()
        await schedules.trigger("reuse")
        await schedules.follow("reuse", {"state": "active"})
        described = await handle.describe()
        assert described.schedule.state.paused
        await handle.unpause()
        await schedules.follow("reuse", {"state": "paused", "paused_by": "person", "paused_reason": "Secret"})
        assert "Secret" not in (await handle.describe()).schedule.state.note
        await handle.unpause()
        await schedules.follow(
            "reuse", {"state": "paused", "paused_by": "rejections", "paused_reason": "5 of 5"}
        )
        braked = (await handle.describe()).schedule.state
        assert braked.paused and "5 of 5" in braked.note
        return described.info.num_actions

    return runs_set_off


def in_the_week_that_summer_time_begins(space):
    async def local_times(client):
        settings = Settings.model_validate({"daemons": {"reuse": {"cron": "30 2 25-31 3 *"}}})
        reuse = next(daemon for daemon in space.daemons if daemon.name == "reuse")
        with zoned("CET-1CEST,M3.5.0,M10.5.0/3"):
            schedule = schedule_of(reuse, settings, "summer", "{}")
        described = await (await client.create_schedule("summer", schedule)).describe()
        return [f"{at.astimezone(ZoneInfo('Europe/Berlin')):%R}" for at in described.info.next_action_times]

    return local_times


async def lost_for_good(client):
    """The workflow alone, since eight real attempts take minutes."""

    @activity.defn
    async def plan(_: Step) -> int:
        return 0

    @activity.defn
    async def run(_: Step) -> Done:
        raise ApplicationError("lost", non_retryable=True)

    @activity.defn
    async def give_up(_: Step) -> Done:
        return Done("failed", None, {}, False)

    async with Worker(client, task_queue="lost", workflows=[DaemonRun], activities=[plan, run, give_up]):
        order = Order("staleness", "{}", 60, 5, True)
        return await client.execute_workflow(DaemonRun.run, order, id="lost", task_queue="lost")


def replay(histories):
    async def each():
        for history in histories:
            yield history

    asyncio.run(Replayer(workflows=[DaemonRun]).replay_workflows(each()))


def test_histories_of_earlier_releases_replay():
    histories = [WorkflowHistory.from_json(file.stem, file.read_text()) for file in RECORDED]
    assert {"prepare", "pause"} <= {
        event.activity_task_scheduled_event_attributes.activity_type.name
        for one in histories
        for event in one.events
    }
    replay(histories)


def test_a_retried_run_is_recorded_once_and_an_overtaken_attempt_cannot_write(world):
    world.load(Sketch().claim("old", valid_until="2020"))
    never, step = threading.Event(), Step(Order("staleness", "{}", 60, 5, True), "run:1")
    early, late = Steps(world.space, never), Steps(world.space, never)
    try:
        assert early.run(step, never, 1).wrote == {"raised": 1}
    finally:
        early.tidy(closing=True)
    assert (late.run(step, never, 2).outcome, len(world.events("run.finished"))) == ("done", 1)
    world.cli("pause", "staleness")
    assert late.run(replace(step, run="run:2"), never, 1).paused
    with pytest.raises(lease.LeaseLost):
        early.fenced.gate.write(Machine("staleness", "run:1"), lambda tx: None)
    world.cli("resume", "staleness")
    world.cypher("MATCH (d:Daemon {name: 'staleness'}) SET d.token = 'run:3/2'")
    with pytest.raises(lease.LeaseLost):
        early.run(replace(step, run="run:3"), never, 1)
    lost = [late.give_up(replace(step, run=f"run:{n}")) for n in range(3, 6)]
    assert [(one.outcome, one.paused) for one in lost] == [
        ("failed", False),
        ("failed", False),
        ("failed", True),
    ]


def test_one_graph_takes_one_engine_and_what_is_missing_is_said(world, monkeypatch):
    assert Service(world.space, threading.Event()).take_lease()
    with pytest.raises(lease.OtherEngine, match="under the local engine"):
        world.space.gate.write(Machine("scheduler", "lease"), lease.Lease(lease.TEMPORAL, "{}").take)
    monkeypatch.delenv("TEMPORAL_ADDRESS", raising=False)
    monkeypatch.setenv("TEMPORAL_CONFIG_FILE", str(world.home / "none.toml"))
    with pytest.raises(BadInput, match="set TEMPORAL_ADDRESS"):
        world.client.runs.work(threading.Event())
    monkeypatch.setattr("daemons.api.runs.find_spec", lambda _: None)
    with pytest.raises(BadInput, match=r"graph-daemons\[temporal\]"):
        world.client.runs.scheduler(threading.Event(), engine="temporal")


def test_a_setup_differs_by_what_findings_depend_on_and_cron_keeps_its_meaning(world):
    setups = []
    for zone in ("UTC", "Etc/UTC", "UTC0", "Europe/London"):
        with zoned(zone):
            setups.append(setup_of(world.space))
    assert len(set(setups[:3])) == 1
    assert "other time zone" in mismatch("w", setups[3], setups[0])
    plain = setup_of(world.space)
    world.configure("[web]\nport = 9")
    assert mismatch("w", setup_of(world.space), plain) is None
    (world.home / "own.ttl").write_text("")
    world.configure('shapes = ["own.ttl"]\n[daemons.reuse]\ncron = "0 6 1 * mon"')
    fewer = world.with_daemons(*world.space.daemons[1:])
    assert "other daemons or plug-ins, settings under [daemons], shapes than" in mismatch(
        "w", setup_of(fewer), plain
    )
    reuse = next(daemon for daemon in world.space.daemons if daemon.name == "reuse")
    assert schedule_of(reuse, world.space.settings, "q", plain).spec.cron_expressions == [
        "0 6 1 * *",
        "0 6 * * mon",
    ]
