"""What a pass includes besides the daemons."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from daemons.runs.sources import watching
from daemons.service.browser.verdicts import take_up_verdicts
from daemons.service.erasure.erasing import forget_deleted
from daemons.service.scheduling.leader import Leader, logged_progress
from daemons.service.scheduling.timers import tend_flags, tend_judgments
from daemons.service.scheduling.triggers import every
from daemons.workspace import Workspace

_log = logging.getLogger(__name__)
# Each with the seconds between its turns under the scheduler.
_CHORES = {
    "verdicts": (take_up_verdicts, 2),
    "judgments": (tend_judgments, 60),
    "flags": (tend_flags, 60),
    "erasure": (forget_deleted, 60),
}
_SOURCES_SECONDS = 600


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
