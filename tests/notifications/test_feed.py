"""What an application uses: the log read forward, webhooks, filters and a service's token."""

import json
import logging
import os

import httpx2
import pytest

from daemons import connect
from daemons.api.views.event_text import describer
from daemons.errors import BadInput
from daemons.service.notifications.delivery import deliver_pending
from daemons.service.notifications.destinations import webhooks
from daemons.settings import read_settings
from tests.graphs import Sketch
from tests.receiver import SECRET, Receiver


def expired(world):
    graph = Sketch().claim("a", valid_until="2020", by="u1").claim("b", valid_until="2020", by="u2")
    world.load(graph.claim("c", valid_until="2020").node("Author", "u2", name="Bo Lind"))
    world.run("staleness")
    return {record.props["about"][0]: record.id for record in world.queue()}


def test_a_service_filters_decides_for_its_users_and_reads_each_event_once(world, site):
    ids = expired(world)
    token = world.json("reviewer", "add", "platform", "--service")["token"]
    api = httpx2.Client(base_url=f"{site.url}/api", headers={"Authorization": f"Bearer {token}"}, timeout=60)
    for query, claims in {
        "claim=a&claim=c&claim=gone": "ac",
        "author=u1": "a",
        "author=bo lind": "b",
        "author=u1&claim=b": "",
        "claim=&author=": "abc",
    }.items():
        assert {one["id"] for one in api.get(f"/findings?{query}").json()["findings"]} == {
            ids[claim] for claim in claims
        }
    assert [api.get(f"/findings?{q}").status_code for q in ("author=x", "author=u1&author=u2")] == [404, 400]
    with connect(site.url, token=token) as remote:
        assert remote.findings.ids(claim=["a"]) == remote.findings.ids(author="u1") == [ids["a"]]

    reject = f"/findings/{ids['a']}/reject"
    assert "Acting-For" in api.post(reject).json()["error"]
    assert api.post(reject, headers={"Acting-For": "staleness"}).status_code == 409
    assert site.client.post(f"/api{reject}", headers={"Acting-For": "u1"}).status_code == 403
    assert site.client.get(f"/sign-in?token={token}").status_code == 403
    assert api.post(reject, headers={"Acting-For": "zoë".encode()}).json()["status"] == "rejected"
    assert world.client.reviewers.names() == ["Ada", "zoë"]

    def follow(**query):
        seen, after = [], 0
        while (page := api.get("/log", params={"after": after, **query}).json())["events"]:
            seen, after = seen + page["events"], page["next_after"]
        assert page["next_after"] == len(world.events())
        return seen

    events = follow(limit=3)
    assert [event["seq"] for event in events] == [event["seq"] for event in world.events()]
    assert follow(limit=1, kind="finding.raised") == [e for e in events if e["kind"] == "finding.raised"]
    last = events[-1]
    assert (last["actor"], last["via"], last["payload"]["rule"]) == ("zoë", "platform", "expired")
    assert "through platform" in last["text"] and not any("via" in event for event in events[:-1])
    wrong = (f"after={len(events) + 1}", "after=1&before=3", "after=-1")
    assert [api.get(f"/log?{query}").status_code for query in wrong] == [409, 400, 400]


def test_a_webhook_gets_the_same_events_signed_and_in_order_across_failures(world, caplog):
    caplog.set_level(logging.INFO)
    with Receiver(signed=True) as server:
        server.fates = ["answered", "answered", "refused", "redirected"]
        world.configure(server.settings)
        os.utime(world.home / "daemons.toml", (world.now.timestamp(),) * 2)
        world.decide("reject", expired(world)["a"], "Naïve ☃")
        # Each try is as a new process would make it.
        describe = describer(world.space)
        tries = [deliver_pending(world.space, webhooks(world.space.settings, describe)) for _ in range(4)]
    said = "webhook 1 in notify.webhooks did not take event 3 (status {})"
    assert tries == [[said.format(503)], [said.format(307)], [], []]
    assert server.posts[2] == server.posts[3] == server.posts[4]
    taken = server.messages
    assert [body["data"] for body in taken] == world.client.log.events(after=0)["events"]
    assert taken[-1]["type"] == "finding.rejected"
    kept = json.dumps(world.cypher("MATCH (n) RETURN properties(n) AS props")) + caplog.text
    assert "s3cret" not in kept and SECRET not in kept


@pytest.mark.parametrize(("url", "secret"), [("ftp://s3cret", SECRET), ("https://a.example", "whsec_s3cret")])
def test_a_wrong_webhook_is_refused_without_being_quoted(tmp_path, url, secret):
    (tmp_path / "daemons.toml").write_text(f"[[notify.webhooks]]\nurl = '{url}'\nsecret = '{secret}'")
    with pytest.raises(BadInput, match=r"notify\.webhooks\.0\.(url|secret): .*write") as refused:
        read_settings(tmp_path)
    assert "s3cret" not in str(refused.value)
