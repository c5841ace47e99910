"""Reading on a database: the timer, a person's request, the queue and the front ends."""

import threading
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from daemons import Edit, Proposal
from daemons.errors import Blocked, Forbidden, Refused
from daemons.llm import spool
from daemons.model.actor import Agent, Machine, Person
from daemons.model.finding import Finding, Move, Observation, Signal
from daemons.model.graph import ArgumentGraph
from daemons.rules.reading import DAEMON
from daemons.rules.reading.answers import KINDS
from daemons.rules.reading.exam import PAPERS
from daemons.service.temporal.steps import Steps
from daemons.service.temporal.workflows import Order, Step
from tests.reading.ferry import CONFIRMED_LOCALLY, FAULTS, by_name, careful_reports, ferry, good, model
from tests.scheduling.serving import eventually, serving_staleness
from tests.world import WORKER

ON = "[nli]\nenabled = false\n[llm]\nenabled = true\n"
ADA = Person("Ada")


@pytest.fixture
def world(world, claude, monkeypatch):
    monkeypatch.setattr("daemons.api.reading.Worker", lambda _: nullcontext(WORKER))
    claude.script = good()
    world.configure(ON)
    world.load(ferry())
    return world


def timed(world):
    return world.run("reading")["reading"]


def asked(world):
    return world.client.reading.read(ADA, "keep")["report"]


def queued(world):
    return {record.props["rule"]: record for record in world.queue()}


def status(world):
    return next(daemon for daemon in world.client.daemons.status()["daemons"] if daemon["name"] == "reading")


def test_the_timer_needs_two_signals_and_a_person_who_asks_gets_the_rest(world, claude):
    # The command keeps the real time, by which older findings would expire.
    before, world.now = world.export(), datetime.now(UTC)
    assert status(world)["exams"][0]["score"] is None
    report = timed(world)
    assert (report.outcome, report.reason) == ("done", "4 put to Claude, 3 raised")
    assert set(queued(world)) == CONFIRMED_LOCALLY
    waiting = ["reading: reports on one model's word, which wait for `daemons read DEBATE`: 5"]
    assert report.unchecked == status(world)["unchecked"] == waiting
    events = world.events()
    assert timed(world).reason == "nothing new that a second signal confirms" and world.events() == events

    said = world.cli("read", "keep its ferry", "--as", "Ada")
    assert "takes 0 calls" in said.stderr and "5 raised" in said.stdout and "one model's word" in said.stdout
    found = queued(world)
    assert {rule for rule in KINDS if found[rule].props.get("asked_by") != "Ada"} == CONFIRMED_LOCALLY
    assert timed(world).outcome == "idle" and queued(world).keys() == found.keys()
    assert len(claude.requests) == PAPERS + 1 and world.export() == before
    assert "passed the exam: it found" in world.cli("status").stdout

    # Another model, with other words and another mend, brings back nothing that was rejected.
    for record in found.values():
        world.decide("reject", record.id)
    world.configure(ON + 'model = "claude-next"')
    other = FAULTS | {"fares": {"kind": "duplicate", "other": "dear"}}
    del other["dear"]
    other["garbled"] = {"kind": "unclear", "wording": ["The ferry would last."]}
    claude.script = model(lambda brief: [r | {"reason": "Hm."} for r in careful_reports(brief, other)])
    report = asked(world)
    assert (dict(report.wrote), report.seen, world.queue()) == ({"put to Claude": PAPERS + 1}, 8, [])

    # The answers of the model that is no longer set go at the next pass, and the rest with a purge.
    timed(world)
    assert {question.model for question in world.read(spool.questions)} == {"claude-next"}
    world.client.admin.purge(ADA, world.client.admin.plan_purge(["reading"]))
    assert world.read(spool.questions) == []
    assert world.client.admin.audit().faults == []


def test_each_filled_move_applies_with_one_click_and_undoes(world, claude):
    asked(world)
    before, found = world.export(), queued(world)
    assert found.keys() == set(KINDS)
    for rule, other in (("duplicate", "same"), ("source-mismatch", "uncite"), ("wrong-parent", "retire")):
        (move,) = (move for move in found[rule].finding.seen.moves if move.name == other)
        assert world.decide("accept", found[rule].id, move=other, arguments=move.arguments).done, rule
        assert world.export() != before and world.decide("undo", found[rule].id).done, rule
    for rule, record in found.items():
        move, version = record.finding.seen.moves[0], world.client.findings.show(record.id)["version"]
        done = world.decide("accept", record.id, move=move.name, arguments=move.arguments, version=version)
        assert done.done and world.export() != before, rule
        calls = len(claude.requests)
        asked(world)
        assert rule not in queued(world) and len(claude.requests) <= calls + 1, rule
        assert world.decide("undo", record.id).done and world.export() == before, rule


