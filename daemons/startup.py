"""Most of a short command's time goes in imports, its own and its child's. This module needs none of them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

Child = tuple[BaseProcess, Connection]
_ahead: list[Child] = []
_lock = threading.Lock()


def load(module: str) -> None:
    """Imports it. What that makes lasts as long as the process, so the collector need never look at it."""
    if module in sys.modules:
        return
    with collector_paused():
        import_module(module)
        gc.freeze()


@contextmanager
def collector_paused() -> Iterator[None]:
    """A library or a file makes millions of objects and hardly a cycle, so looking for one wastes time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def child_ahead() -> Iterator[None]:
    """Starts the next `child` now, so that it loads its libraries while this process loads its own."""
    _ahead.append(early := _spawned())
    try:
        yield
    finally:
        with _lock:
            if early in _ahead:
                _ahead.remove(early)
                end(early)


def child() -> Child:
    """A process that runs rules, for the caller to `end`."""
    with _lock:
        if _ahead:
            return _ahead.pop()
    return _spawned()


def end(child: Child) -> None:
    process, pipe = child
    process.kill()
    process.join()
    pipe.close()


def _spawned() -> Child:
    # A fork would copy the scheduler's threads' locks and the driver's sockets.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_as_child, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    return process, ours


def _as_child(pipe: Connection) -> None:
    # The parent decides when we end. A signal to the whole group must not look like a crash.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    for name in [name for name in os.environ if name.startswith(("NEO4J_", "ANTHROPIC_", "OPENAI_"))]:
        del os.environ[name]
    # What a rule prints must not get into the command's JSON.
    os.dup2(sys.stderr.fileno(), 1)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Rules make many small objects that last, and the collector would go through them again and again.
    gc.set_threshold(100_000)
    load("scipy.sparse.csgraph")
    load(worker := "daemons.runs.worker")
    sys.modules[worker].serve(pipe)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
