"""What a pass includes besides the daemons, such as letting time act on judgments and flags."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.review import flags
from daemons.review.judgments import timer
from daemons.review.life import FLAG_KEEPER, transition
from daemons.runs.sources import watching
from daemons.service.browser.verdicts import take_up_verdicts
from daemons.service.erasure.erasing import forget_deleted
from daemons.service.scheduling.leader import Leader, logged_progress
from daemons.service.scheduling.triggers import every
from daemons.workspace import Workspace

_log = logging.getLogger(__name__)
_TIMER = Machine("scheduler", "judgments")
_SOURCES_SECONDS = 600


def tend_judgments(space: Workspace) -> list[str]:
    """Each that is due gets a transaction of its own."""
    settings = space.settings.judgments
    due = space.database.read(lambda reader: timer.due(reader, space.clock(), settings))
    tend = partial(timer.tend, settings=settings)
    return [
        f"Judgment {id_}: {said}." for id_ in due for said in space.gate.write(_TIMER, partial(tend, id_=id_))
    ]


def tend_flags(space: Workspace) -> list[str]:
    days = space.settings.brakes.expire_days

    def write(tx: Transaction) -> list[str]:
        changes = flags.due_transitions(tx.reader, tx.now, days)
        transition(tx, changes)
        return [f"{change.record.id} is {change.status}, since {change.reason}." for change in changes]

    due = space.database.read(lambda reader: flags.due_transitions(reader, space.clock(), days))
    return space.gate.write(FLAG_KEEPER, write) if due else []


# Each with the seconds between its turns under the scheduler.
_CHORES = {
    "verdicts": (take_up_verdicts, 2),
    "judgments": (tend_judgments, 60),
    "flags": (tend_flags, 60),
    "erasure": (forget_deleted, 60),
}


def do_chores(space: Workspace, tell: Callable[[str], None]) -> None:
    for chore, _ in _CHORES.values():
        _do(chore, space, tell)


def schedule_chores(service: Leader, stop: threading.Event) -> None:
    space = service.fenced
    for name, (chore, seconds) in _CHORES.items():
        service.add_chore(name, every(seconds), partial(_do, chore, space, partial(_log.info, "%s")))
    if space.settings.sources.check:
        turn = min(space.settings.schedule(watching.DAEMON).every, _SOURCES_SECONDS)
        service.add_chore("sources", every(turn), partial(_watch, space, stop))


def _do(chore: Callable[[Workspace], list[str]], space: Workspace, tell: Callable[[str], None]) -> None:
    for said in chore(space):
        tell(said)


def _watch(space: Workspace, stop: threading.Event) -> None:
    if said := watching.watch_sources(space, logged_progress(), stop.is_set):
        _log.info("%s", said)
