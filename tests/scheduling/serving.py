"""A scheduler in this process, with intervals so short that no test waits for them."""

import threading
from contextlib import contextmanager
from dataclasses import replace

from tenacity import Retrying, stop_after_delay, wait_fixed

from daemons.gate.gate import local_time
from daemons.service.scheduling.leader import Intervals
from daemons.service.scheduling.scheduler import Service

PATIENCE = 120


def eventually(condition):
    for attempt in Retrying(stop=stop_after_delay(PATIENCE), wait=wait_fixed(0.05), reraise=True):
        with attempt:
            assert condition()


@contextmanager
def serving_staleness(world):
    stop, space = threading.Event(), replace(world.with_daemons(world.space.daemons[0]), clock=local_time)
    service = Service(space, stop, Intervals(renew=0.2, poll=0.1))
    thread = threading.Thread(target=service.serve)
    thread.start()
    try:
        yield service
    finally:
        stop.set()
        thread.join()
