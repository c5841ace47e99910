"""Runs that follow the edit: what they scan, what wakes them, and that they see what a full pass would."""

import random
import threading
from contextlib import nullcontext, suppress
from pathlib import Path

import psutil
import pytest

import daemons
from daemons.api.claims import Edit
from daemons.errors import BadInput, Refused
from daemons.files.formats.files import read_file
from daemons.model.actor import Person
from daemons.model.change import AddEdge, AddNode, SetProperty
from daemons.model.edits import touched_by
from daemons.model.finding import Move, Observation
from daemons.model.fragment import Edge
from daemons.model.witness import Present
from daemons.progress import locked, unwatched
from daemons.review.catalog.tables import Tables
from daemons.rules import coherence, staleness
from daemons.rules.spec import Daemon, Rule
from daemons.runs import run as driver
from daemons.runs.scan import dry_run
from daemons.runs.snapshot import decided, take_snapshot
from daemons.runs.tracker import Tracker
from daemons.service.scheduling.triggers import Debounce, follows_edits
from daemons.service.scheduling.workers import Workers
from daemons.settings import Settings
from tests.graphs import Sketch
from tests.scheduling.serving import eventually, serving_staleness
from tests.world import WORKER

ADA = Person("Ada")


@pytest.fixture
def scans(monkeypatch):
    """Each scan's plan, the number of claims that it was given, and its result."""
    seen, real = [], driver.scan_in_worker

    def counted(space, plan, daemon, snapshot, *rest):
        result = real(space, plan, daemon, snapshot, *rest)
        seen.append((plan, len(snapshot.scene.graph.claims), result))
        return result

    monkeypatch.setattr(driver, "scan_in_worker", counted)
    return seen


def tracked(world, daemon):
    tracker = Tracker(world.space)
    return lambda **how: tracker.run(daemon, nullcontext(WORKER), **how)


def use_each_property_name(world):
    """Neo4j numbers the first use of each property's name as a commit of someone else's."""
    world.run("staleness")
    finding = world.queue()[0].id
    for action in ("note", "reject", "reopen"):
        world.decide(action, finding, "Hello")
    world.client.claims.edit(ADA, Edit("old", "kind", [("kind", "fact")]))
    world.decide("undo", world.client.claims.edit(ADA, Edit("old", "reaffirm", [("valid_until", "2030")])).id)


def test_a_tick_rests_until_an_edit_a_decision_a_new_day_or_the_forced_pass(world, scans):
    world.load(
        Sketch()
        .claim("soon", valid_until=world.now.date().isoformat())
        .claim("old", valid_until="2019")
        .support("a", "b")
    )
    use_each_property_name(world)
    run = tracked(world, staleness.DAEMON)

    def tick(**how):
        scans.clear()
        report = run(**how)
        return "rested" if report.seen is None else report.outcome, [claims for _, claims, _ in scans]

    assert [tick(), tick()] == [("idle", [4]), ("rested", [])]
    world.decide("note", world.queue()[0].id, "It wakes nobody")
    assert tick() == ("rested", [])
    world.cypher("MATCH (c:Claim {id: 'a'}) SET c.valid_until = '2020'")
    assert (tick(after_edit=True), len(world.queue())) == (("done", [4]), 2)
    assert [tick(), tick()] == [("rested", []), ("rested", [])]
    world.client.claims.edit(ADA, Edit("a", "reaffirm", [("valid_until", "2030")]))
    assert (tick(after_edit=True), len(world.queue())) == (("done", [2]), 1)
    left_out = {"dead-link", "judgment-due", "unusable-source", "withdrawn-source"}
    assert set(scans[0][0].rules_left_out) == left_out
    assert [tick(after_edit=True), tick()] == [("rested", []), ("idle", [4])]
    world.decide("reject", world.queue()[0].id)
    assert [tick(), tick()] == [("idle", [4]), ("rested", [])]
    world.wait(hours=7)
    assert [tick(), tick()] == [("idle", [4]), ("rested", [])]
    world.wait(hours=5, minutes=1)
    assert (tick(), len(world.queue())) == (("done", [4]), 1)


