"""Schemas that were once misread in silence: each is read rightly, or `init` and `doctor` name the cause."""

from collections import Counter
from pathlib import Path

import pytest

from daemons.errors import BadInput
from daemons.service.admin.doctor import examine
from daemons.service.mapping.draft import draft
from daemons.service.mapping.initialise import initialise
from daemons.service.mapping.misreading import misreadings
from daemons.settings.mapping import Mapping
from daemons.store.survey import Seen, Survey
from tests.store.test_mapping import theirs
from tests.store.test_other_schemas import steps

SCHEMAS = Path(__file__).with_name("schemas")


def drafted(world, name):
    world.cypher((SCHEMAS / f"{name}.cypher").read_text())
    made = initialise(world.space)
    world.configure(made.toml)
    return " ".join(made.doubts)


def errors(world, monkeypatch):
    monkeypatch.setattr("daemons.service.admin.doctor._models", lambda _: ())
    return " ".join(one.message for one in examine(world.space) if one.level == "error")


def sides(world):
    return Counter(type_ for _, type_, _ in steps(world))


def test_a_side_on_the_link_is_read_and_a_mapping_that_ignores_it_fails(world, monkeypatch):
    assert drafted(world, "side-on-the-link") == errors(world, monkeypatch) == ""
    assert sides(world) == {"SUPPORTS": 1, "ATTACKS": 1}
    world.configure('[mapping.links]\nSUPPORTS = "SUPPORTS"')
    assert "'stance' seems to say whether each SUPPORTS is for or against" in errors(world, monkeypatch)


def test_types_with_and_without_a_side_are_read_together_and_written_back_exactly(world, monkeypatch):
    assert "ids differently (Claim 'claim_id', Evidence 'evidence_id')" in drafted(world, "evidence-stance")
    assert (sides(world), errors(world, monkeypatch)) == ({"SUPPORTS": 1, "ATTACKS": 2}, "")
    assert world.space.settings.mapping.links["DISPUTES"].where == {"stance": "disputes"}
    before = theirs(world)
    for claim in ("The night ferry loses money.", "The harbour paid a subsidy in spring."):
        flip = world.json("edit", claim, "--as", "Ada", "--move", "flip")
        assert sides(world) == {"SUPPORTS": 2, "ATTACKS": 1}
        world.decide("undo", flip["id"])
        assert theirs(world) == before


def test_whole_numbers_as_ids_are_named_and_then_mapped(world, monkeypatch):
    world.cypher((SCHEMAS / "own-names-number-ids.cypher").read_text())
    assert "ids are whole numbers" in errors(world, monkeypatch)
    assert "no id that can be read" in " ".join(world.client.files.export("native").left_out)
    made = initialise(world.space)
    world.configure(made.toml)
    assert made.written and errors(world, monkeypatch) == ""
    assert sides(world) == {"SUPPORTS": 1, "ATTACKS": 1}


@pytest.mark.parametrize(
    ("name", "label", "premises"), [("groups-without-ids", "ArgGroup", 2), ("relation-nodes", "Relation", 1)]
)
def test_arguments_without_ids_are_named_and_the_advice_mends_them(world, monkeypatch, name, label, premises):
    doubts = drafted(world, name)
    assert f"{label} needs an id" in doubts
    assert f"{label} needs an id" in errors(world, monkeypatch)
    world.cypher(doubts[doubts.index("MATCH") : doubts.index("UUID()")] + "UUID()")
    assert (sides(world), errors(world, monkeypatch)) == ({"SUPPORTS": premises, "ATTACKS": 1}, "")


def test_a_mapping_by_hand_is_told_that_its_arguments_lack_ids(world, monkeypatch):
    world.cypher((SCHEMAS / "groups-without-ids.cypher").read_text())
    world.configure((SCHEMAS / "groups-without-ids.by-hand.toml").read_text())
    assert "ArgGroup needs an id" in errors(world, monkeypatch)
    with pytest.raises(BadInput, match="no ArgGroup has an id"):
        steps(world)


def test_texts_in_lists_are_named(world):
    with pytest.raises(BadInput, match="in lists, in 'aif__claimText'"):
        drafted(world, "n10s-arrays")


def linked(type_, key, values):
    claims = [{"id": f"c{n}", "text": f"This is claim {n}."} for n in range(len(values) + 1)]
    links = [Seen(["Claim"], ["Claim"], {} if one is None else {key: one}, "a", "b") for one in values]
    return Survey({"Claim": claims}, {type_: links})


@pytest.mark.parametrize(
    ("type_", "key", "pro", "con"),
    [
        ("ARGUES", "side", ["For", "in favour"], ["AGAINST"]),
        ("SUPPORTS", "type", ["supporting"], ["rebuttal", "undercut"]),
        ("ATTACKS", "polarity", [1], [-1]),
        ("LINK", "sign", ["+"], ["-"]),
        ("SUPPORTS", "isPro", [True], [False]),
        ("SUPPORTS", "negated", [False], [True]),
        ("EVIDENCE_FOR", "x", ["strengthens"], ["weakens"]),
        ("SUPPORTS", "stance", [None], ["con"]),
    ],
)
def test_sides_are_told_by_their_values(type_, key, pro, con):
    seen = linked(type_, key, pro + con)
    mapping = Mapping.model_validate(draft(seen).mapping)
    read = [list(mapping.links[ours].selector.where[key]) for ours in ("SUPPORTS", "ATTACKS")]
    assert read == [["" if one is None else one for one in pro], con]
    assert not list(misreadings(seen, mapping))


@pytest.mark.parametrize(
    ("key", "values"),
    [("stance", ["A", "B"]), ("side", ["pro", "gegen"]), ("polarity", [0, 1]), ("weight", [0.8, -0.3])],
)
@pytest.mark.parametrize("type_", ["SUPPORTS", "RELATES"])
def test_values_that_cannot_be_settled_are_left_out_and_named(type_, key, values):
    mapping = Mapping.model_validate(draft(seen := linked(type_, key, values)).mapping)
    assert not mapping.links
    assert repr(key) in "".join(misreadings(seen, mapping))


@pytest.mark.parametrize(
    ("type_", "key", "values"),
    [
        ("SUPPORTS", "status", ["confirmed", "disputed"]),
        ("SUPPORTS", "type", ["empirical", "logical"]),
        ("SUPPORTS", "votes", [3, -2]),
        ("SUPPORTS", "stance", ["pro", None]),
        ("ATTACKS", "type", ["rebut", "undermine"]),
        ("ATTACKS", "weight", [0.2, 1]),
    ],
)
def test_other_properties_change_nothing(type_, key, values):
    mapping = draft(seen := linked(type_, key, values)).mapping
    assert mapping["links"] == {type_: type_}
    assert not list(misreadings(seen, Mapping.model_validate(mapping)))
