"""What a person does with no daemon's prompting: edits, flags, and sharing the queue."""

import pytest

from daemons.api.claims import Edit
from daemons.errors import BadInput, Forbidden, Refused, Stale
from daemons.model.actor import Person
from daemons.model.finding import Move, Observation
from daemons.model.fragment import Ref
from daemons.model.witness import Said
from daemons.rules.spec import Daemon, Rule
from daemons.service.chores import tend_flags
from tests.graphs import Sketch

ADA = Person("Ada")
TYPED = {
    "reword": {"text": "Other words."},
    "support": {"text": "A reason."},
    "attack": {"text": "An objection."},
    "undercut": {"text": "Beside the point."},
    "cite": {"title": "A report"},
    "terminus": {"terminus": "value"},
    "kind": {"kind": "fact"},
    "contradicts": {"other": "top"},
    "attribute": {"author": "bo"},
    "move": {"to": "apart", "side": "attack"},
    "same": {"other": "apart"},
    "merge": {"into": "apart"},
    "split": {"part": "One half.", "Part": "The other half."},
    "date": {"as_of": "2019", "scope": "debate"},
    "retire": {},
    "readdress": {"url": "https://example.org/new"},
}


def middle():
    graph = Sketch().claim("mid", by="bo").support("mid", "top", "up").attack("con", "mid", "down")
    return graph.link("mid", "CITES", "s").node("Source", "s", url="https://example.org/old")


def test_every_move_that_a_claim_offers_is_logged_and_undone_exactly(world):
    world.load(middle().claim("apart"))
    before, claims = world.export(), world.client.claims
    offers = claims.show("mid")["offers"]
    assert {offer["move"] for offer in offers} == {
        *TYPED,
        "flip",
        "concede",
        "reaffirm",
        "common-ground",
        "neutral",
        "uncite",
        "retract",
    }
    for offer in offers:
        arguments = [*map(tuple, offer["arguments"]), *TYPED.get(offer["move"], {}).items()]
        trial = claims.preview(Edit("mid", offer["move"], arguments, "Why"))
        made = claims.edit(ADA, Edit("mid", offer["move"], arguments, "Why", trial["version"]))
        assert world.export() != before
        assert set(trial["change"]) <= set(made.change)
        world.decide("undo", made.id[:6], name="Bo", version=made.version)
        assert world.export() == before
    assert [(event["actor"], event["subject"]) for event in world.events("claim.edited")] == [
        ("Ada", "mid")
    ] * len(offers)
    assert "was undone already, by Bo" in world.cli("undo", made.id, "--as", "Ada", code=1).stderr
    world.cli("audit")


@pytest.mark.parametrize(
    ("move", "arguments"),
    [("reword", [[("text", text)] for text in ("One.", "Two.", "One.")]), ("flip", [[], [], []])],
)
def test_an_undo_waits_for_later_edits_of_the_same_thing_even_if_they_cancel_out(world, move, arguments):
    world.load(middle())
    claims, bo = world.client.claims, Person("Bo")
    first, second, third = (
        claims.edit(person, Edit("mid", move, given, version=claims.show("mid")["version"]))
        for person, given in zip((ADA, bo, bo), arguments, strict=True)
    )
    claims.edit(bo, Edit("mid", "kind", [("kind", "value")]))
    edited = world.export()
    with pytest.raises(Refused, match=f"Bo has since changed the same thing, in {third.id}"):
        world.decide("undo", first.id, version=first.version)
    with pytest.raises(Refused, match=f"not yours: Bo made the move {move}"):
        world.decide("undo", third.id)
    assert world.export() == edited
    for edit, name in ((third, "Bo"), (second, "Bo"), (first, "Ada")):
        assert world.decide("undo", edit.id, name=name).done
    assert claims.show("mid")["properties"]["kind"] == "value"


def test_an_edit_is_refused_as_a_move_is(world):
    world.load(middle())
    claims = world.client.claims
    seen = claims.show("mid")["version"]
    assert claims.preview(Edit("mid", "attack", [("premise", "top")]))["change"][-1].endswith(
        "-ATTACKS-> mid"
    )
    assert claims.preview(Edit("mid", "flip"))["change"] == [
        "remove up -SUPPORTS-> top",
        "add up -ATTACKS-> top",
    ]
    assert (
        claims.preview(Edit("mid", "flip", [("premise", "con")]))["change"][1] == "add down -SUPPORTS-> mid"
    )
    first = claims.edit(ADA, Edit("mid", "reword", [("text", "First.")], version=seen))
    claims.edit(ADA, Edit("mid", "reword", [("text", "Second.")]))
    seen_above = claims.show("top")["version"]
    claims.edit(ADA, Edit("mid", "flip"))
    claims.edit(ADA, Edit("top", "support", [("text", "A reason.")]))
    before = world.export()
    with pytest.raises(Stale, match="has changed since you saw it"):
        claims.edit(ADA, Edit("mid", "reword", [("text", "Third.")], version=seen))
    with pytest.raises(Refused, match="cannot be undone"):
        world.decide("undo", first.id)
    with pytest.raises(Refused, match="cycle"):
        claims.edit(ADA, Edit("top", "support", [("premise", "top")]))
    with pytest.raises(Forbidden):
        claims.edit(Person("Cy", read_only=True), Edit("mid", "kind", [("kind", "fact")]))
    for edit, field in [
        (Edit("mid", "uncite", [("source", "s")]), "reason"),
        (Edit("mid", "reword", [("text", " ")]), "text"),
        (Edit("mid", "cite", [("title", "T"), ("published", "soon")]), "published"),
        (Edit("mid", "merge"), "into"),
        (Edit("mid", "melt"), "move"),
    ]:
        with pytest.raises(BadInput) as refused:
            claims.edit(ADA, edit)
        assert refused.value.field == field
    assert claims.show("top")["version"] != seen_above
    world.cli("edit", "absent", "--as", "Ada", "--move", "flip", code=2)
    world.cli("edit", "mid", "--as", "staleness", "--move", "flip", code=1)
    assert world.export() == before


