import json
import random
import stat
from datetime import UTC, datetime

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from daemons.api.daemons import Promise
from daemons.errors import Refused
from daemons.model.actor import Person
from daemons.model.commitment import signed
from daemons.review.judgments import outcomes, scores, views
from daemons.review.judgments.record import STATES
from daemons.service.chores import tend_judgments
from daemons.service.log.live import verify_live
from daemons.service.notifications import interrupts
from tests.graphs import Sketch
from tests.judgments.desk import REPORTER, REVIEWER, SUBJECT, TERMS, Desk
from tests.runs.rules import expired_claims


def test_the_commands_take_a_draft_to_its_settlement_and_both_exports_verify(world, tmp_path):
    def judgment(*words, **options):
        return world.json("judgment", *words, **options)

    judgment("source", "add", "counts", "--as", REPORTER)
    draft = judgment("create", "--as", SUBJECT, "--proposition", "Cy will count more.", "--public")
    assert draft["missing"] == ["rationale", "confidence", "falsified_if", "source", "opens", "closes"]
    assert "it has no window" in draft["obstacles"]
    id_, year = draft["id"], datetime.now(UTC).year
    assert "lacks --rationale" in world.cli("judgment", "commit", id_, "--as", SUBJECT, code=1).stderr
    terms = [f"--{key.replace('_', '-')}={value}" for key, value in TERMS.items() if key != "proposition"]
    judgment("edit", id_[:7], "--as", SUBJECT, *terms, "--opens", year - 1, "--closes", year + 1)
    assert judgment("commit", id_, "--as", SUBJECT)["state"] == "committed"
    assert [stat.S_IMODE(key.stat().st_mode) for key in (world.home / "keys").iterdir()] == [0o600]
    judgment("append", id_, "--as", SUBJECT, "--text", "Bo counts in October.")
    judgment("observe", id_, "--as", REPORTER, "--source", "counts", "--value", "12%")
    judgment("settle", id_, "--as", REVIEWER, "--outcome", "TRUE", "--reason", "It rose.")
    assert "Cy settled it as true: It rose." in world.cli("judgment", "show", id_).stdout
    assert "Brier score 0.040" in world.cli("judgment", "calibration", "--as", SUBJECT).stdout
    hidden = judgment("create", "--as", SUBJECT, "--proposition", "A private guess.")["id"]
    assert "private" not in world.cli("judgment", "list").stdout and not world.events("judgment.read")
    judgment("show", hidden, "--as", "Eve")
    assert [(e["actor"], e["subject"]) for e in world.events("judgment.read")] == [("Eve", hidden)]

    exported = world.cli("judgment", "export").stdout
    assert not any(word in exported for word in ("Ada", "Example", '"Bo', "Bo counts", "Cy will", hidden))
    assert len(world.events("judgment.exported")) == 1
    nowhere = {"env": {"NEO4J_URI": "not an address"}}
    (path := tmp_path / "public.json").write_text(exported)
    assert judgment("verify", path, **nowhere)["unproved"] == [f"{id_} proposition"]
    path.write_text(exported.replace("next town", "next city"))
    assert "rationale" in judgment("verify", path, code=1, **nowhere)["faults"][0]
    (path := tmp_path / "log.jsonl").write_text(world.cli("log", "export").stdout)
    world.cli("log", "verify", path, **nowhere)
    world.cli("audit")


def test_a_sound_chain_with_a_forged_commitment_does_not_verify(desk, world, tmp_path):
    desk.committed()
    real = json.loads(world.events("judgment.committed")[0]["payload"])
    terms = real["terms"] | {"id": "j-forged"}
    for commitment in (real | {"terms": terms}, signed(terms, Ed25519PrivateKey.generate())):
        world.act(lambda tx, c=commitment: tx.log("judgment.committed", "j-forged", c), SUBJECT)
    (path := tmp_path / "log.jsonl").write_text(world.cli("log", "export").stdout)
    wrong_terms, wrong_key = world.json("log", "verify", path, code=1)["faults"]
    assert "do not match its digest" in wrong_terms and "never registered" in wrong_key


def test_time_flags_what_is_due_and_a_false_one_flags_its_claim_and_changes_nothing(desk, world):
    world.load(Sketch().support("footfall", "close"))
    before, id_, alone = world.export(), desk.committed(claim="footfall", opens=desk.day(2)), desk.committed()
    world.wait(days=200)
    assert len(tend_judgments(world.space)) == 2 and tend_judgments(world.space) == []
    world.run("staleness")
    due = world.queue("judgment-due")
    assert sorted(record.props["about"] for record in due) == [[], ["footfall"]]
    assert all("judgment settle" in world.cli("show", record.id).stdout for record in due)
    assert (
        "judgment settle j-"
        in world.cli("accept", due[0].id, "--as", "Cy", "--move", "settle", code=2).stderr
    )
    assert desk.state(id_) == "awaiting-outcome"
    desk.settle(desk.observe(id_), "false")
    desk.settle(alone, "inconclusive")
    world.run("staleness")
    (flag,) = world.queue()
    assert [world.status(record.id) for record in due] == ["resolved"] * 2
    assert "Claim close." in flag.props["evidence"][1] and world.export() == before
    desk.do(SUBJECT, outcomes.dispute, id_, "The count was in a storm.")
    (interrupt,) = world.read(lambda reader: interrupts.logged(reader, 0, 10**6))
    assert interrupt.cause == "contested" and id_ in interrupt.text
    assert desk.settle(id_, "invalidated", "Eve").props["version"] == 2
    world.run("staleness")
    assert world.queue() == []


