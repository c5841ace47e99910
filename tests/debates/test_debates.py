"""Debates, their outlines and search, and a catalog that follows every edit."""

import random
from collections import Counter

import pytest

from daemons.api.claims import Edit
from daemons.api.views import outline
from daemons.errors import BadInput, Refused
from daemons.model.actor import Person
from daemons.model.fragment import Ref
from daemons.review.catalog import catalog
from daemons.store.revision import graph_state
from tests.graphs import Sketch
from tests.web.filling import Page

ADA = Person("Ada")


def town():
    graph = Sketch().claim("close", "The high street should close to cars.", debate_title="Cars")
    graph.claim("air", "The air would be cleaner.", terminus="empirical").support("air", "close", "clean")
    graph.claim("shops", "Shops would take more money.", sorry=True).claim("rent", "Rents would rise.")
    graph.support(["shops", "rent"], "close", "trade").argue("fad", "UNDERCUTS", "trade")
    graph.claim("vans", "Delivery vans could not reach the shops.", as_of="2001", kind="fact")
    graph.attack("vans", "close").attack("late", "close").attack("air", "late")
    graph.link("vans", "CITES", "survey").node(
        "Source", "survey", title="A survey of deliveries", published="2001"
    )
    return graph.claim("pool", "The pool should stay open.").support("swim", "pool")


def test_debates_are_listed_shown_and_named_by_each_finding(world):
    world.load(town())
    world.run()
    findings = world.json("queue")["findings"]
    assert world.json("debates")["debates"] == [
        {"id": "close", "title": "Cars", "size": 7, "open_findings": len(findings), "open_objections": 2},
        {
            "id": "pool",
            "title": "The pool should stay open.",
            "size": 2,
            "open_findings": 0,
            "open_objections": 0,
        },
    ]
    assert {(one["debate"], one["debate_title"]) for one in findings} == {("close", "Cars")}
    assert {one["debate"] for one in world.json("check", "completeness")["findings"]} == {"close"}
    assert [len(world.json("queue", "--debate", name)["findings"]) for name in ("vans", "CARS", "swim")] == [
        len(findings)
    ] * 2 + [0]
    assert "there is no debate 'nothing'" in world.cli("queue", "--debate", "nothing", code=2).stderr

    rows = world.json("debates", "close")["rows"]
    assert [
        (r["depth"], r["side"], r["claim"], r["linked"], r["repeated"], r["unanswered"]) for r in rows
    ] == [
        (0, "conclusion", "close", False, False, False),
        (1, "for", "air", False, False, False),
        (1, "for", "rent", False, False, False),
        (1, "for", "shops", True, False, False),
        (1, "undercut", "fad", False, False, False),
        (1, "against", "late", False, False, False),
        (2, "against", "air", False, True, True),
        (1, "against", "vans", False, False, True),
    ]
    by_claim = {row["claim"]: row for row in rows}
    assert (by_claim["air"]["terminus"], by_claim["shops"]["sorry"], by_claim["vans"]["aged"]) == (
        "empirical",
        True,
        True,
    )
    assert [mark["rule"] for mark in by_claim["shops"]["findings"]] == ["sorry-frontier"]
    assert by_claim["fad"]["undercuts"] == "rent"
    assert by_claim["close"]["strength"] == round(world.json("strength", "close")["strength"], 3)
    assert "& Shops would take more money. [shops; " in world.cli("debates", "close").stdout


def test_an_outline_that_is_cut_goes_on_and_a_ring_is_shown(world, monkeypatch):
    monkeypatch.setattr(outline, "DEEPEST", 2)
    graph = Sketch().support("x", "y").support("y", "x")
    for n in range(5):
        graph.support(f"c{n + 1}", f"c{n}")
    world.load(graph)
    show = world.client.debates.show
    assert [(r["claim"], r["continues"]) for r in show("c4")["rows"]] == [
        ("c0", False),
        ("c1", False),
        ("c2", True),
    ]
    assert [r["claim"] for r in show("c0", "c2")["rows"]] == ["c2", "c3", "c4"]
    assert [(r["claim"], r["repeated"]) for r in show("y")["rows"]] == [
        ("x", False),
        ("y", False),
        ("x", True),
    ]


