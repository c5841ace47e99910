"""The product's processes, as the harness starts, reads and ends them."""

import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress

import psutil

# Longer than the two minutes for which a frozen writer may hold the log's lock.
PATIENCE = 180


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {PATIENCE} s for {what}"
        time.sleep(0.1)
    return value


class Command:
    """Its output comes through a pipe, which works when no file can be written."""

    def __init__(self, module, arguments, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        line = [sys.executable, "-m", module, *map(str, arguments)]
        self.process = psutil.Popen(line, env=env, text=True, **pipes)
        self.lines = deque(maxlen=2000)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self.lines.append(line)

    @property
    def output(self):
        return "".join(list(self.lines))

    @property
    def is_running(self):
        return self.process.poll() is None

    def says(self, words):
        eventually(lambda: words in self.output or not self.is_running, repr(words))
        assert words in self.output, f"it ended without saying {words!r}"

    def tell(self, line):
        print(line, file=self.process.stdin, flush=True)

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            self.process.kill()

    def ended(self):
        """Its exit code. Its children hold the pipe too, so this shows that none is left behind."""
        self._reader.join(PATIENCE)
        assert not self._reader.is_alive(), "the process, or a child of it, did not end"
        self.process.stdin.close()
        code = self.process.wait(PATIENCE)
        assert "Traceback" not in self.output, self.output
        return code

    def stop(self):
        self.process.terminate()
        assert self.ended() == 0

    def fill_disk(self, full=True):
        """Root ignores permissions, but not a limit of nought on the size of files."""
        hard = self.process.rlimit(psutil.RLIMIT_FSIZE)[1]
        self.process.rlimit(psutil.RLIMIT_FSIZE, (0 if full else hard, hard))