def test_a_run_on_some_debates_closes_nothing_elsewhere_and_keeps_the_counts(world, scans):
    world.load(Sketch().claim("old", valid_until="2019").claim("older", valid_until="2018").support("a", "b"))
    use_each_property_name(world)
    run = tracked(world, staleness.DAEMON)
    unchecked = run().unchecked
    world.client.claims.edit(ADA, Edit("old", "reaffirm", [("valid_until", "2030")]))
    assert (run(after_edit=True).seen, scans[-1][1]) == (0, 1)
    assert [record.props["about"] for record in world.queue()] == [["older"]]
    assert world.client.daemons.status()["daemons"][0]["unchecked"] == unchecked != []


def test_an_edited_debate_takes_its_share_of_a_full_backlog_at_once(world, scans):
    graph = Sketch().claim("old", valid_until="2019").support("old", "top").support("a", "b")
    world.load(graph.claim("older", valid_until="2018").support("older", "top"))
    world.configure("[brakes]\nmax_open = 2")
    use_each_property_name(world)
    world.cypher("MATCH (c:Claim {id: 'a'}) SET c.valid_until = '2020'")
    edit = world.client.claims.edit(ADA, Edit("a", "reaffirm", [("valid_until", "2030")]))
    run = tracked(world, staleness.DAEMON)
    run()
    world.decide("undo", edit.id)
    assert (run(after_edit=True).wrote, scans[-1][1]) == ({"raised": 1, "withdrawn": 1}, 2)
    assert not run().wrote


def test_an_edit_that_may_bring_in_a_retracted_source_has_the_whole_graph_scanned():
    source = daemons.Ref("Source", "s")
    assert touched_by([SetProperty(source, "title", None, "A study")]) == {source}
    assert touched_by([SetProperty(source, "retracted", None, True)]) is None
    cite = AddEdge(Edge("CITES", daemons.Ref("Claim", "a"), source))
    assert touched_by([AddNode(source, {"title": "A study"}), cite]) == {source, ("Claim", "a")}
    assert touched_by([AddNode(source, {"retracted": True}), cite]) is touched_by([cite]) is None


def the_last_claim(scene):
    last = max(scene.graph.claims.ids)
    yield Observation(
        about=(last,), summary="Last.", witness=(Present(daemons.Ref("Claim", last)),), moves=(Move("cite"),)
    )


@pytest.mark.parametrize("scope", ["graph", "debate"])
def test_a_rule_gets_the_whole_graph_unless_it_declares_a_scope_and_a_full_pass_mends_a_false_one(
    world, scope
):
    world.load(Sketch().claim("old", valid_until="2019").claim("z"))
    world.configure("[daemons.staleness]\non_change = true")
    use_each_property_name(world)
    run = tracked(
        world, Daemon("staleness", "1", "Finds the last.", (Rule("last", the_last_claim, scope=scope),))
    )
    run()
    world.client.claims.edit(ADA, Edit("old", "kind", [("kind", "value")]))
    assert (run(after_edit=True).seen, len(world.queue())) == (1, 2 if scope == "debate" else 1)
    run()
    assert [record.props["about"] for record in world.queue()] == [["z"]]


