"""What `serve` prints on standard error: lines of text, or one JSON object a line."""

import logging
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

import typer
from pythonjsonlogger.json import JsonFormatter

from daemons import places
from daemons.errors import DaemonsError
from daemons.settings import read_settings
from daemons.settings.serving import LogFormat
from daemons.terminal import one_line

_log = logging.getLogger(__name__)
_STDERR = 2


@contextmanager
def logging_as(format_: LogFormat | None) -> Iterator[None]:
    if (format_ or read_settings(places.home()).logging.format) == "text":
        _start(sys.stderr, _OneLine("%(asctime)s %(levelname)s %(message)s"))
        yield
        return
    names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
    formatter = JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")
    _start(os.fdopen(os.dup(_STDERR), "w", encoding="utf-8"), formatter)
    try:
        with _printing_logged():
            yield
    except (DaemonsError, OSError) as error:
        _log.error("%s", error)
        raise typer.Exit(getattr(error, "exit_code", 1)) from error
    except Exception as error:
        _log.exception("This is a bug in graph-daemons")
        raise typer.Exit(1) from error


class _OneLine(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return one_line(super().formatMessage(record))


def _start(stream: TextIO, formatter: logging.Formatter) -> None:
    handler = logging.StreamHandler(stream)
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler], level=logging.ERROR)
    logging.getLogger("daemons").setLevel(logging.INFO)
    logging.getLogger("uvicorn").setLevel(logging.WARNING)
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)


@contextmanager
def _printing_logged() -> Iterator[None]:
    """Plug-ins, child processes and native libraries print past `logging`, so the descriptor is taken."""
    original, (source, sink) = os.dup(_STDERR), os.pipe()
    # A child may hold the pipe open for longer than we live, so its end has to be marked.
    end = os.urandom(16).hex()

    def relay() -> None:
        with os.fdopen(source, encoding="utf-8", errors="replace") as lines:
            for line in filter(None, map(str.rstrip, lines)):
                if line == end:
                    return
                logging.getLogger("daemons.output").info("%s", line)

    thread = threading.Thread(target=relay, name="output", daemon=True)
    thread.start()
    os.dup2(sink, _STDERR)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(original, _STDERR)
        os.write(sink, f"\n{end}\n".encode())
        thread.join()
        os.close(sink)
        os.close(original)
