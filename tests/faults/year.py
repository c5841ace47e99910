"""The scheduler's ticks on a virtual clock, with a claim that expires each day."""

import gc
import sys
import threading
from contextlib import closing
from datetime import timedelta
from typing import NamedTuple

import psutil

from daemons.rules import staleness
from daemons.runs import record
from daemons.service.scheduling import scheduler
from tests.graphs import Sketch


class Sample(NamedTuple):
    runs: int
    blocks: int
    """Python's live allocations, which show a leak long before the resident size does."""
    resident: int


def live_through(world, days, ticks_a_day, progress=lambda day: None):
    """Gives the samples at half time and at the end."""
    sketch, samples = Sketch(), []
    for day in range(days):
        sketch.claim(f"day{day}", valid_until=(world.now + timedelta(days=day - 1)).date().isoformat())
    world.load(sketch)
    world.configure("[brakes]\nmax_open = 1000")
    service = scheduler.Service(world.with_daemons(staleness.DAEMON), threading.Event())
    with closing(service):
        for day in range(1, days + 1):
            for _ in range(ticks_a_day):
                assert service.take_lease()
                assert not service.run(staleness.DAEMON).failed
                world.wait(hours=24 / ticks_a_day)
            progress(day)
            if day in (days // 2, days):
                samples.append(_sample(world))
    middle, end = samples
    assert world.cypher("MATCH (f:Finding) RETURN count(f) AS n") == [{"n": days}]
    assert middle.runs == end.runs == record.RUNS_KEPT, samples
    assert end.blocks < middle.blocks * 1.02 and end.resident < middle.resident * 1.1, samples
    return middle, end


def _sample(world):
    runs = world.cypher("MATCH (r:Run) RETURN count(r) AS n")[0]["n"]
    gc.collect()
    return Sample(runs, sys.getallocatedblocks(), psutil.Process().memory_info().rss)
