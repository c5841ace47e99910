"""One label for everything, words of their own for our values, and properties that are not text."""

from datetime import UTC, date, datetime

import pytest

from daemons.errors import Refused
from daemons.gate.tiers import Tier
from daemons.model.change import SetProperty
from daemons.model.fragment import Ref, edge
from daemons.model.graph import ArgumentGraph
from daemons.service.admin.doctor import _database
from daemons.store.mapped.values import in_type_of
from tests.store.test_mapping import theirs
from tests.store.test_reader import picture

GRAPH = """
CREATE (top:Item {uid: 'top', type: 'thesis', body: 'Close the square.', sort: 'Plan'})
CREATE (a:Item {uid: 'a', type: 'point', body: 'Shoppers walk.', sort: 'Count', until: date('2020-01-01')})
CREATE (a)-[:REL {way: 'backs'}]->(top), (a)-[:REL {way: 'mentions'}]->(top)
CREATE (a)-[:FROM {passage: 'Most walk.'}]
    ->(:Item {uid: 's', type: 'paper', body: 'Shoppers', year: 2001, status: 'pulled'})
CREATE (:Item {uid: 't', type: 'paper', body: 'Buses', year: 2002, status: 'pending'})
CREATE (:Item {uid: 'a', type: 'tag', body: 'Shoppers'})
"""
MAPPING = """
[mapping]
kinds = {fact = ["Fact", "Count"], policy = "Plan"}
links = {SUPPORTS = {type = "REL", where = {way = ["pro", "backs"]}}, CITES = "FROM"}
[mapping.claim]
label = "Item"
where = {type = ["point", "thesis"]}
id = "uid"
text = "body"
kind = "sort"
valid_until = "until"
[mapping.source]
label = "Item"
where = {type = "paper"}
id = "uid"
title = "body"
published = "year"
retracted = "status"
"""
WORDS = 'values.retracted = {true = ["retracted", "pulled"]}'


@pytest.fixture
def mapped(world):
    world.cypher(GRAPH)
    world.configure(MAPPING + WORDS)
    return world


@pytest.mark.changes_indexes
def test_columns_and_search_see_only_the_nodes_that_fit_and_in_our_words(mapped):
    nodes, links, texts = seen = picture(mapped.read(lambda reader: reader.graph({})))
    assert seen == picture(ArgumentGraph.of(mapped.read(lambda reader: reader.everything())))
    assert texts.keys() == {"top", "a"} and nodes[Ref("Claim", "a")]["kind"] == "fact"
    assert nodes[Ref("Source", "s")]["retracted"] is True
    assert links[edge("a", "CITES", "s")] == (False, "Most walk.")
    mapped.run("upkeep")
    found = mapped.json("search", "shoppers")
    assert [[one["id"] for one in found[part]] for part in ("claims", "sources")] == [["a"], ["s"]]


def test_moves_write_their_words_and_types_and_an_undo_restores_the_very_word(mapped):
    before = theirs(mapped)

    def edit(move, *given):
        return mapped.json("edit", "a", "--as", "Ada", "--move", move, *(f"--with={one}" for one in given))

    edits = [edit("kind", "kind=policy"), edit("cite", "title=A new count", "published=2025-03")]
    written = "MATCH (a {uid: 'a'})-[:FROM]->(s {body: 'A new count'}) RETURN a.sort, s.type, s.year"
    assert mapped.cypher(written) == [{"a.sort": "Plan", "s.type": "paper", "s.year": 2025}]
    for one in edits:
        mapped.decide("undo", one["id"])
    assert theirs(mapped) == before

    def extend(until):
        change = [SetProperty(Ref("Claim", "a"), "valid_until", date(2020, 1, 1), until)]
        mapped.act(lambda tx: (tx.apply(change, Tier.MOVE), tx.log("test", "test", {})))

    with pytest.raises(Refused, match="'until' holds dates here"):
        extend("2030")
    extend("2030-05-06")
    assert mapped.read(lambda reader: reader.node(Ref("Claim", "a")))["valid_until"] == date(2030, 5, 6)


def test_doctor_fails_values_that_cannot_be_read_and_names_those_left_out(mapped):
    def said(wanted):
        return " ".join(one.message for one in _database(mapped.space) if wanted in one[:2])

    assert said("error") == ""
    hidden = said("not seen")
    assert all(
        part in hidden for part in ("Item {type: 'tag'} (1)", "REL {way: 'mentions'}", "'pending' (1)")
    )
    mapped.configure(MAPPING)
    assert "'status' that cannot be read as retracted" in said("error")


@pytest.mark.parametrize(
    ("example", "key", "value", "written"),
    [
        (2001, "valid_until", "2030", 2030),
        (2001, "valid_until", "2030-03", None),
        (datetime(2001, 1, 1, tzinfo=UTC), "reviewed_at", "2030-03-04", datetime(2030, 3, 4, tzinfo=UTC)),
        ("yes", "common_ground", True, None),
        (["a"], "url", "b", ["b"]),
    ],
)
def test_a_value_takes_the_type_of_its_property_only_if_it_stays_true(example, key, value, written):
    assert in_type_of(example, key, value) == written