def test_only_an_outsiders_commit_or_an_edit_moves_the_revision(world):
    world.load(town())
    world.run()
    world.decide("note", id_ := world.queue()[0].id, "A first note makes Neo4j's tokens.")
    world.client.claims.edit(ADA, Edit("pool", "kind", [("kind", "policy")]))
    before = graph_state(world.space.database)
    world.decide("note", id_, "A second.")
    world.run()
    assert graph_state(world.space.database).revision == before.revision
    world.client.claims.edit(ADA, Edit("air", "kind", [("kind", "fact")]))
    assert graph_state(world.space.database).touched_since(before.revision) == {("Claim", "air")}
    world.cypher("MATCH (c:Claim {id: 'air'}) SET c.kind = 'value'")
    assert graph_state(world.space.database).touched_since(before.revision) is None


def test_the_catalog_after_any_edits_is_what_a_fresh_one_would_be(world, tmp_path):
    chance, ids, made = random.Random(1), [f"c{n}" for n in range(9)], []
    graph = Sketch()
    for id_ in ids:
        graph.claim(id_)
    world.load(graph)

    def contents(kept):
        with kept.current() as tables:
            return tables.sizes_by_debate(), tables.largest(0, -1), tables.of_claims(ids)

    compared = Counter()
    for step in range(24):
        a, b = chance.sample(ids, 2)
        move, given = chance.choice(
            [("support", "premise"), ("attack", "premise"), ("reword", "text"), ("cite", "title")]
        )
        kind = "outside" if step % 8 == 7 else "undo" if step % 3 == 2 else "edit"
        try:
            if kind == "outside":
                world.cypher(
                    "MATCH (a:Claim {id: $a}), (b:Claim {id: $b}) CREATE (a)-[:SAME_AS]->(b)", a=a, b=b
                )
            elif kind == "undo":
                world.decide("undo", made.pop(chance.randrange(len(made))))
            else:
                made.append(world.client.claims.edit(ADA, Edit(a, move, [(given, b)])).id)
        except (Refused, BadInput):
            continue
        fresh = catalog.Catalog(world.space.database, tmp_path / f"{step}.sqlite")
        assert contents(world.space.catalog) == contents(fresh)
        compared[kind] += 1
    assert compared >= Counter(edit=12, undo=5, outside=3)


def test_search_finds_by_words_and_then_by_meaning_and_takes_no_syntax(world, monkeypatch):
    world.load(town().claim("odd", 'It is "so" (AND) ~odd: a/b \\ 50% [sic]*'))
    found = world.json("search", "SHOP")
    assert {(one["id"], one["debate"]) for one in found["claims"]} == {("shops", "close"), ("vans", "close")}
    assert "daemons run upkeep" in found["unsearched"][0]
    search = world.client.debates.search
    (source,) = search("survey delivery")["sources"]
    assert (source["id"], source["citations"], source["cited_by"][0]["id"]) == ("survey", 1, "vans")
    assert search('"street high"')["claims"] == []
    for words in ("~odd: a/b \\", "50% [sic]*", '(AND) "odd', "-odd", "odd^ &&"):
        assert [one["id"] for one in search(words)["claims"]] == ["odd"]
    for words in ("*", "*:*", "text:air", "air OR pool", '"', "\\", "the"):
        assert search(words)["claims"] == []
    world.cli("search", " ", code=2)

    world.run("upkeep")
    first = search("pollution would fall and we would breathe better")["claims"][0]
    assert (first["id"], first["found_by"]) == ("air", ["meaning"])
    trial = world.json(
        "edit", "pool", "--move", "support", "--with", "text=The air will get cleaner.", "--dry-run"
    )
    assert [one["id"] for one in trial["already_said"]] == ["air"]

    edit, saying = world.client.claims.edit, world.client.debates.saying
    edit(ADA, Edit("air", "reword", [("text", "Children could walk to school safely.")]))
    edit(ADA, Edit("pool", "support", [("text", "Swimming keeps elderly people healthy.")]))
    assert saying("The air will get cleaner.") == []
    assert [hit["id"] for hit in saying("Kids can safely walk to school.")] == ["air"]
    found = search("exercise in water is good for pensioners")
    assert (found["claims"][0]["text"][:8], found["unsearched"]) == ("Swimming", [])
    monkeypatch.setattr("daemons.api.views.search._MOST_UNINDEXED", 1)
    assert "many new claims" in search("pensioners")["unsearched"][0]


