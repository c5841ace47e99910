import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from markdown_it import MarkdownIt

from daemons.errors import BadInput
from daemons.gate.gate import local_time
from daemons.review import daemon_state
from daemons.service.notifications.delivery import Courier, Round, deliver_pending
from daemons.service.notifications.destinations import Home, addresses
from daemons.service.notifications.digest import digest_of
from daemons.service.notifications.digest_text import as_markdown, as_notification
from daemons.service.notifications.log_watch import verify_log
from daemons.settings import read_settings
from daemons.store.local_neo4j.system import free_ports
from tests.graphs import Sketch
from tests.receiver import Receiver
from tests.runs.rules import expired_claims
from tests.scheduling.test_serve import eventually, served

HOSTILE = "@everyone <!channel> [x](http://a.example) <b>www.b.example</b>\n# *big* `c` \x1b[31m"


@pytest.fixture
def receivers():
    with Receiver() as first, Receiver() as second:
        yield first, second


def subscribe(world, *receivers):
    world.wait(seconds=1)
    world.configure(f"[notify]\nurls = {[one.url for one in receivers]}")
    os.utime(world.home / "daemons.toml", (world.now.timestamp(),) * 2)
    world.wait(seconds=1)


def deliver(world):
    """As a new process would: nothing is carried over but the graph."""
    return deliver_pending(replace(world.space), addresses(world.space.settings))


def pause(world, daemon, cause):
    world.act(lambda tx: daemon_state.pause(tx, daemon, cause, "too many"))


def stored(world):
    return world.cypher("MATCH (n) RETURN properties(n) AS props ORDER BY n.id")


def test_the_digest_counts_its_period_keeps_text_as_text_and_writes_nothing(world):
    world.configure("[brakes]\nmax_open = 12")
    world.load(expired_claims(15))
    world.run("staleness")
    began, before, first = world.now - timedelta(hours=1), stored(world), digest_of(world.space)
    assert stored(world) == before
    assert (first["new"]["count"], len(first["new"]["items"]), first["waiting"]) == (12, 10, 12)
    assert "- 2 more\n" in as_markdown(first)
    assert "staleness: 3 held back" in as_markdown(first)
    assert "coherence: it has never run" in as_markdown(first)

    world.wait(days=91)
    world.run("staleness", "coherence")
    id_ = world.queue()[0].id
    world.act(lambda tx: tx.log("finding.noted", id_, {"rule": "expired"}, HOSTILE), "@here")
    later = digest_of(world.space)
    assert (later["new"]["count"], later["closed"]["by_kind"]) == (3, {"expired": 12})
    assert later["decided"]["by_kind"] == {"noted": 1}
    assert digest_of(world.space, began)["new"]["count"] == 15
    assert "coherence: it found nothing to do" in as_markdown(later)
    html = MarkdownIt().render(as_markdown(later))
    assert "[x](http://a.example) &lt;b&gt;" in html.replace("\u2060", "")
    link = r"http://127\.0\.0\.1:8765/findings/[0-9a-f]{12}"
    for whole in (html, as_notification(later)):
        text, ours = re.subn(f'<a href="{link}">{link}</a>|{link}', "", whole)
        assert ours == 4
        for active in ("@everyone", "@here", "<!", "://", "www.b", "<b>", "<a ", "<em>", "<code>", "\x1b"):
            assert active not in text


def test_only_the_three_causes_interrupt_once_for_each_address(world, receivers):
    dead, alive = receivers
    pause(world, "reuse", "failures")
    subscribe(world, dead, alive, alive)
    world.load(expired_claims(1))
    world.run("staleness")
    pause(world, "stance", "person")
    world.act(lambda tx: tx.log("finding.undone", "f1", {"contested": False}))
    assert (deliver(world), alive.messages) == ([], [])
    before = stored(world)
    assert (deliver(world), stored(world)) == ([], before)

    dead.up = False
    pause(world, "coherence", "rejections")
    world.act(lambda tx: tx.log("judgment.disputed", "j1", {"contested": True, "decided_by": "Bo"}, HOSTILE))
    world.act(lambda tx: tx.log("graph.purged", "graph", {"daemons": ["reuse", "stance"]}))
    assert deliver(world) == ["address 1 (JSON) in notify.urls did not take the message"]
    assert alive.causes == ["stopped", "contested", "purged"]
    assert "@" not in alive.messages[1]["message"]
    assert "Ada purged the output of reuse, stance" in alive.messages[2]["message"]
    dead.up = True
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(deliver, [world] * 3)) == [[]] * 3
    assert dead.messages == alive.messages

    world.wait(hours=2)
    deliver(world)
    assert len(alive.causes) == 3
    world.wait(hours=1)
    world.cypher("MATCH (e:Event {seq: 2}) SET e.reason = 'edited'")
    verify_log(world.space)
    deliver(world)
    world.cypher("MATCH (e:Event {kind: 'graph.purged'}) DELETE e")
    deliver(world)
    assert alive.causes[3:] == dead.causes[3:] == ["silent", "broken-log"]
    assert "s3cret" not in str(stored(world))