def test_dating_a_debate_of_the_past_mends_it_for_good(world, claude):
    claude.script = good(**{f"street{n:03}": {"kind": "outdated", "year": "2021"} for n in (1, 7, 13, 19)})
    # A date on the thesis alone says nothing of the claims beneath it.
    world.client.claims.edit(ADA, Edit("keep", "date", [("as_of", "2020")]))
    asked(world)
    before, (record,) = world.export(), world.queue("outdated")
    move = record.finding.seen.moves[0]
    assert world.decide("accept", record.id, move=move.name, arguments=move.arguments).done
    asked(world)
    assert world.queue("outdated") == []
    assert world.decide("undo", record.id).done and world.export() == before


def test_two_claims_that_a_person_kept_apart_are_not_raised_as_duplicates(world):
    world.client.agents.add(ADA, "scout")
    proposed = world.client.agents.propose(Agent("scout"), Proposal("same", "dear", "So.", other="fares"))
    world.decide("reject", proposed.id)
    timed(world)
    assert set(queued(world)) == CONFIRMED_LOCALLY - {"duplicate"}


def test_a_second_model_lets_the_timer_raise_and_nothing_closes_what_could_not_be_read(world, claude):
    world.configure(f"{ON}[llm.second]\n{claude.as_local('llama-test')}")
    claude.script = by_name(claude=good(), llama=good(), mute=model(lambda _: []))
    timed(world)
    found = queued(world)
    assert found.keys() == set(KINDS) and found["unclear"].props["mechanisms"] == ["llm", "second-llm"]
    assert [exam["failed"] for exam in status(world)["exams"]] == [[], []]

    calls = len(claude.requests)
    for settings, outcome, cause in (
        (
            f'{ON}model = "claude-next"\nmax_calls_per_day = {calls + PAPERS}',
            "blocked",
            "questions waiting: 1",
        ),
        (
            ON + claude.as_local("mute-test"),
            "blocked",
            "every rule: mute-test failed the exam: it found 0 of",
        ),
        ("", "idle", "Set `enabled = true` under [llm]"),
    ):
        world.configure(settings)
        report = timed(world)
        assert (report.outcome, queued(world).keys()) == (outcome, found.keys()) and cause in report.reason
        if "mute" in settings:
            assert status(world)["exams"][0]["failed"] == list(KINDS)
            with pytest.raises(Blocked, match="failed the exam"):
                asked(world)
    assert len(claude.requests) == calls + 2 * PAPERS


def test_rejections_pause_only_their_rule(world, claude):
    world.configure(ON + "[brakes]\nmin_decisions = 1\nz = 0")
    asked(world)
    assert "its rule unclear" in world.decide("reject", queued(world)["unclear"].id).paused
    assert (status(world)["state"], status(world)["rules_paused"]) == ("active", ["unclear"])
    claude.script = good(street031={"kind": "unclear"}, street033={"kind": "outdated"})
    world.load(ferry(34), "graph.json")
    assert "1 raised, unclear is paused" in asked(world).reason
    assert (world.queue("unclear"), len(world.queue("outdated"))) == ([], 2)


def test_the_gate_refuses_one_models_word_unless_a_person_asked(world):
    world.configure("")
    timed(world)
    seen = Observation(
        about=("cheap",),
        summary="Unclear.",
        signals=(Signal("llm", "reported", 1, "So."),),
        moves=(Move("reword"),),
    )
    finding = Finding.of("reading", "unclear", seen, ArgumentGraph.of(ferry()))

    def raised(finding, **more):
        return world.space.gate.write(
            Machine("reading", "r"), lambda tx: tx.raise_findings([finding], **more)
        )

    with pytest.raises(Refused, match="two signals"):
        raised(finding)
    for signals in (seen.signals * 2, (Signal("nli", "other_side", 1, "So."),)):
        with pytest.raises(Refused, match="two signals"):
            raised(replace(finding, seen=replace(seen, signals=signals)), asked_by="Ada")
    assert raised(finding, asked_by="Ada") == [finding]


