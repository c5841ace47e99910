"""The application in `examples/forum`, whose graph must stay valid whoever writes our changes to it."""

import importlib.util
import tomllib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from daemons import Edit
from daemons.api.agents import Proposal
from daemons.api.routes import ROUTES
from daemons.errors import BadInput, Forbidden, Refused
from daemons.gate.tiers import Tier
from daemons.mcp.tools import ReadTools
from daemons.model.actor import Agent, Person
from daemons.model.change import RemoveEdge
from daemons.model.fragment import edge
from daemons.service.admin.doctor import _database
from daemons.service.chores import tend_flags
from daemons.service.erasure.erasing import forget_deleted
from daemons.signals.contrast import reverses
from daemons.signals.lexical import read
from daemons.store import words
from tests.admin.test_erasure import kept
from tests.rules.test_stance import opposed
from tests.store.test_mapping import theirs

FOLDER = Path(__file__).parents[2] / "examples" / "forum"
_spec = importlib.util.spec_from_file_location("forum", FOLDER / "forum.py")
_spec.loader.exec_module(forum := importlib.util.module_from_spec(_spec))
BY_THEM = (FOLDER / "daemons.toml").read_text()
BY_US = BY_THEM.replace('apply = "application"', "")
PEOPLE = """
MATCH (u:User) RETURN u {.*} AS user, labels(u) AS labels,
  COLLECT { MATCH (u)-[r:RATED]->(s) RETURN [s.uid, properties(r)] ORDER BY s.uid } AS votes
ORDER BY u.uid
"""


def seeded(world, toml):
    forum.seed(world.emptied().driver)
    world.cypher("CREATE (:FeedPlace {after: 0})")
    world.configure(toml)
    return world.client


def without_place(world):
    return [row for row in theirs(world) if "FeedPlace" not in row]


def edit(world, claim, move, by="u1", **arguments):
    pairs = [(key, one) for key, held in arguments.items() for one in ([held] if str(held) == held else held)]
    return world.client.claims.edit(Person(by), Edit(claim, move, pairs, "A reason."))


def propose_reason(world):
    world.client.agents.add(Person("u1"), "scout")
    proposal = Proposal(kind="premise", claim="s6", text="A ring road opened in May.", reason="It helps.")
    return world.client.agents.propose(Agent("scout"), proposal).id


def require_valid(world):
    """Its page shows every statement once, with all that it needs."""
    rows, every = forum.page(world.driver), world.cypher("MATCH (s:Statement) RETURN s.uid AS uid")
    assert sorted(row["uid"] for row in rows) == sorted(row["uid"] for row in every)
    assert all(row["type"] and row["year"] == datetime.now(UTC).year for row in rows)
    return {row["body"]: row for row in rows}


def test_init_drafts_what_a_new_statement_needs_and_without_it_a_move_is_refused(world):
    bare = "\n".join(line for line in BY_US.splitlines() if not line.startswith(("new", "from_parent")))
    client, before = seeded(world, bare), theirs(world)
    support = Edit("s6", "support", [("text", "A ring road opened in May.")])
    for attempt in (client.claims.preview, lambda asked: client.claims.edit(Person("u1"), asked)):
        with pytest.raises(Refused, match="lack IN_DEBATE and claim_type and created_at and status, which"):
            attempt(support)
    said = " ".join(verdict.message for verdict in _database(world.space))
    assert all(part in said for part in ("would lack IN_DEBATE", "DETACH DELETE", "`architect`"))
    assert theirs(world) == before
    drafted, wanted = world.json("init")["mapping"], tomllib.loads(BY_US)["mapping"]
    del wanted["claim"]["kind"]
    assert (drafted["claim"], drafted["author"]) == (wanted["claim"], wanted["author"])
    assert drafted["links"].items() >= wanted["links"].items()


