"""Faults that strike `serve`. Each ends by seeing that the daemons work again."""

import socket
import time

from neo4j import Query
from neo4j.exceptions import Neo4jError

from tests.faults.processes import eventually
from tests.faults.proxy import Cut, Trap

_DAY = 86400
# From the gate's first look at a new claim to the end of the run.
_REQUESTS_IN_A_RUN = 30
_EVENTS_IN_A_DELIVERY = 6


def _during_a_run(rig, action, skip=None):
    claim = rig.name("claim")
    skip = rig.random.randrange(_REQUESTS_IN_A_RUN) if skip is None else skip
    rig.proxy.trap = trap = Trap(action, claim.encode(), skip)
    rig.plant(claim)
    eventually(trap.sprung.is_set, "a run")
    return claim


def _recovers(rig, claim):
    rig.tended(claim)
    rig.mend(claim)


def killed(rig):
    service = rig.serving()
    if rig.random.random() < 0.7:
        claim = _during_a_run(rig, service.kill)
    else:
        # The child's work sends no requests, so this moment is drawn by the clock.
        claim = rig.plant()
        time.sleep(rig.random.uniform(0, 2))
        service.kill()
    # `frozen_in_a_write` waits for a lease to end by itself.
    rig.bury_scheduler()
    rig.serving()
    _recovers(rig, claim)


def neo4j_killed(rig):
    (service := rig.serving()).lines.clear()
    claim = _during_a_run(rig, rig.kill_neo4j)
    rig.restart_neo4j()
    _recovers(rig, claim)
    _recovers(rig, rig.plant())
    assert "Traceback" not in service.output


def commit_cut(rig):
    rig.serving()
    rig.proxy.cut = cut = Cut(rig.random.random() < 0.75, rig.random.randrange(2))
    claim = rig.plant()
    eventually(cut.sprung.is_set, "a commit")
    _recovers(rig, claim)


def clock_jumps(rig, by=None):
    """There and back. A finding that was raised at one time is closed at the other."""
    service = rig.serving()
    service.tell(by or rig.random.choice([-1, 1]) * rig.random.choice([3600, 30 * _DAY, 400 * _DAY]))
    claim = rig.plant()
    rig.tended(claim)
    service.tell(0)
    rig.mend(claim)
    eventually(lambda: rig.finding(claim, "resolved") or rig.finding(claim, "expired"), "it to be closed")


def _misbehaves(rig, daemon, words):
    (service := rig.serving()).lines.clear()
    rig.resume(daemon)
    claim = rig.plant()
    service.says(f"{daemon}: failed: it was stopped at its {words}")
    rig.pause(daemon)
    _recovers(rig, claim)


def daemon_hangs(rig):
    _misbehaves(rig, "hanger", "time limit of 6 s")


def daemon_eats_memory(rig):
    _misbehaves(rig, "eater", "memory limit of 400.0 MB")


def killed_while_a_daemon_hangs(rig):
    (service := rig.serving()).lines.clear()
    rig.resume("hanger")
    service.says("The hang begins.")
    service.kill()
    rig.bury_scheduler()
    rig.pause("hanger")


def disk_full(rig):
    (service := rig.serving()).lines.clear()
    service.fill_disk()
    _recovers(rig, rig.plant())
    service.says("could not be kept")
    service.fill_disk(False)


def _news(rig, fault):
    """Has the daemons log some events, until the trap or the cut has sprung."""
    claims = [rig.plant() for _ in range(_EVENTS_IN_A_DELIVERY)]
    eventually(fault.sprung.is_set, "a delivery")
    return claims


def _during_a_delivery(rig, action, *fates):
    """One of `fates` is what the receiver then does with that post."""
    fate, skip = rig.random.choice(fates), rig.random.randrange(_EVENTS_IN_A_DELIVERY)
    rig.receiver.trap = trap = Trap(lambda: (action(), fate)[1], skip=skip)
    return _news(rig, trap)


def catches_up(rig, claims=()):
    rig.serving()
    for claim in claims:
        _recovers(rig, claim)
    last = rig.cypher("MATCH (e:Event) RETURN max(e.seq) AS seq")[0]["seq"]
    eventually(
        lambda: any(post["data"]["seq"] == last for post in rig.receiver.messages),
        f"the webhook to get event {last}",
    )


def killed_in_a_delivery(rig):
    claims = _during_a_delivery(rig, rig.serving().kill, "taken in silence", "dropped")
    rig.bury_scheduler()
    catches_up(rig, claims)


def neo4j_killed_in_a_delivery(rig):
    rig.serving()
    claims = _during_a_delivery(rig, rig.kill_neo4j, "answered", "dropped")
    rig.restart_neo4j()
    catches_up(rig, claims)


def receiver_fails(rig):
    rig.serving()
    catches_up(rig, _during_a_delivery(rig, lambda: None, "taken in silence", "dropped", "refused"))


def commit_cut_in_a_delivery(rig):
    """The commit takes the hold on the outbox, or records what was sent."""
    rig.serving()
    rig.proxy.cut = cut = Cut(rig.random.random() < 0.5, rig.random.randrange(2), b"held_until")
    catches_up(rig, _news(rig, cut))


def frozen(rig):
    first, second = _two_schedulers(rig)
    _freeze_between_writes(rig, first)
    rig.set_lease(0)
    _wakes_and_cannot_write(rig, first, second, rig.plant())


def frozen_in_a_write(rig):
    """It holds the log's lock, until Neo4j ends its transaction."""
    first, second = _two_schedulers(rig)
    _wakes_and_cannot_write(rig, first, second, _during_a_run(rig, first.process.suspend, skip=0))


def _two_schedulers(rig):
    first, second = rig.serving(), rig.scheduler()
    second.says(f"process {first.process.pid} ")
    assert "Waiting" in second.output
    assert "staleness: " not in second.output.replace("Job staleness: ", "")
    return first, second


def _wakes_and_cannot_write(rig, first, second, claim):
    rig.service = second
    _recovers(rig, claim)
    # With the new holder still, any change is the old one's. It is given something to find.
    _freeze_between_writes(rig, second)
    claim, before = rig.plant(), _written(rig)
    rig.set_lease(15)
    first.lines.clear()
    first.process.resume()
    first.says(f"Another scheduler holds the lease: {socket.gethostname()}, process {second.process.pid} ")
    first.stop()
    after = _written(rig)
    changed = [node for node in (*before, *after) if node not in before or node not in after]
    assert after == before, f"a scheduler wrote without the lease: {changed}"
    second.process.resume()
    _recovers(rig, claim)


def _written(rig):
    return rig.cypher("MATCH (n:DaemonMade) RETURN n {.*, expires: null} AS node ORDER BY n.id")


def _freeze_between_writes(rig, command):
    probe = Query("MATCH (log:Log) SET log.locked = true REMOVE log.locked", timeout=0.5)
    while True:
        command.process.suspend()
        time.sleep(0.2)
        try:
            with rig.world.driver.session() as session:
                session.run(probe).consume()
                return
        except Neo4jError:
            command.process.resume()
            time.sleep(0.3)