@pytest.mark.changes_indexes
def test_a_persons_flag_waits_under_their_name_and_brakes_nobody(world):
    world.load(middle())
    ids = [world.json("flag", "mid", "--as", "Bo", "--reason", f"Fault {n}")["id"] for n in range(8)]
    world.cli("flag", "mid", "--as", "Bo", "--reason", "fault  0", code=1)
    world.cli("flag", "mid", "--as", "Bo", "--reason", " ", code=2)
    world.run()
    world.cli("purge", "--yes", "--as", "Ada")
    queue = world.json("queue")["findings"]
    assert {(one["flagged_by"], one["basis"], one["debate"]) for one in queue} == {("Bo", "said", "top")}
    assert "Bo (8)" in world.cli("queue").stdout

    outcomes = world.json("reject", *ids[:6], "--as", "Ada")["outcomes"]
    assert [(one["status"], one["paused"]) for one in outcomes] == [("rejected", None)] * 6
    assert (len(world.events("finding.rejected")), world.events("daemon.paused")) == (6, [])
    assert world.decide("accept", ids[6], move="reword", arguments=[("text", "Mended.")]).status == "accepted"
    tend_flags(world.space)
    assert world.status(ids[7]) == "invalidated"
    assert world.decide("undo", ids[6]).status == "open"
    world.cli("run", "coherence")
    assert world.status(ids[7]) == "open"
    world.cli("audit")


def hearsay(scene):
    yield Observation(
        about=("mid",), summary="So I say.", witness=(Said(Ref("Claim", "mid"), "x"),), moves=(Move("cite"),)
    )


def test_a_daemon_cannot_rest_a_finding_on_its_word(world):
    world.load(middle().claim("mid", valid_until="2019"))
    world.run("staleness")
    sound = world.queue()
    (report,) = world.run(Daemon("sayer", "1", "Says.", (Rule("says", hearsay),))).values()
    assert (report.outcome, world.queue()) == ("refused", sound)


def sorry(graph, top, count):
    for n in range(count):
        graph.claim(f"{top}{n}", sorry=True).support(f"{top}{n}", top, f"for-{top}{n}")
    return graph


def test_findings_are_assigned_and_decided_several_at_once(world):
    world.load(sorry(Sketch(), "a", 3))
    world.run("completeness")
    first, second, third = (record.id for record in world.queue())
    world.cli("assign", first, second, "Bo  Li")
    for wrong in ([first], [first, second], [first, "staleness"]):
        world.cli("assign", *wrong, code=2)
    assert [one["id"] for one in world.json("queue", "--mine", "--as", "bo li")["findings"]] == [
        first,
        second,
    ]
    assert "Assigned to Bo Li (2)" in world.cli("digest").stdout
    world.cli("assign", second, "--nobody")
    assert [one["assignee"] for one in world.json("queue")["findings"]] == ["Bo Li", None, None]
    outcomes = world.json("snooze", second, "ffffff", third, "--as", "Ada", "--until", "2w", code=1)[
        "outcomes"
    ]
    assert [one["done"] for one in outcomes] == [True, False, True]
    assert [event["subject"] for event in world.events("finding.snoozed")] == [second, third]
    world.cli("accept", first, second, "--as", "Ada", code=2)


def test_a_large_debate_shares_the_backlog_with_those_that_come_later(world):
    world.configure("[brakes]\nmax_open = 6")
    world.load(sorry(Sketch(), "big", 12))
    world.run("completeness")
    world.decide("assign", kept := world.queue()[-1].id, to="Bo")
    world.load(sorry(sorry(Sketch(), "small", 1), "mid", 4))
    world.run("completeness")
    assert {one["id"]: one["open_findings"] for one in world.client.debates.listed()["debates"]} == {
        "big": 3,
        "mid": 2,
        "small": 1,
    }
    assert world.status(kept) == "open"
    assert not world.run("completeness")["completeness"].wrote