def test_after_any_edits_each_rule_sees_what_a_full_pass_does(world, scans):
    example = read_file(Path(daemons.__file__).with_name("example.json"), Settings())
    graph = Sketch(example.nodes, example.edges)
    for n in range(6):
        graph.claim(f"p{n}", f"In town {n}, 40% of the shops closed.", sorry=n % 2 == 0, by=f"writer{n % 2}")
        graph.support(f"p{n}", f"t{n}", f"for{n}").attack(f"o{n}", f"p{n}", f"against{n}")
    world.load(graph)
    world.configure(
        "[brakes]\nmax_open = 999\nmin_decisions = 99\n[nli]\nenabled = false\n"
        "[daemons.reuse]\non_change = true\noff = ['existing-descent']"
    )
    chance, made, tracker = random.Random(3), [], Tracker(world.space)
    ids = sorted(ref.id for ref in graph.nodes if ref.label == "Claim")
    texts = sorted(props["text"] for props in graph.nodes.values() if "text" in props)
    following = [d for d in world.space.daemons if follows_edits(d, world.space.settings.schedule(d.name))]
    outside = [
        "MATCH (a:Claim {id: $a}), (b:Claim {id: $b}) CREATE (a)-[:CONTRADICTS]->(b)",
        "MATCH (a:Claim {id: $a}), (b:Claim {id: $b}) CREATE (a)-[:REUSES]->(b)",
        "MATCH (a:Claim {id: $a}) DETACH DELETE a",
        "MATCH (a:Claim {id: $a}) SET a.valid_until = '2020', a.as_of = '2001'",
        "MATCH (s:Source) WITH s ORDER BY s.id LIMIT 1 SET s.retracted = NOT coalesce(s.retracted, false)",
        "MATCH (a:Author {id: 'writer0'}), (b:Author {id: 'writer1'}) MERGE (a)-[:ALIAS_OF]->(b)",
    ]

    def change(step):
        a, b, text = *chance.sample(ids, 2), chance.choice(texts)
        moves = [
            ("support", "premise", b),
            ("attack", "premise", b),
            ("support", "text", text),
            ("reword", "text", text),
        ]
        moves += [
            ("contradicts", "other", b),
            ("cite", "title", "A study"),
            ("terminus", "terminus", "value"),
        ]
        # Every fourth round of three steps has outside writes, which make it read the whole graph.
        if step % 12 > 9:
            world.cypher(outside.pop(0), a=a, b=b)
        elif step % 8 == 2:
            world.decide(chance.choice(["accept", "reject"]), chance.choice(world.queue()).id)
        elif step % 8 == 6 and made:
            world.decide("undo", made.pop(chance.randrange(len(made))))
        else:
            move, *argument = chance.choice(moves)
            made.append(world.client.claims.edit(ADA, Edit(a, move, [tuple(argument)])).id)

    def plain(findings):
        return {f.id: (f.seen.summary, f.seen.evidence, round(f.seen.weight, 6), f.debate) for f in findings}

    # The first round reads the whole graph. Each later one follows three edits.
    for round_ in range(13):
        for step in range(max(0, 3 * round_ - 3), 3 * round_):
            with suppress(BadInput, Refused):
                change(step)
        scene = take_snapshot(world.space).scene
        for daemon in following:
            scene.decided = decided(world.space, daemon.rules)
            assert not tracker.run(daemon, nullcontext(WORKER), after_edit=True).failed
            plan, _, result = scans[-1]
            assert plan.daemon == daemon.name
            full = [f for f in dry_run(daemon, scene)[1].findings.values() if f.rule in plan.rules]
            covered = [f for f in full if result.covered is None or f.seen.about[0] in result.covered]
            assert plain(result.findings.values()) == plain(covered), round_
            rows = world.cypher("MATCH (f:Finding) WHERE f.rule IN $r RETURN f.id, f.status", r=[*plan.rules])
            waiting = {row["f.id"] for row in rows if row["f.status"] == "open"}
            settled = {row["f.id"] for row in rows if row["f.status"] in ("rejected", "confirmed", "undone")}
            assert waiting == {finding.id for finding in full} - settled, round_
    assert not outside
    assert sum(claims < len(ids) - 5 for _, claims, _ in scans) > 10


def test_the_timer_compares_an_edited_debate_with_the_rest_and_closes_nothing_else(world, scans):
    graph = Sketch().claim("a", "The contract was signed.").claim("b", "The contract was not signed.")
    graph.claim("c", "The bridge was repaired.").claim("d", "Shoppers need footpaths.").support("e", "d")
    world.load(graph.claim("old", valid_until="2019"))
    world.configure("[nli]\nenabled = false")
    use_each_property_name(world)
    run = tracked(world, coherence.DAEMON)

    def tick_after(claim, text):
        world.client.claims.edit(ADA, Edit(claim, "reword", [("text", text)]))
        return run().wrote, scans[-1][2].covered

    world.client.claims.edit(ADA, Edit("d", "reword", [("text", "Shoppers need paths.")]))
    assert run().wrote == {"raised": 1}
    assert tick_after("d", "Shoppers need wider paths.") == ({}, {"d", "e"})
    assert run().seen is None
    assert tick_after("d", "The bridge was not repaired.") == ({"raised": 1}, {"d", "e"})
    # What was raised may have taken another finding's place, so a full pass follows.
    assert (run().wrote, scans[-1][2].covered) == ({}, None)
    assert tick_after("e", "Nobody has seen the work.") == ({}, {"d", "e"})
    assert sorted(record.props["about"] for record in world.queue("unnoticed-contradiction")) == [
        ["a", "b"],
        ["c", "d"],
    ]
    world.client.claims.edit(ADA, Edit("e", "retire", [], reason="It adds nothing."))
    assert (run().wrote, scans[-1][2].covered) == ({}, None)