def test_what_we_write_is_valid_there_and_no_account_is_made(world):
    client, before = seeded(world, BY_US), theirs(world)
    proposal = propose_reason(world)
    with pytest.raises(Refused, match="'Ada' is the name of none"):
        world.decide("accept", proposal)
    world.decide("accept", proposal, name="u2")
    made = edit(world, "s6", "attack", by="cy dunn", text="No route is as short.")
    rows = require_valid(world)
    assert [rows[text]["author"] for text in ("A ring road opened in May.", "No route is as short.")] == [
        "Bo Berg",
        "Cy Dunn",
    ]
    provenance = client.claims.show(rows["A ring road opened in May."]["uid"])["provenance"]
    assert provenance["accepted_by"] == "u2" and provenance["created_at"].startswith(str(world.now.year))
    assert world.cypher("MATCH ()-[r:BEARS_ON]->() WHERE r.created_at IS NOT NULL RETURN r") == []
    world.cli("audit")
    world.decide("undo", made.id, name="cy dunn")
    world.decide("undo", proposal, name="u2")
    assert theirs(world) == before
    world.cypher("CREATE (:User {uid: 'u4', display_name: 'Cy Dunn'})")
    with pytest.raises(Refused, match="the name of 2"):
        edit(world, "s6", "attack", by="Cy Dunn", text="No route is as short.")


def test_votes_and_other_peoples_words_are_safe_and_only_what_can_be_done_is_offered(world):
    client = seeded(
        world, BY_US.replace('VOTED = { type = "RATED", value = "score" }', 'AGREES_WITH = "RATED"')
    )
    world.run("completeness")
    offers = [*client.claims.show("s6")["offers"], *client.findings.show(world.queue()[0].id)["offers"]]
    assert {"undercut", "neutral"}.isdisjoint(names := {one["move"] for one in offers}) and "concede" in names
    with pytest.raises(BadInput, match="not one of this claim's links"):
        edit(world, "s6", "retract", link="u3:AGREES_WITH:s6")
    with pytest.raises(Refused, match="no move takes one away"):
        edit(world, "s6", "retract", link="u1:ASSERTS:s6")
    with pytest.raises(Refused, match="a move may not"):
        world.act(lambda tx: tx.apply([RemoveEdge(edge("u3", "AGREES_WITH", "s6"))], Tier.MOVE))
    show = next(route for route in ROUTES if route.name == "claims.show")
    assert "Cy Dunn" in str(show.call(client, Person("u1"), {"claim": "s6"}))
    for told in (show.call(client, Agent("scout"), {"claim": "s6"}), ReadTools(client).get_claim("s6")):
        assert "Ann Lee" in str(told) and "Cy Dunn" not in str(told) and "u3" not in str(told)

    opposite = "The buses cannot take another route."
    notes = client.claims.preview(Edit("s6", "reword", [("text", opposite)]))["change_in_words"]
    assert "Ann Lee" in notes[0] and notes[1].endswith(": 1.") and "reverses" in notes[2]
    with pytest.raises(Refused, match="would reverse what Ann Lee said"):
        edit(world, "s6", "reword", by="u2", text=opposite)
    assert edit(world, "s6", "reword", by="u1", text=opposite).done
    assert edit(world, "s2", "reword", by="u2", text="Most shoppers arrive on foot now.").done


def test_an_agent_cannot_count_search_preview_or_locate_a_finding_that_tells_a_stance(world):
    world.load(opposed().link("ward", "AGREES_WITH", "a").claim("top").support("a", "top"))
    world.run("stance")
    (finding,), client = world.queue("agreement-across-opposition"), world.client

    def ask(caller, name, **given):
        route = next(route for route in ROUTES if route.name == name)
        return route.call(client, caller, {key: one.default for key, one in route.inputs.items()} | given)

    for caller, is_told in ((Person("Ada"), True), (Agent("scout"), False)):
        assert ask(caller, "findings.listed", search="ward", claim=["a"])["total"] == is_told
        assert (finding.id in ask(caller, "findings.ids", author="ward")) == is_told
        assert (finding.id in str(ask(caller, "debates.show", debate="top"))) == is_told
    assert ReadTools(client).list_findings().total == 0
    assert finding.id not in str(ReadTools(client).get_debate("top"))
    with pytest.raises(Forbidden, match="who agrees"):
        ask(Agent("scout"), "findings.preview", finding=finding.id, move="common-ground")