def test_missed_days_give_one_digest_and_a_dead_address_is_tried_ever_more_rarely(world, receivers):
    receiver = receivers[0]
    subscribe(world, receiver)
    [address] = addresses(world.space.settings)
    assert not any(Courier(world.space, one).send_digest() for one in (address, Home(world.home)))
    world.load(expired_claims(2))
    world.run("staleness")
    world.wait(days=3)
    assert [Courier(world.space, Home(world.home)).send_digest() for _ in range(2)] == [True, False]
    [file] = (world.home / "digests").iterdir()
    assert "2 new" in file.read_text()

    receiver.up, round_ = False, Round(world.space, address, threading.Event())
    for tries in (1, 2, 2, 3, 3, 3):
        round_()
        assert len(receiver.posts) == tries
        world.wait(seconds=3)
    receiver.up = True
    round_()
    round_()
    assert receiver.causes == ["Digest,"]
    assert receiver.messages[0]["message"].startswith("2 new")


def test_serve_delivers_when_the_receiver_is_back_and_run_does_not_repeat_it(world, receivers, tmp_path):
    receiver, log = receivers[0], tmp_path / "serve.log"
    world.now, receiver.up = local_time(), False
    subscribe(world, receiver)
    pause(world, "reuse", "failures")
    with served(world, log) as process:
        eventually(lambda: "Trying again" in log.read_text())
        receiver.up = True
        eventually(lambda: receiver.messages)
        process.terminate()
        assert process.wait(60) == 0
    assert log.read_text().count("Interrupt: reuse has paused itself") == 1
    assert not any(word in log.read_text() for word in ("s3cret", "ERROR"))
    pause(world, "stance", "rejections")
    world.cli("run", "reuse")
    assert [message["message"].split()[0] for message in receiver.messages] == ["reuse", "stance"]

    assert "reuse has paused itself" in world.cli("digest", "--send", "--since", "2020-01").stdout
    assert receiver.causes[2:] == ["Digest,"]
    receiver.up = False
    assert "address 1" in world.cli("digest", "--send", "--output", tmp_path / "d.md", code=1).stderr
    assert "## Needs a person" in (tmp_path / "d.md").read_text()
    assert world.json("digest")["interrupts"]["count"] == 2
    assert "--since" in world.cli("digest", "--since", "soon", code=2).stderr


@pytest.mark.parametrize(
    ("setting", "place"),
    [
        ("urls = ['json://127.0.0.1', 'nothing://s3cret']", "notify.urls: address 2"),
        ("urls = 's3cret'", "notify.urls: address 1"),
        ("urls = [['s3cret']]", "notify.urls"),
        ("digest_at = 8", "notify.digest_at"),
    ],
)
def test_a_bad_setting_is_refused_by_its_place_and_no_secret_is_shown(tmp_path, caplog, setting, place):
    caplog.set_level("DEBUG")
    (tmp_path / "daemons.toml").write_text(f"[notify]\n{setting}")
    with pytest.raises(BadInput, match=place) as refusal:
        addresses(read_settings(tmp_path))
    assert "s3cret" not in str(refusal.value) + caplog.text


def test_a_digest_reaches_a_mail_server_and_a_webhook_with_links_to_its_findings(world, receivers):
    class Mailbox(list):
        async def handle_DATA(self, _server, _session, envelope):
            self.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    world.load(Sketch().claim("a", HOSTILE, valid_until="2001"))
    world.now = local_time()
    world.run("staleness")
    link = f"https://debate.example.org/findings/{world.queue()[0].id}"
    (mail := Controller(box := Mailbox(), "127.0.0.1", free_ports(0)[0])).start()
    try:
        to = f"mailto://127.0.0.1:{mail.port}?from=daemons@example.org&to=ada@example.org"
        world.configure(
            f"[web]\nurl = 'https://debate.example.org/'\n[notify]\nurls = {[to, receivers[0].url]}"
        )
        assert link in world.cli("digest", "--send").stdout
    finally:
        mail.stop()
    (letter,) = box
    assert (letter["To"], letter["Subject"][:21]) == ("ada@example.org", "graph-daemons: Digest")
    for body in (letter.get_body(("plain", "html")).get_content(), receivers[0].messages[0]["message"]):
        assert re.findall(r"https?://[\w./]+", body) == [link]
    assert f'<a href="{link}">' in MarkdownIt().render(world.cli("digest", "--markdown").stdout)
