from contextlib import contextmanager

import pytest

from daemons.errors import BadInput, Refused
from daemons.gate.tiers import Tier
from daemons.model.actor import Machine, Person
from daemons.model.change import AddNode, RemoveNode, SetProperty
from daemons.model.fragment import Ref
from daemons.review.judgments import drafts, outcomes, record
from daemons.service.log.live import verify_live
from tests.graphs import Sketch
from tests.judgments.desk import REPORTER, REVIEWER, SUBJECT, TERMS

DAEMON = Machine("staleness", "run")


@contextmanager
def refused(desk, cause, error=Refused):
    before = desk.stored()
    with pytest.raises(error, match=cause):
        yield
    assert desk.stored() == before


def forced(world, actor, tier, operation):
    world.space.gate.write(actor, lambda tx: (tx.apply([operation], tier), tx.log("test", "test", {})))


def test_a_daemon_may_append_but_never_commit_report_or_settle(desk, world):
    draft, id_ = desk.draft(), desk.observe(desk.committed())
    for act, *arguments in (
        (drafts.commit, draft, world.home),
        (outcomes.observe, id_, "counts", "It rose."),
        (outcomes.settle, id_, "true", "I think so."),
    ):
        with refused(desk, "only a person can"):
            world.space.gate.write(DAEMON, lambda tx, act=act, arguments=arguments: act(tx, *arguments))
        with refused(desk, "is a daemon's name"):
            desk.do("staleness", act, *arguments)
    judgment = world.read(lambda reader: record.find(reader, id_))
    for tier in (Tier.ASSIST, Tier.JUDGE, Tier.COMMIT):
        for operation in (
            SetProperty(judgment.ref, "state", "awaiting-outcome", "settled"),
            SetProperty(judgment.ref, "outcome", None, "true"),
            AddNode(Ref("Judgment", "j-forged"), judgment.props | {"state": "committed"}),
        ):
            with pytest.raises(Refused, match=r"a daemon may not|only a named person"):
                forced(world, DAEMON, tier, operation)
    world.space.gate.write(DAEMON, lambda tx: outcomes.append(tx, id_, "A count was published."))
    assert desk.state(id_) == "awaiting-outcome" and verify_live(world.space).ok


def test_neither_the_subject_in_any_guise_nor_a_controller_settles(desk, world):
    world.load(Sketch().node("Author", "a", name=SUBJECT).node("Author", "b", name="The Countess"))
    world.cypher("MATCH (a:Author {id: 'a'}), (b:Author {id: 'b'}) CREATE (b)-[:ALIAS_OF]->(a)")
    world.client.judgments.add_source(Person("Di"), "tills", None)
    id_ = desk.observe(desk.committed(fallback="tills"))
    for guise in (SUBJECT, "ada  EXAMPLE", "Example, Ada", "Ádá Example", "ada.example", "the countess"):
        with refused(desk, "cannot settle it under any name"):
            desk.settle(id_, name=guise)
    for controller in (REPORTER, "di"):
        with refused(desk, "controls its source"):
            desk.settle(id_, name=controller)
    assert desk.settle(id_).state == "settled"
    with refused(desk, "unless it is disputed"):
        desk.settle(id_, "false", "Eve")


@pytest.mark.changes_indexes
def test_a_commitment_is_the_subjects_and_is_never_edited_or_deleted(desk, world):
    id_ = desk.draft()
    with refused(desk, "only its subject"):
        desk.commit(id_, REVIEWER)
    judgment = desk.do(SUBJECT, drafts.commit, id_, world.home)
    with refused(desk, "can no longer change"):
        desk.do(SUBJECT, drafts.edit, id_, {"confidence": 0.1})
    edits = [SetProperty(judgment.ref, key, judgment.props[key], "other") for key in TERMS]
    for tier in (Tier.JUDGE, Tier.PURGE, Tier.IMPORT, Tier.UNDO, Tier.MOVE):
        for operation in (*edits, RemoveNode(judgment.ref, judgment.props)):
            with refused(desk, "may not do this|nobody may do this"):
                forced(world, Person(SUBJECT), tier, operation)
    world.wait(days=40)
    world.run("staleness")
    world.cli("purge", "--yes", "--as", SUBJECT)
    assert desk.state(id_) == "committed" and verify_live(world.space).ok