def test_no_move_leaves_a_statement_in_one_debate_and_its_parent_in_another(world):
    seeded(world, BY_US)
    world.cypher(
        "MATCH (s:Statement {uid: 's1'}) CREATE (t:Statement)-[:IN_DEBATE]->(:Debate {uid: 'tram'}) "
        "SET t = s {.*, uid: 't1', body: 'The town needs a tram.'}"
    )
    before = theirs(world)
    for move, arguments in (("move", {"to": "t1", "side": "support"}), ("merge", {"into": "t1"})):
        with pytest.raises(Refused, match="t1 has another IN_DEBATE"):
            edit(world, "s6", move, **arguments)
    assert theirs(world) == before
    assert edit(world, "s6", "move", to="s2", side="support").done
    assert edit(world, "t1", "support", premise="s4").done


def test_erasure_in_their_graph_takes_words_steps_and_embeddings_and_nothing_of_theirs(world, site):
    client = seeded(world, BY_THEM)
    world.run("completeness", "upkeep")
    for _ in range(2):
        edit(world, "s6", "support", by="u2", text="A zebra road opened.")
    said = forum.follow(world.driver, site.url, site.token)
    assert [line.split(":")[0] for line in said] == ["Made", "Declined"]
    require_valid(world)
    assert "too weak" in kept(world, "Finding")
    world.cypher("MATCH (s:Statement {uid: 's7'}) DETACH DELETE s")
    before = theirs(world)
    assert forget_deleted(world.space) and "too weak" not in kept(world, "DaemonMade&!Event")
    assert len(world.cypher("MATCH (e:Embedding) RETURN e.id")) == len(forum.STATEMENTS) - 1
    world.cli("erase", "--person", "Bo Berg", "--claim", "s7", "--yes", "--as", "u1")
    left = kept(world)
    assert not [one for one in ("zebra", "Bo Berg", "too weak", "square to turn") if one in left]
    assert not client.log.events(by="u2")["events"] and client.log.verify().ok
    assert theirs(world) == before


@pytest.mark.parametrize(
    ("before", "after", "reversed_"),
    [
        ("The square should be closed.", "The square should not be closed.", True),
        ("The plan will raise rents.", "The plan will lower rents.", True),
        ("The square is safe at night.", "The square is unsafe at night.", True),
        ("Poverty causes crime.", "Crime causes poverty.", True),
        ("Parking there is not legal.", "Parking there is illegal.", False),
        ("It doesn't help shops.", "Closing the square does not help shops.", False),
        ("Shops gain once the street is free of cars.", "Shops gain once the street has no cars.", False),
        ("The town has no buses.", "The town lacks buses.", False),
        ("A car-free street is quiet.", "A street without cars is quiet.", False),
        ("The street is free of cars.", "The street is not free of cars.", True),
        ("Shops gain on a street free of cars.", "Shops do not gain on a street with no cars.", True),
        ("Rents rose by 5%.", "Rents rose by 6% in 2024.", False),
    ],
)
def test_a_reversal_is_told_from_a_correction(before, after, reversed_):
    assert reverses(read(before), read(after)) == reversed_


def test_a_search_makes_no_index_in_their_database(world):
    client = seeded(world, BY_US.replace('text = "body"', 'text = "words"'))
    world.cypher("MATCH (s:Statement) SET s.words = s.body")
    before = words.own_indexes(world.space.database)
    assert "daemons run upkeep" in client.debates.search("buses")["unsearched"][0]
    shown = world.cli("search", "buses")
    assert "could be searched" in shown.stdout and "daemons run upkeep" in shown.stderr
    assert words.own_indexes(world.space.database) == before


