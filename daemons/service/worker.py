"""Runs rules in a child process. A thread cannot be stopped; a process can, and it holds no connection."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Mapping, Sequence
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple, Self

from daemons.errors import DaemonsError
from daemons.instruments.scan import Result, scan
from daemons.instruments.spec import Commit, Rule, Scene
from daemons.model.fragment import Edge, Props
from daemons.settings import Settings

_POLL_SECONDS = 0.1


class Job(NamedTuple):
    """What differs between the daemons that share a scene."""

    daemon: str
    rules: Sequence[Rule]
    settings: Settings
    stored_embeddings: frozenset[str]
    stored_links: Mapping[Edge, Props] = {}


class Saved(NamedTuple):
    """Work that the next run will not have to do again."""

    task: str
    done: int
    total: int


class Crashed(DaemonsError):
    """A rule raised an error, or its process died."""


class OutOfTime(DaemonsError):
    """The run reached its time limit."""


class Stopped(DaemonsError):
    """The scheduler is shutting down."""


class Worker:
    """Serves one daemon after another, and is replaced whenever it has to be stopped."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self.stop = stop or threading.Event()
        self._child: tuple[BaseProcess, Connection] | None = None
        self._scene: Scene | None = None

    def __enter__(self) -> Self:
        # Started at once, so that it loads its libraries while the graph is being read.
        self._started()
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def scan(self, job: Job, scene: Scene) -> Iterator[Commit | Result | Saved]:
        process, pipe = self._started()
        finished = False
        try:
            pipe.send((None if scene is self._scene else scene, job))
            self._scene = scene
            yield from self._replies(pipe, time.monotonic() + job.settings.schedule(job.daemon).time_limit)
            finished = True
        except (EOFError, ConnectionError) as error:
            process.join(1)
            if self.stop.is_set():
                raise Stopped from error
            raise Crashed(f"its process died (exit code {process.exitcode})") from error
        finally:
            if not finished:
                self._end()

    def _replies(self, pipe: Connection, deadline: float) -> Iterator[Commit | Result | Saved]:
        while not self.stop.is_set():
            if time.monotonic() > deadline:
                raise OutOfTime
            if pipe.poll(_POLL_SECONDS):
                if (reply := pipe.recv()) is None:
                    return
                if isinstance(reply, Crashed):
                    raise reply
                yield reply
        raise Stopped

    def _started(self) -> tuple[BaseProcess, Connection]:
        if self._child is None:
            # A fork would copy the scheduler's threads' locks and the driver's sockets.
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._child = process, ours
            # At exit, multiprocessing would wait for ever on a child that ignores SIGTERM.
            atexit.register(self._end)
        return self._child

    def _end(self) -> None:
        if self._child:
            process, pipe = self._child
            process.kill()
            process.join()
            pipe.close()
            atexit.unregister(self._end)
        self._child = self._scene = None


def _serve(pipe: Connection) -> None:
    _prepare_child()
    while True:
        try:
            new_scene, job = pipe.recv()
            if new_scene is not None:
                scene = new_scene
                scene.signals.progress = lambda *saved: pipe.send(Saved(*saved))
            scene.settings, scene.stored_embeddings = job.settings, job.stored_embeddings
            scene.stored_links = job.stored_links
            for item in scan(job.daemon, job.rules, scene):
                pipe.send(item)
            pipe.send(None)
        except (EOFError, BrokenPipeError):
            return
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            pipe.send(Crashed(f"{type(error).__name__}: {error} (in {place.name}, line {place.lineno})"))


def _prepare_child() -> None:
    # The parent decides when we end. A signal to the whole group must not look like a crash.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    for name in [name for name in os.environ if name.startswith(("NEO4J_", "ANTHROPIC_"))]:
        del os.environ[name]
    # What a rule prints must not get into the command's JSON.
    os.dup2(sys.stderr.fileno(), 1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
