import threading
import time
from dataclasses import replace

from daemons.rules import staleness
from daemons.scheduling.scheduler import Service
from tests.graphs import Sketch


def test_a_tick_rests_until_an_edit_a_decision_a_new_day_or_the_forced_pass(world):
    world.load(Sketch().claim("soon", valid_until=world.now.date().isoformat()).claim("sound"))
    service = Service(replace(world.space, daemons=(staleness.DAEMON,)), threading.Event())

    def tick():
        assert service.take_lease()
        report = service.run(staleness.DAEMON, time.monotonic())
        return "rested" if report.seen is None else report.outcome

    assert [tick(), tick(), tick()] == ["idle", "rested", "rested"]
    world.cypher("MATCH (c:Claim {id: 'sound'}) SET c.valid_until = '2020'")
    assert [tick(), tick(), tick()] == ["done", "idle", "rested"]
    world.decide("reject", world.queue()[0].id)
    assert [tick(), tick()] == ["idle", "rested"]
    world.wait(hours=7)
    assert [tick(), tick()] == ["idle", "rested"]
    world.wait(hours=5, minutes=1)
    assert (tick(), len(world.queue())) == ("done", 1)
