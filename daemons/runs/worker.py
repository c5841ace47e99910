"""Runs rules in a child process. A thread cannot be stopped; a process can, and it holds no connection."""

import atexit
import faulthandler
import gc
import threading
import time
import traceback
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple, Self

import psutil

from daemons import startup
from daemons.errors import DaemonsError
from daemons.model.fragment import Edge, Props
from daemons.model.prompt import Question
from daemons.model.record import Record
from daemons.rules.scan import Result, scan
from daemons.rules.spec import Commit, Rule, Scene
from daemons.settings import Settings
from daemons.settings.running import Schedule
from daemons.signals.vector_cache import Computed

_POLL_SECONDS = 0.05
_ORPHAN_SECONDS = 5


class Job(NamedTuple):
    """What differs between the daemons that share a scene."""

    daemon: str
    rules: Sequence[Rule]
    settings: Settings
    stored_embeddings: frozenset[str]
    stored_links: Mapping[Edge, Props] = {}
    decided: Sequence[Record] = ()
    questions: Sequence[Question] = ()
    focus: Collection[str] | None = None


class Saved(NamedTuple):
    """Work that the next run will not have to do again."""

    task: str
    done: int
    total: int


class _Computed(NamedTuple):
    model_key: str
    results: Mapping[str, bytes]


class Crashed(DaemonsError):
    """A rule raised an error, or its process died or outgrew its memory limit."""


class OutOfTime(DaemonsError):
    """The run reached its time limit."""


class Stopped(DaemonsError):
    """The scheduler is shutting down."""


class Worker:
    """Serves one daemon after another, and is replaced whenever it has to be stopped."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        self.stop = stop or threading.Event()
        self._child: startup.Child | None = None
        self.share: Computed | None = None
        """Set where other machines are to have what the models give."""
        self._scene: Scene | None = None
        self._memory_limit = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def scan(self, job: Job, scene: Scene) -> Generator[Commit | Result | Saved]:
        limits = job.settings.schedule(job.daemon)
        if self._child and not self._child[0].is_alive():
            self.close()
        # What earlier work has left behind, or a daemon with more room, must not count against this one.
        crowded = (
            scene is not self._scene and self._child and _resident(self._child[0]) > limits.memory_limit / 2
        )
        if limits.memory_limit < self._memory_limit or (crowded and self._scene):
            self.close()
        self._memory_limit = limits.memory_limit
        process, pipe = self.start()
        finished = False
        try:
            pipe.send((None if scene is self._scene else scene, job, self.share is not None))
            self._scene = scene
            yield from self._replies(process, pipe, limits)
            finished = True
        except (EOFError, ConnectionError) as error:
            process.join(1)
            if self.stop.is_set():
                raise Stopped from error
            raise Crashed(f"its process died (exit code {process.exitcode})") from error
        finally:
            if not finished:
                self.close()

    def _replies(
        self, process: BaseProcess, pipe: Connection, limits: Schedule
    ) -> Iterator[Commit | Result | Saved]:
        deadline = time.monotonic() + limits.time_limit
        while not self.stop.is_set():
            if time.monotonic() > deadline:
                raise OutOfTime
            if _resident(process) > limits.memory_limit:
                limit = limits.memory_limit.human_readable(decimal=True, separator=" ")
                raise Crashed(f"it was stopped at its memory limit of {limit}")
            if pipe.poll(_POLL_SECONDS):
                reply = pipe.recv()
                if reply is None:
                    return
                if isinstance(reply, Crashed):
                    raise reply
                if isinstance(reply, Result) and reply.failed:
                    raise Crashed(f"{reply.rule}: {reply.blocked}")
                if not isinstance(reply, _Computed):
                    yield reply
                elif self.share:
                    self.share(*reply)
        raise Stopped

    def start(self) -> startup.Child:
        """Call it early, and the child loads its libraries while the graph is being read."""
        if self._child is None:
            self._child = startup.child()
            # At exit, multiprocessing would wait for ever on a child that ignores SIGTERM.
            atexit.register(self.close)
        return self._child

    def close(self) -> None:
        """Gives its memory back. It starts again if it is given more work."""
        if self._child:
            startup.end(self._child)
            atexit.unregister(self.close)
        self._child = self._scene = None


def _resident(process: BaseProcess) -> int:
    """A limit on address space would not do: threads and models reserve far more than they use."""
    with suppress(psutil.NoSuchProcess):
        return int(psutil.Process(process.pid).memory_info().rss)
    return 0


def serve(pipe: Connection) -> None:
    """The child's side. `startup` calls it by name."""
    scene: Scene | None = None
    while True:
        try:
            new_scene, job, shares = pipe.recv()
            # If the parent is killed, only this ends a rule that hangs with the interpreter's lock held.
            time_limit = job.settings.schedule(job.daemon).time_limit
            faulthandler.dump_traceback_later(time_limit + _ORPHAN_SECONDS, exit=True)
            if new_scene is not None:
                earlier, scene = scene, new_scene
                if earlier:
                    scene.signals.take_over(earlier.signals)
                    # A scene refers to itself, and the collector seldom runs here unasked.
                    del earlier
                    gc.collect()
                scene.signals.progress = lambda *saved: pipe.send(Saved(*saved))
                scene.signals.computed = (lambda *new: pipe.send(_Computed(*new))) if shares else None
            assert scene
            scene.settings, scene.focus = job.settings, job.focus
            scene.stored_embeddings = job.stored_embeddings
            scene.stored_links, scene.decided, scene.questions = job.stored_links, job.decided, job.questions
            for item in scan(job.daemon, job.rules, scene):
                pipe.send(item)
            pipe.send(None)
        except (EOFError, BrokenPipeError):
            return
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            pipe.send(Crashed(f"{type(error).__name__}: {error} (in {place.name}, line {place.lineno})"))
        finally:
            faulthandler.cancel_dump_traceback_later()
