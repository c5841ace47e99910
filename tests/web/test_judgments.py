"""Judgment records on the pages and in the API. The signed-in person is Ada; the subject is someone else."""

import csv
import html
import io
import json
import re

import pytest

from daemons.api.daemons import Promise
from daemons.model.actor import Person
from daemons.review.judgments import drafts
from daemons.service.chores import tend_judgments
from daemons.web.drawing import reliability_plot
from daemons.web.pages import judgments as pages
from tests.browser import saved
from tests.graphs import Sketch
from tests.judgments.desk import SUBJECT, TERMS, Desk

MARKUP = '</title></textarea>"><img class="planted" src="x">{{ 7 * 7 }}'


@pytest.fixture
def desk(world):
    return Desk(world)


def words(response, status=200):
    assert response.status_code == status, response.text
    assert '<img class="planted"' not in response.text
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def send(site, id_, action, text="Because.", **more):
    fields = {"action": action, "text": text, **more}
    return site.client.post(f"/judgments/{id_}", data=fields, follow_redirects=True)


def own(desk, **changes):
    terms = TERMS | {"opens": desk.day(0), "closes": desk.day(30)} | changes
    return desk.commit(desk.do("Ada", drafts.create, terms).id, "Ada")


def test_lists_keep_internal_words_back_and_a_full_read_is_logged(world, site, desk, monkeypatch):
    get = site.client.get
    assert "Nobody has made a judgment yet" in words(get("/judgments"))
    world.load(Sketch().claim("a/b"))
    internal = desk.committed(claim="a/b")
    public = desk.committed(claim="a/b", public=True, proposition=MARKUP, rationale=MARKUP)
    draft = desk.draft(rationale=None, source="nowhere")
    for path in ("/judgments", "/claim?id=a/b"):
        assert MARKUP in words(page := get(path)) and f'href="/judgments/{internal}"' in page.text
        assert TERMS["proposition"] not in page.text
    listed = get("/api/judgments?claim=a/b&limit=1&offset=1").json()
    assert [(one["id"], one["proposition"]) for one in listed["judgments"]] == [(internal, None)]
    assert (listed["total"], listed["next_offset"]) == (2, None)
    assert [one["id"] for one in get("/api/claims/a%2Fb").json()["judgments"]] == [public, internal]
    monkeypatch.setattr(pages, "PAGE", 1)
    assert "/judgments?state=committed&amp;page=2" in get("/judgments?state=committed").text
    assert internal in words(get("/judgments?state=committed&page=9"))
    assert "No record is in this state" in words(get("/judgments?state=settled"))
    assert "awaiting-outcome" in words(get("/judgments?state=due"), 400)

    assert words(get(f"/judgments/{public}")).count(MARKUP) == 2 and world.events("judgment.read") == []
    assert TERMS["proposition"] in words(get(f"/judgments/{internal}"))
    assert get(f"/api/judgments/{internal}").json()["rationale"] == TERMS["rationale"]
    assert [(e["actor"], e["subject"]) for e in world.events("judgment.read")] == [("Ada", internal)] * 2
    assert "It lacks: rationale. No source 'nowhere'" in words(get(f"/judgments/{draft}"))
    assert "no judgment" in words(get("/judgments/j-00000000"), 404)


def test_the_forms_settle_dispute_and_append_and_a_refusal_keeps_what_was_typed(world, site, desk):
    id_ = desk.committed()
    refused = words(send(site, id_, "settle", MARKUP, outcome="true"), 409)
    assert "has reported nothing" in refused and MARKUP in refused
    desk.observe(id_)
    assert "The reason needs a text" in words(send(site, id_, "settle", " ", outcome="true"), 400)
    assert "This judgment is settled true." in words(
        send(site, id_, "settle", outcome="true", source="", other=" ")
    )
    assert "You wrote Too late." in words(send(site, id_, "settle", "Too late.", outcome="false"), 409)
    assert f"Ada appended {MARKUP}" in words(send(site, id_, "append", MARKUP))
    assert "Ada cannot hear their own dispute" in words(send(site, id_, "dispute"))

    switched = desk.observe(desk.committed())
    assert "invalidates the judgment" in words(site.client.get(f"/judgments/{switched}"))
    assert "was not bound" in words(send(site, switched, "settle", outcome="true", other="rumour"))
    assert desk.state(switched) == "invalidated"

    mine = desk.observe(own(desk))
    page = site.client.get(f"/judgments/{mine}")
    assert "its subject, Ada, cannot settle it" in words(page) and 'value="settle:settle"' not in page.text
    assert send(site, mine, "settle", outcome="true").status_code == 409
    world.cypher("MATCH (j:Judgment {id: $id}) SET j.confidence = 0.1", id=mine)
    page = site.client.get(f"/judgments/{mine}")
    assert "edited after its commitment: confidence" in words(page) and "<textarea" not in page.text