def test_the_application_makes_what_was_accepted_and_only_then_is_the_finding_resolved(world, site):
    client, before = seeded(world, BY_THEM), without_place(world)
    world.run("completeness")
    flag, proposal = world.queue("undefended-premise")[0].id, propose_reason(world)
    mended = {"move": "support", "arguments": {"text": "A bus took it on Monday."}}
    token = client.reviewers.add(Person("forum", via="forum"))["token"]
    headers = {"Authorization": f"Bearer {token}", "Acting-For": "u2"}
    for id_, body in ((flag, mended), (proposal, {})):
        answer = site.client.post(f"/api/findings/{id_}/accept", json=body, headers=headers)
        assert "Your application is to make" in answer.json()["message"]
    world.run("completeness")
    assert tend_flags(world.space) == forget_deleted(world.space) == [] and without_place(world) == before
    assert [world.status(flag), world.status(proposal)] == ["accepted"] * 2

    assert [line[:5] for line in forum.follow(world.driver, site.url, token)] == ["Made:"] * 2
    assert forum.follow(world.driver, site.url, token) == []
    row = require_valid(world)["A bus took it on Monday."]
    assert (row["author"], row["bears_on"]) == ("Bo Berg", [["pro", "s6"]])
    world.run("completeness")
    tend_flags(world.space)
    assert [world.status(flag), world.status(proposal)] == ["resolved"] * 2

    for id_ in (proposal, flag):
        world.decide("undo", id_, name="u2")
    assert without_place(world) != before
    forum.follow(world.driver, site.url, token)
    assert without_place(world) == before
    with pytest.raises(Refused, match="only your application writes"):
        world.act(lambda tx: tx.apply([RemoveEdge(edge("u1", "ASSERTS", "s6"))], Tier.IMPORT))


MOVES = {
    "support": lambda other, n: {"text": f"Reason {n} holds."},
    "attack": lambda other, n: {"premise": other},
    "reword": lambda other, n: {"text": f"Wording {n} is better."},
    "split": lambda other, n: {"part": [f"Part {n} comes first.", f"Part {n} comes last."]},
    "move": lambda other, n: {"to": other, "side": "attack"},
    "merge": lambda other, n: {"into": other},
    "same": lambda other, n: {"other": other},
    "cite": lambda other, n: {"title": f"Count {n}"},
    "kind": lambda other, n: {"kind": "value"},
    "neutral": lambda other, n: {"author": "u1"},
    "retract": lambda other, n: {"link": f"u3:VOTED:{other}"},
    "flip": lambda other, n: {},
    "retire": lambda other, n: {},
}


@pytest.mark.parametrize("toml", [BY_US, BY_THEM], ids=["we write", "they write"])
@settings(
    max_examples=2,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(moves=st.permutations([*MOVES, *["undo"] * 3]), chance=st.integers().map(Random))
def test_after_any_moves_and_undos_its_queries_work_and_its_people_are_unchanged(
    world, site, toml, moves, chance
):
    seeded(world, toml)
    before, people, standing = without_place(world), world.cypher(PEOPLE), []

    def undo():
        id_, by = standing.pop()
        world.decide("undo", id_, name=by)

    def check():
        assert not [line for line in forum.follow(world.driver, site.url, site.token) if "Declined" in line]
        assert world.cypher(PEOPLE) == people
        return sorted(row["uid"] for row in require_valid(world).values())

    for number, move in enumerate(moves):
        (one, other), by = chance.sample(check(), 2), chance.choice(["u1", "Bo Berg", "Ada"])
        if move != "undo":
            with suppress(BadInput, Refused):
                arguments = MOVES[move](other, number)
                standing.append((edit(world, one, move, by, **arguments).id, by))
        elif standing:
            undo()
    assert len(world.events("claim.edited")) >= 4
    while check() and standing:
        undo()
    assert without_place(world) == before