def test_a_forecast_counts_other_peoples_decisions_on_new_findings(desk, world):
    world.load(expired_claims(1))
    world.run("staleness")
    (seen_before,) = world.queue()
    promise = Promise(at_most=1, of=3, confidence=0.9, by=desk.day(30))
    id_ = world.client.daemons.resume(Person(SUBJECT), "staleness", "I fixed its dates.", [], [], promise)[
        "judgment"
    ]
    world.load(expired_claims(6), "more.json")
    world.run("staleness")
    own, regretted, *others = (record.id for record in world.queue() if record != seen_before)
    for finding, name in (
        (seen_before.id, "Eve"),
        (own, "ada example"),
        (regretted, "Eve"),
        (others[0], "Eve"),
    ):
        world.decide("reject", finding, name=name)
    world.decide("undo", regretted, name="Eve")
    world.decide("accept", others[1], name="Eve")
    tend_judgments(world.space)
    assert desk.do("Eve", views.read, id_)["so_far"] == {"rejected": 1, "decided": 2}
    assert not world.events("outcome.observed")
    world.decide("accept", others[2], name="Eve")
    tend_judgments(world.space)
    assert desk.state(id_) == "awaiting-outcome" and not attempt(desk.settle, id_, "false")
    desk.settle(id_)
    view = world.read(lambda reader: scores.calibration(reader, "Eve"))
    assert view["subject"]["settled"] == 0 and SUBJECT not in str(view)
    assert [(one["name"], one["brier"], one["reliability"]) for one in view["daemons"]] == [
        ("staleness", 0.01, 0.01)
    ]


def test_retention_erases_every_text_and_leaves_the_record_and_the_log_whole(desk, world):
    world.configure("[judgments]\nretention_days = 10")
    id_, waiting = (
        desk.settled(public=True),
        desk.committed(proposition="Still open.", rationale="x", falsified_if="y"),
    )
    desk.do(SUBJECT, outcomes.append, id_, "My neighbour told me.")
    desk.draft()
    words = [
        *(TERMS[key] for key in ("proposition", "rationale", "falsified_if")),
        "neighbour",
        "12%",
        "count says",
    ]
    world.wait(days=9)
    tend_judgments(world.space)
    assert all(word in str(desk.stored()) for word in words)
    world.wait(days=2)
    assert len(tend_judgments(world.space)) == 2
    everywhere = str(desk.stored()) + "".join(
        world.cli(*c).stdout for c in (["log", "export"], ["judgment", "export"], ["export"])
    )
    assert [word for word in words if word in everywhere] == [] and "Still open." in everywhere
    assert (desk.state(id_), desk.state(waiting)) == ("settled", "awaiting-outcome")
    assert verify_live(world.space).ok and tend_judgments(world.space) == []
    world.cli("audit")


def attempt(act, *arguments):
    try:
        act(*arguments)
    except Refused:
        return False
    return True


class Model:
    """The states of one record, written from the manual. Each step says whether it should be allowed."""

    def __init__(self, opens, closes):
        self.state, self.opens, self.closes = "draft", opens, closes
        self.observed = self.disputed = False

    def commit(self, today):
        allowed = self.state == "draft" and today <= self.closes
        self.state = "committed" if allowed else self.state
        return allowed

    def tick(self, today):
        self.state = "awaiting-outcome" if self.state == "committed" and today >= self.opens else self.state

    def is_live(self, today):
        return (
            self.disputed
            or self.state == "awaiting-outcome"
            or (self.state == "committed" and today >= self.opens)
        )

    def observe(self, today):
        if allowed := self.is_live(today):
            self.tick(today)
            self.observed = True
        return allowed

    def settle(self, today, outcome):
        void = outcome == "invalidated" and self.state == "committed"
        if allowed := void or (self.is_live(today) and (self.observed or outcome not in ("true", "false"))):
            self.state, self.disputed = "settled" if outcome in ("true", "false") else outcome, False
        return allowed

    def dispute(self):
        allowed = self.state in STATES[3:] and not self.disputed
        self.disputed |= allowed
        return allowed


def test_a_seeded_walk_follows_the_state_model(world):
    desk, dice, models, seen = Desk(world), random.Random(9), {}, set()
    settlers = {}
    for _ in range(160):
        if len(models) < 2 or dice.random() < 0.06:
            window = desk.day(dice.randrange(3)), desk.day(dice.randrange(3, 9))
            models[desk.draft(opens=window[0], closes=window[1])] = Model(*window)
        id_, today = dice.choice(list(models)[-3:]), desk.day(0)
        model, outcome = models[id_], dice.choice(outcomes.OUTCOMES)
        match dice.choice(["commit", "observe", "settle", "own", "dispute", "time"]):
            case "commit":
                assert attempt(desk.commit, id_) == model.commit(today)
            case "observe":
                assert attempt(desk.observe, id_) == model.observe(today)
            case "settle":
                name = "Eve"
                if model.disputed and name == settlers[id_]:
                    assert not attempt(desk.settle, id_, outcome, name)
                    name = "Gil"
                settled = attempt(desk.settle, id_, outcome, name)
                assert settled == model.settle(today, outcome)
                settlers |= {id_: name} if settled else {}
            case "own":
                assert not attempt(desk.settle, id_, outcome, dice.choice([SUBJECT, REPORTER]))
            case "dispute":
                assert attempt(desk.do, SUBJECT, outcomes.dispute, id_, "No.") == model.dispute()
            case "time":
                world.wait(days=1)
                tend_judgments(world.space)
                for one in models.values():
                    one.tick(desk.day(0))
        assert {view["id"]: view["state"] for view in world.read(views.listed)} == {
            i: m.state for i, m in models.items()
        }
        seen.add(model.state)
    assert seen == set(STATES) and verify_live(world.space).ok
