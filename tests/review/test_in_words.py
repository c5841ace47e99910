"""What a maintainer reads and types: claims' words in the log and digest, names, and a forecast's outcome."""

import pytest

from daemons import Edit
from daemons.errors import BadInput, Stale
from daemons.model.actor import Person
from daemons.review.requests import Request
from daemons.service.log import reading
from tests.graphs import Sketch
from tests.web.filling import Page

ADA, BO = Person("Ada Lind"), Person("Bo")


def test_the_log_and_digest_speak_in_words_and_the_log_is_searched_in_them(world, site, monkeypatch):
    monkeypatch.setattr(reading, "PAGE", 2)
    world.load(
        Sketch().claim("c-17", "The café shuts early.", valid_until="2001").claim("c-18", "Tea is dear.")
    )
    world.run("staleness")
    client, (finding,) = world.client, world.queue()
    mend = Request("accept", finding.id, move="reaffirm", arguments=[("valid_until", "2999")])
    client.findings.decide(BO, mend)
    edit = client.claims.edit(ADA, Edit("c-18", "reword", [("text", "Crème costs extra.")]))
    world.cypher("MATCH (c:Claim {id: 'c-17'}) SET c.valid_until = '2001' REMOVE c.reviewed_at")
    world.run("staleness")

    def kinds(**asked):
        return [event["kind"] for event in client.log.events(limit=1, **asked)["events"]]

    for search in ("CRÈME", edit.id, "c-18", '"lind edited"', '"tea is dear"'):
        assert kinds(search=search) == ["claim.edited"], search
    assert kinds(search="mended shuts") == ["finding.accepted"]
    assert kinds(search='"raised a finding on" shuts') == kinds(search="raised café") == ["finding.raised"]
    assert kinds(search="saved zebra") == kinds(by="ind") == []
    assert kinds(by="lin") == kinds(by="ADA") == ["claim.edited"]
    assert kinds(by="daemon:stale", kind="finding") == ["finding.reopened"]
    assert client.log.digest()["new"]["count"] == 1
    log, digest = Page.at(site, "/log").words, Page.at(site, "/digest").words
    assert "edited “Crème costs extra.” with the move reword" in log
    assert "Expired: “The café shuts early.” accepted by Bo" in digest
    assert not [id_ for id_ in ("c-17", "c-18", finding.id, edit.id) if id_ in log + digest]
    assert world.cli("log", "--search", "extra").stdout.rstrip().endswith(f"[{edit.id}]")


def test_a_flag_holds_to_what_was_seen_and_goes_only_to_someone_known(world):
    world.load(Sketch().claim("tea", "Tea is dear."))
    client, claims = world.client, world.client.claims
    seen = claims.show("tea")["version"]
    claims.edit(ADA, Edit("tea", "reword", [("text", "Tea is cheap.")]))
    with pytest.raises(Stale, match="Ada Lind made the move reword"):
        claims.flag(BO, "tea", "It is cheap.", version=seen)
    assert world.queue() == []
    id_ = claims.flag(BO, "tea", "Says who?", version=claims.show("tea")["version"]).id

    def assign(name):
        client.findings.decide(BO, Request("assign", id_, to=name))
        return client.findings.show(id_)["assignee"]

    for mistyped in ("Ada Lnid", "ada"):
        with pytest.raises(BadInput, match="Did you mean Ada Lind"):
            assign(mistyped)
    assert [assign(name) for name in ("ada  lind", "Yusuf", "")] == ["Ada Lind", "Yusuf", None]
    client.reviewers.add(Person("Cy"))
    with pytest.raises(BadInput, match="Choose from Ada Lind, Bo, Cy"):
        assign("Yusuf")
    assert assign("cy") == "Cy"


def test_a_passed_forecast_is_told_what_happened(world):
    world.configure('[daemons.staleness]\non = ["passed-forecast"]')
    world.load(Sketch().claim("bus", "Bus use will double by 2022."))
    world.run("staleness")
    before, (finding,) = world.export(), world.queue("passed-forecast")
    for answer, side in (("Yes", "for"), ("no", "against")):
        given = [("came_true", answer), ("text", "The count of 2023 is in.")]
        assert world.decide("accept", finding.id, move="outcome", arguments=given).status == "accepted"
        (argument,) = world.client.claims.show("bus")["strength"][side]
        assert argument["premises"][0]["text"] == "The count of 2023 is in."
        world.decide("undo", finding.id, requeue=True)
        assert world.export() == before