def test_only_a_bound_source_reports_and_only_through_its_controller(desk, world):
    world.client.judgments.add_source(Person("Di"), "tills", None)
    id_ = desk.committed()
    with refused(desk, "is bound to 'counts'"):
        desk.observe(id_, "Di", "tills")
    with refused(desk, "only Bo"):
        desk.observe(id_, SUBJECT)
    with refused(desk, "cannot be changed or taken over"):
        world.client.judgments.add_source(Person(SUBJECT), "COUNTS", None)
    with refused(desk, "at most inconclusive"):
        desk.settle(id_)
    assert desk.settle(desk.observe(id_), source="tills").state == "invalidated"
    with_fallback = desk.observe(desk.committed(fallback="tills"), "Di", "tills")
    assert desk.settle(with_fallback, source="tills").state == "settled"


def test_an_outcome_known_beforehand_cannot_count(desk):
    past, later = desk.draft(opens=desk.day(-9), closes=desk.day(-1)), desk.committed(opens=desk.day(5))
    with refused(desk, "may be known already"):
        desk.commit(past)
    for early in (desk.observe, desk.settle):
        with refused(desk, "does not open until"):
            early(later)
    with refused(desk, "in the future", BadInput):
        desk.observe(later, available_at=desk.day(6))
    settled = desk.settle(desk.observe(later, available_at=desk.day(-1)))
    assert (settled.state, settled.props["cause"]) == (
        "invalidated",
        "its outcome was available before the commitment",
    )


def test_a_stored_query_only_reads_and_is_stopped_at_its_limit(desk, world):
    for query in (
        "CREATE (:Mine)",
        "LOAD CSV FROM 'file:///x.csv' AS row RETURN row",
        "CALL db.labels()",
        "SHOW TRANSACTIONS",
    ):
        with refused(desk, "may only read"):
            world.client.judgments.add_source(Person("Di"), "bad", query)
    with refused(desk, "--query", BadInput):
        world.client.judgments.add_source(Person("Di"), "bad", "RETRUN 1")
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b % 7)"
    for name, query in (("sum", "RETURN 6 * 7"), ("endless", endless)):
        world.client.judgments.add_source(Person("Di"), name, query)
    id_ = desk.committed(source="sum", fallback="endless")
    with refused(desk, "gives '42'"):
        desk.observe(id_, "Di", "sum", "41")
    assert world.client.judgments.observe(Person("Di"), id_, "sum", None)["value"] == "42"
    world.configure("[judgments]\nquery_time_limit = 0.2")
    with refused(desk, "ran past its 0.2 s"):
        desk.observe(id_, "Di", "endless", None)


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ("MATCH (j:Judgment) SET j.proposition = 'Footfall will fall.'", "commitment: proposition"),
        ("MATCH (j:Judgment) REMOVE j.rationale", "commitment: rationale"),
        ("MATCH (j:Judgment) SET j.confidence = 0.99, j.outcome = 'false'", "confidence, outcome"),
        ("MATCH (j:Judgment) SET j.subject = 'Eve'", "commitment: subject"),
        ("MATCH (s:OutcomeSource) SET s.controller = 'Ada Example'", "commitment: source"),
        ("MATCH (e:Entry) SET e.text = 7", "an entry that was edited"),
        ("MATCH (j:Judgment) DELETE j", "was deleted"),
    ],
)
def test_an_edit_behind_the_products_back_is_found(desk, world, edit, said):
    id_ = desk.settled()
    world.cypher(edit)
    assert said in verify_live(world.space).faults[0]
    with refused(desk, "log verify|no judgment", (Refused, BadInput)):
        desk.do("Eve", outcomes.dispute, id_, "No.")