def test_a_burst_of_edits_gives_one_run_and_endless_edits_do_not_starve_it():
    debounce = Debounce(served="a")
    assert [debounce.is_due(revision, now) for now, revision in enumerate("aabcdd")] == [False] * 5 + [True]
    debounce.began("d")
    debounce.ended(1, 7)
    assert [debounce.is_due("e", now) for now in (8, 9, 12, 13)] == [False, False, False, True]
    debounce.began("e")
    assert [now for now in range(14, 26) if debounce.is_due(str(now), now)] == [24, 25]


def test_the_structural_daemons_follow_edits_whatever_their_times_unless_told_not_to(world):
    world.configure(
        '[daemons]\nstaleness.every = "5m"\nreuse.on_change = true\n'
        'coherence = {cron = "@daily"}\ncompleteness.on_change = false'
    )
    for settings, names in (
        (Settings(), "staleness completeness coherence"),
        (world.space.settings, "staleness coherence reuse"),
    ):
        assert [
            d.name for d in world.space.daemons if follows_edits(d, settings.schedule(d.name))
        ] == names.split()


def test_a_served_edit_is_followed_by_its_finding_and_an_idle_child_ends(world):
    world.load(Sketch().claim("old", valid_until="2019").claim("new"))
    world.configure('[daemons.staleness]\nkeep_warm = "0.5s"')
    before = set(psutil.Process().children())

    def has_no_worker():
        # One that ends just as we look is gone at the next look.
        with suppress(psutil.NoSuchProcess):
            children = set(psutil.Process().children()) - before
            return not any("spawn_main" in " ".join(child.cmdline()) for child in children)

    with serving_staleness(world):
        eventually(lambda: len(world.queue()) == 1)
        world.cypher("MATCH (c:Claim {id: 'new'}) SET c.valid_until = '2020'")
        eventually(lambda: len(world.queue()) == 2)
        eventually(has_no_worker)


def test_a_run_needs_no_catalog(world):
    world.load(Sketch().claim("old", valid_until="2019").claim("new"))
    (world.home / "catalog").write_text("Not a folder.")
    run = tracked(world, staleness.DAEMON)
    assert run().wrote == {"raised": 1}
    world.client.claims.edit(ADA, Edit("old", "reaffirm", [("valid_until", "2999")]))
    assert run(after_edit=True).wrote == {"resolved": 1}


def test_a_catalog_that_another_process_updated_during_a_read_keeps_the_newer_edit(world, monkeypatch):
    world.load(Sketch().claim("old", valid_until="2019").claim("b").claim("c"))
    use_each_property_name(world)
    world.client.claims.edit(ADA, Edit("c", "support", [("text", "A first argument uses more names.")]))
    real, listed = Tables.replace, world.client.debates.listed
    listed()

    def overtaken(*arguments):
        monkeypatch.setattr(Tables, "replace", real)
        world.client.claims.edit(ADA, Edit("old", "support", [("premise", "c")]))
        listed()
        return real(*arguments)

    world.client.claims.edit(ADA, Edit("old", "support", [("premise", "b")]))
    monkeypatch.setattr(Tables, "replace", overtaken)
    assert [(debate["id"], debate["size"]) for debate in listed()["debates"]] == [("old", 4)]


def test_a_quick_daemon_never_waits_and_every_wait_is_said(tmp_path, monkeypatch):
    stop, said = threading.Event(), []
    workers = Workers(stop)

    def hear(task, *_):
        said.append(task)
        stop.set()

    with workers.borrow("reuse", 1, hear, quick=False), workers.borrow("stance", 1, hear, quick=False):
        with workers.borrow("staleness", 1, hear, quick=True):
            assert said == []
        with pytest.raises(daemons.DaemonsError), workers.borrow("strawman", 1, hear, quick=False):
            pass
    assert said == ["waiting for reuse or stance to finish"]

    monkeypatch.setattr("daemons.progress._QUIET_SECONDS", 0.01)
    held = locked(tmp_path / "lock", unwatched, "")
    held.__enter__()
    with locked(
        tmp_path / "lock", lambda task, *_: (said.append(task), held.__exit__(None, None, None)), "busy"
    ):
        assert said[1:] == ["Waiting for another run, which is busy"]
