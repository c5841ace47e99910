"""How long work reports on itself, without knowing who is listening."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from daemons.errors import Blocked

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and the total. A wait has no total."""

_QUIET_SECONDS = 2


def unwatched(task: str, done: int, total: int) -> None:
    """The `Progress` of work that nobody is watching."""


def in_words(task: str, done: int, total: int) -> str:
    return f"{task}: {done:,} of {total:,}" if total else task


@contextmanager
def locked(path: Path, progress: Progress, what: str, patience: float = math.inf) -> Iterator[None]:
    """Holds a lock between processes. It says so if it has to wait, and gives up after `patience` seconds."""
    from filelock import FileLock, Timeout

    lock, deadline = FileLock(path), time.monotonic() + patience
    while not lock.is_locked:
        try:
            lock.acquire(_QUIET_SECONDS)
        except Timeout:
            if time.monotonic() > deadline:
                raise Blocked(
                    f"another run has been {what} for over {patience:g} s. "
                    "If a `daemons` command is suspended, resume it or end it"
                ) from None
            progress(f"Waiting for another run, which is {what}", 0, 0)
    try:
        yield
    finally:
        lock.release()
