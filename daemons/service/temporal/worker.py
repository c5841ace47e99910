"""`daemons worker`: takes workflows and activities from Temporal, and tells the graph that it is alive."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from temporalio import activity
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.worker import Worker

from daemons.errors import DaemonsError, DatabaseDown, Refused
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.model.change import RemoveNode
from daemons.model.fragment import Ref
from daemons.service.scheduling import lease
from daemons.service.temporal.connection import connected, mismatch, queue_of, setup_of
from daemons.service.temporal.schedules import Schedules
from daemons.service.temporal.steps import Steps
from daemons.service.temporal.workflows import MODELS, DaemonRun, Done, Step
from daemons.workspace import Workspace

T = TypeVar("T")

_log = logging.getLogger(__name__)
_ACTOR = Machine("scheduler", "worker")
_BEAT_SECONDS, _RENEW_SECONDS = 1, 4
_REMEMBERED_MILLISECONDS = 600_000
"""For so long, `status` names a worker that was refused."""


class Activities:
    def __init__(self, steps: Steps, schedules: Schedules, name: str, setup: str) -> None:
        self._steps, self._schedules, self._name, self._setup = steps, schedules, name, setup

    @activity.defn
    async def plan(self, step: Step) -> int:
        return await self._beating(step, partial(self._steps.plan, step))

    @activity.defn
    async def prepare(self, step: Step) -> int:
        return await self._beating(step, partial(self._steps.prepare, step))

    @activity.defn
    async def run(self, step: Step) -> Done:
        return await self._beating(step, partial(self._steps.run, step, attempt=activity.info().attempt))

    @activity.defn
    async def give_up(self, step: Step) -> Done:
        return await self._beating(step, lambda _: self._steps.give_up(step))

    @activity.defn
    async def pause(self, step: Step) -> bool:
        state = await self._beating(step, lambda _: self._steps.state(step.order.daemon))
        await self._schedules.follow(step.order.daemon, state)
        return True

    async def _beating(self, step: Step, work: Callable[[threading.Event], T]) -> T:
        if refusal := mismatch(self._name, self._setup, step.order.setup):
            raise ApplicationError(refusal, type="OtherSetup")
        cancelled = threading.Event()
        task = asyncio.ensure_future(asyncio.to_thread(work, cancelled))
        try:
            while not (await asyncio.wait([task], timeout=_BEAT_SECONDS))[0]:
                activity.heartbeat()
            return task.result()
        except asyncio.CancelledError:
            cancelled.set()
            await asyncio.gather(task, return_exceptions=True)
            _log.info("%s: cancelled; the next run does what is left", step.order.daemon)
            raise
        except Exception as error:
            _log.error("%s: %s", step.order.daemon, error, exc_info=not isinstance(error, DaemonsError))
            kind = type(error).__name__
        # An error's words may quote a claim, so they stay on this machine.
        raise ApplicationError(f"{kind}; the output of the worker {self._name} has the details", type=kind)


def work(space: Workspace, stop: threading.Event, name: str, slots: int) -> None:
    """Returns once `stop` is set. `slots` is how many pieces of the models' work it does at once."""
    asyncio.run(_work(space, stop, name, slots))


async def _work(space: Workspace, stop: threading.Event, name: str, slots: int) -> None:
    client: Client = await connected(name)
    quick_slots = 2 * len(space.daemons)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(slots + quick_slots + 2))
    queue, setup, steps = queue_of(space.database), setup_of(space), Steps(space, stop)
    await asyncio.to_thread(_report, space, name, setup)
    mine = Activities(steps, Schedules(client, queue, space.daemons), name, setup)
    quick = Worker(
        client,
        task_queue=queue,
        workflows=[DaemonRun],
        activities=[mine.plan, mine.run, mine.give_up, mine.pause],
        max_concurrent_activities=quick_slots,
        # A workflow is a few steps, and one that stayed with a dead worker would wait for it.
        max_cached_workflows=0,
    )
    slow = Worker(
        client,
        task_queue=queue + MODELS,
        activities=[mine.prepare, mine.run],
        max_concurrent_activities=slots,
    )
    try:
        async with quick, slow:
            _log.info("The worker %s takes work from %s", name, queue)
            while not await asyncio.to_thread(stop.wait, _RENEW_SECONDS):
                steps.tidy()
                with suppress(DatabaseDown):
                    await asyncio.to_thread(_report, space, name, setup)
    finally:
        steps.tidy(closing=True)
        with suppress(DaemonsError):
            space.gate.write(_ACTOR, partial(_leave, name=name))
    _log.info("Stopped")


def _report(space: Workspace, name: str, setup: str) -> None:
    if refusal := space.gate.write(_ACTOR, partial(_renew, name=name, setup=setup)):
        raise Refused(refusal)


def _renew(tx: Transaction, name: str, setup: str) -> str | None:
    lease.require_one_engine(tx, lease.TEMPORAL)
    held = tx.reader.node(lease.LEASE) or {}
    refusal = mismatch(name, setup, held["setup"]) if lease.engine_of(held) == lease.TEMPORAL else None
    leases = {Ref("Lease", props.pop("id")): props for props in lease.worker_leases(tx.reader)}
    own = Ref("Lease", lease.WORKER + name)
    since = leases.pop(own, {}).get("since", tx.at)
    expires = tx.server_clock + (0 if refusal else lease.SECONDS * 1000)
    tx.keep(own, {"holder": name, "since": since, "expires": expires, "refused": refusal})
    long_ago = tx.server_clock - _REMEMBERED_MILLISECONDS
    gone = [RemoveNode(ref, props) for ref, props in leases.items() if props["expires"] < long_ago]
    tx.apply(gone, Tier.HEARTBEAT)
    return refusal


def _leave(tx: Transaction, name: str) -> None:
    if (own := tx.reader.node(ref := Ref("Lease", lease.WORKER + name))) and "refused" not in own:
        tx.apply([RemoveNode(ref, own)], Tier.HEARTBEAT)