def test_a_small_debate_is_read_after_an_exam_on_the_large_ones_and_the_exam_can_be_repeated(world, claude):
    world.load(ferry().claim("pond", "The pond needs a fence.").support("ducks", "pond"), "graph.json")
    assert world.client.reading.state("pond")["calls"] == PAPERS + 1
    assert world.client.reading.read(ADA, "pond")["report"].wrote == {"put to Claude": PAPERS + 1}
    assert "ferry" not in str(claude.requests[-1]["messages"]) and world.queue() == []
    claude.script = model(lambda _: [])
    assert "failed the exam: it found 0 of" in world.cli("read", "--exam").stdout
    assert len(claude.requests) == 2 * PAPERS + 1
    with pytest.raises(Refused, match="failed the exam"):
        world.client.reading.start(ADA, "keep")


def test_the_button_says_what_it_costs_returns_at_once_and_shows_progress(world, site, claude):
    page, go_on = site.client.get("/debate", params={"id": "keep"}).text, threading.Event()
    assert "This takes 4 calls to Claude" in page and "calls=4" in page
    with pytest.raises(Forbidden):
        world.client.reading.start(Person("Bo", read_only=True), "keep")
    stale = site.client.post("/debate/reading", params={"id": "keep", "calls": 3}, follow_redirects=True)
    assert "would now take 4 calls" in stale.text and claude.requests == []

    def slowly(brief):
        go_on.wait(60)
        return careful_reports(brief)

    def shown():
        return site.client.get("/debate/reading", params={"id": "keep"}).text

    claude.script = model(slowly)
    try:
        assert site.client.post("/debate/reading", params={"id": "keep", "calls": 4}).status_code == 303
        eventually(lambda: "Asking Claude: 0 of 3" in shown())
        again = site.client.post("/api/readings/keep")
        assert (again.status_code, again.json()["running"]) == (202, True) and "refresh" in shown()
    finally:
        go_on.set()
    eventually(lambda: site.client.get("/api/readings/keep").json()["outcome"])
    assert "4 put to Claude, 8 raised" in shown() and "refresh" not in shown() and len(claude.requests) == 4
    assert "passed the exam" in site.client.get("/daemons").text
    for record in world.queue():
        page = site.client.get(f"/findings/{record.id}").text
        # Only retiring a claim takes a second click.
        assert "It reads so." in page and ('id="move-1" open' in page) == (record.props["rule"] != "unclear")
    agent = {"Authorization": f"Bearer {world.client.agents.add(ADA, 'scout')['token']}"}
    assert {
        site.client.request(verb, "/api/readings/keep", headers=agent).status_code for verb in ("GET", "POST")
    } == {403}


def test_while_it_is_off_nothing_is_sent_and_one_line_says_how_to_turn_it_on(world, claude, request):
    world.configure("[nli]\nenabled = false")
    site, hint = request.getfixturevalue("site"), "it would find misplaced, repeated and outdated claims"
    assert (
        hint in timed(world).reason
        and hint in world.cli("queue").stdout
        and hint in site.client.get("/").text
    )
    assert [hint in verdict.message for verdict in world.client.admin.doctor()].count(True) == 1
    assert hint in world.cli("read", "keep", code=1).stderr and status(world)["exams"] == []
    assert site.client.post("/api/readings/keep").status_code == 409 and claude.requests == []


def test_both_engines_run_it(world, claude):
    world.space = world.with_daemons(DAEMON)
    steps, step = (
        Steps(world.space, threading.Event()),
        Step(Order("reading", "", 600, 60, quick=False), "run:1"),
    )
    try:
        assert steps.run(step, threading.Event(), 1).wrote == {"put to Claude": PAPERS + 1, "raised": 3}
    finally:
        steps.tidy(closing=True)
    world.emptied().load(ferry())
    with serving_staleness(world):
        eventually(lambda: set(queued(world)) == CONFIRMED_LOCALLY)
    assert len(claude.requests) == 2 * (PAPERS + 1)


def test_a_misplaced_claim_is_marked_alone_and_a_models_word_has_no_figure(world, site):
    asked(world)
    found, rows = queued(world), world.client.debates.show("keep")["rows"]
    for record in (found["wrong-side"], found["wrong-parent"]):
        marked = {row["claim"] for row in rows if record.id in [mark["id"] for mark in row["findings"]]}
        assert marked == {record.finding.seen.about[0]}
    id_ = found["wrong-parent"].id
    assert "llm, reported: " in world.cli("show", id_).stdout
    signals = site.client.get(f"/findings/{id_}").text.partition('class="signals"')[2].partition("</ul>")[0]
    assert "Reported" in signals and "1.00" not in signals
