"""The real command as a process of its own, so that its memory can be told from the benchmark's."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

DAEMONS = (sys.executable, "-m", "daemons")
_SAMPLE_SECONDS = 0.1


class Use(NamedTuple):
    seconds: float
    megabytes: float
    """The most that it and its children held at once."""


def environment(home: Path) -> dict[str, str]:
    others = {key: value for key, value in os.environ.items() if not key.startswith("NEO4J_")}
    return others | {"DAEMONS_HOME": str(home)}


def run_command(home: Path, *arguments: str) -> Use:
    command, start, peak = [*DAEMONS, *arguments], perf_counter(), 0
    with psutil.Popen(command, env=environment(home), stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children())))
            with suppress(psutil.TimeoutExpired):
                if code := process.wait(_SAMPLE_SECONDS):
                    raise AssertionError(f"daemons {arguments[0]} ended with {code}")
                return Use(perf_counter() - start, peak / 1e6)