@pytest.mark.parametrize("sided", [False, True], ids=["direct links", "sides by label"])
@pytest.mark.changes_indexes
def test_a_mapped_graph_is_listed_searched_and_edited(world, sided):
    claims = "CREATE (a:Idea {key: 1, body: 'Build the bridge.'}), (b:Idea {key: 2, body: 'Ferries sink.'}), "
    world.cypher(claims + ("(b)-[:IN]->(:RA {id: 'r'})-[:TO]->(a)" if sided else "(b)-[:FOR]->(a)"))
    links = (
        'argument = {label = ["RA", "CA"]}\n[mapping.links]\nPREMISE_OF = "IN"\n'
        'SUPPORTS = {type = "TO", argument = "RA"}\nATTACKS = {type = "TO", argument = "CA"}'
        if sided
        else 'links = {SUPPORTS = "FOR", ATTACKS = "AGAINST"}'
    )
    mapping = '[mapping]\nclaim = {label = "Idea", id = "key", text = "body"}\n' + links
    world.configure(f'[daemons.upkeep]\noff = ["embeddings"]\n{mapping}')

    def stored():
        return world.cypher(
            "MATCH (a:!DaemonMade)-[r]->(b) RETURN labels(a) AS a, type(r) AS r, b.body AS b ORDER BY r"
        )

    before = stored()
    world.run("upkeep")
    assert [(one["id"], one["debate"]) for one in world.json("search", "ferry")["claims"]] == [("2", "1")]
    flip = world.json("edit", "2", "--as", "Ada", "--move", "flip")
    reword = world.json("edit", "1", "--as", "Ada", "--move", "reword", "--with", "text=Dig the tunnel.")
    assert stored()[-1] == {
        "a": ["CA" if sided else "Idea"],
        "r": "TO" if sided else "AGAINST",
        "b": "Dig the tunnel.",
    }
    assert [(one["title"], one["open_objections"]) for one in world.json("debates")["debates"]] == [
        ("Dig the tunnel.", 1)
    ]
    for edit in (flip, reword):
        world.decide("undo", edit["id"])
    assert stored() == before


DAMAGE = {
    "emptied": lambda data: b"",
    "cut off": lambda data: data[: len(data) // 2],
    "garbage": lambda data: b"x" * len(data),
    "all but the state": lambda data: data[:8192] + b"x" * (len(data) - 8192),
    "garbled state": lambda data: data.replace(b'"revision":', b'"revision"}'),
}


def test_a_damaged_catalog_is_made_again_even_while_it_is_open(world):
    world.load(town())
    kept = world.space.catalog
    with kept.current() as tables:
        debates = tables.largest(0, -1)
    for name, damage in DAMAGE.items():
        kept.path.write_bytes(damage(kept.path.read_bytes()))
        with kept.current() as tables:
            assert tables.largest(0, -1) == debates, name
        with kept.current() as tables:
            kept.path.write_bytes(damage(kept.path.read_bytes()))
            assert tables.largest(0, -1) == debates, name
        kept.path.write_bytes(damage(kept.path.read_bytes()))
        assert {"pool", "swim"} <= set(kept.read({Ref("Claim", "pool")}).graph.claims.ids), name
        with kept.current() as tables:
            assert tables.largest(0, -1) == debates, name


def test_the_map_marks_twins_concessions_suggestions_and_what_was_retired(world, site):
    world.load(town())
    claims, bo = world.client.claims, Person("Bo")
    claims.edit(ADA, Edit("close", "concede", [("objection", "vans")]))
    claims.edit(ADA, Edit("late", "retire", reason="Off topic"))
    flag = claims.flag(bo, "shops", "Said twice", move="same", arguments=[("other", "air")]).id

    def marks(key):
        return {row["claim"]: row[key] for row in world.client.debates.show("close")["rows"] if row[key]}

    assert marks("findings") == {"shops": [{"id": flag, "rule": "flagged", "by": "Bo"}]}
    world.decide("accept", flag, move="same", arguments=[("other", "air")])
    assert marks("conceded") == {"vans": True}
    assert {id_: twins[0]["claim"] for id_, twins in marks("same").items()} == {
        "air": "shops",
        "shops": "air",
    }
    suggested = {"finding": flag, "what": "same", "by": "Bo", "accepted_by": "Ada"}
    assert marks("suggestions") == {"shops": [suggested]}
    words = Page.at(site, "/debate?id=close").words
    for shown in ("Conceded", "Same as The air", "suggested by Bo, accepted by Ada", "Retired: Off topic"):
        assert shown in words
    retired = Page.at(site, "/claim?id=late")
    assert "Retired from Cars" in retired.words and "flag:flag" not in retired.buttons
    assert "[late; Off topic]" in world.cli("debates", "close", "--retired").stdout
    world.decide("undo", flag)
    assert marks("suggestions") == marks("same") == {}