def test_no_front_end_replaces_a_settlement_that_its_user_has_not_seen(world, site, desk):
    id_ = desk.observe(desk.committed())

    def form_as_loaded():
        version = re.search(r'"settle:version" value="(\d+)"', site.client.get(f"/judgments/{id_}").text)[1]
        typed = {"settle:outcome": "false", "settle:text": "It fell."}
        return {"send": "settle:settle", "settle:version": version, **typed}

    early = form_as_loaded()
    desk.settle(id_)
    world.client.judgments.dispute(Person("Eve"), id_, "The count was wrong.")
    page = site.client.post(f"/judgments/{id_}", data=early)
    assert "Eve disputed the settlement. Look at it again" in words(page, 409)
    assert ">It fell.</textarea>" in page.text

    fresh = form_as_loaded()
    advice = f"name its revision, {fresh['settle:version']} "
    answer = site.client.post(f"/api/judgments/{id_}/settle", json={"outcome": "false", "reason": "It fell."})
    assert answer.status_code == 409 and advice in answer.json()["error"]
    command = ("judgment", "settle", id_, "--as", "Di", "--outcome", "false", "--reason", "It fell.")
    assert advice in world.cli(*command, code=1).stderr
    assert world.events("judgment.reviewed")[-1]["actor"] == "Eve"
    heard = site.client.post(f"/judgments/{id_}", data=fresh, follow_redirects=True)
    assert "This judgment is settled false." in words(heard)


def test_the_api_acts_as_the_tokens_holder_and_calibration_is_theirs_alone(world, site, desk):
    get, post = site.client.get, site.client.post
    assert "None is settled" in words(get("/calibration"))
    theirs, mine = desk.observe(desk.committed(confidence=0.35)), desk.observe(own(desk))
    for id_, body, status, cause in [
        (mine, {"outcome": "true", "reason": "r"}, 409, "its subject"),
        (theirs, {"outcome": "maybe", "reason": "r"}, 400, "outcome"),
        (theirs, {"outcome": "true", "reason": "r", "source": ""}, 400, "the source"),
        (theirs, {"outcome": "true", "reason": "r", "by": "Cy"}, 400, "by"),
    ]:
        answer = post(f"/api/judgments/{id_}/settle", json=body)
        assert (answer.status_code, cause in answer.json()["error"]) == (status, True)
    settled = post(f"/api/judgments/{theirs}/settle", json={"outcome": False, "reason": "r"}).json()
    assert (settled["state"], settled["outcome"], settled["proposition"]) == ("settled", "false", None)
    desk.settle(mine, "false")

    promise = Promise(at_most=0, of=1, confidence=0.9, by=desk.day(30))
    forecast = world.client.daemons.resume(Person(SUBJECT), "staleness", "Why.", [], [], promise)["judgment"]
    world.load(Sketch().claim("old", valid_until="2020"))
    world.run("staleness")
    world.decide("accept", world.queue()[0].id, name="Cy")
    tend_judgments(world.space)
    desk.settle(forecast)
    assert get("/api/calibration", params={"name": SUBJECT}).status_code == 400
    scores = get("/api/calibration").json()
    assert [(one["name"], one["brier"]) for one in (scores["subject"], *scores["daemons"])] == [
        ("Ada", 0.64),
        ("staleness", 0.01),
    ]
    page = words(get("/calibration"))
    assert re.findall(r"Brier score ([\d.]+)", page) == ["0.640", "0.010"] and SUBJECT not in page

    post(f"/api/judgments/{mine}/append", json={"text": "More."})
    assert post(f"/api/judgments/{mine}/dispute", json={"reason": "Wrong."}).json()["disputed_by"] == "Ada"
    steps = get(f"/api/judgments/{mine}").json()["timeline"][-2:]
    assert [(step["actor"], step["text"]) for step in steps] == [("Ada", "More."), ("Ada", "Wrong.")]


def test_a_band_that_came_true_too_seldom_is_drawn_below_the_diagonal():
    drawn = reliability_plot([{"count": 2, "confidence": 1.0, "came_true": 0.0}], MARKUP)
    left, bottom, side = map(int, re.search(r'p-rate" d="M(\d+) (\d+)l(\d+)', drawn).groups())
    assert f'cx="{left + side}.0" cy="{bottom}.0"' in drawn and "<img" not in drawn


def test_findings_about_judgments_name_their_record_on_every_face(world, site, desk):
    world.load(Sketch().support("footfall", "close"))
    alone, false = desk.committed(), desk.settled("false", claim="footfall")
    world.wait(days=31)
    world.run("staleness")
    (due,), (flag,) = world.queue("judgment-due"), world.queue("settled-false")
    for finding, id_ in ((due, alone), (flag, false)):
        page = site.client.get(f"/findings/{finding.id}")
        assert f'href="/judgments/{id_}"' in page.text
        assert ("The claim" in words(page)) == (finding is flag)
        assert site.client.get(f"/api/findings/{finding.id}").json()["judgments"] == [id_]
        assert id_ in words(site.client.get("/"))
        assert f'href="/judgments/{id_}"' in site.client.get("/digest").text
    assert [alone in row["queue"] for row in saved.rows(world, "The queue") if due.id in row["queue"]] == [
        True
    ]
    assert len(saved.rows(world, "Draw a finding", finding=due.id)) == 1
    table = csv.DictReader(io.StringIO(world.cli("queue", "--format", "csv").stdout))
    assert [(row["about"], alone in row["summary"]) for row in table if row["rule"] == "judgment-due"] == [
        ("", True)
    ]
    (run,) = json.loads(world.cli("check", "staleness", "--format", "sarif").stdout)["runs"]
    places = [result["locations"][0] for result in run["results"] if "judgment-due" in result["ruleId"]]
    physical = {"artifactLocation": {"uri": f"neo4j/{alone}"}, "region": {"startLine": 1}}
    assert places == [{"physicalLocation": physical, "logicalLocations": [{"name": alone}]}]
