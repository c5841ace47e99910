"""Daemons from other packages. One that is unfit is left out with its cause, and stops no other."""

import pickle
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint
from typing import NamedTuple

from daemons.errors import BadInput
from daemons.instruments.guard import guarded
from daemons.instruments.spec import Daemon, Rule

GROUP = "graph_daemons.daemons"
# The log's other machine actors, and the names under which people's commands act.
RESERVED = ("scheduler", "verdicts", "daemon", "daemons", "demo")
_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
_NAMING = "a name is 1 to 40 lower-case letters, digits and hyphens, and starts with a letter"


class PluginFault(NamedTuple):
    name: str
    """The entry point's."""
    source: str
    cause: str

    def __str__(self) -> str:
        return f"The plug-in {self.name} ({self.source}) is not loaded: {self.cause}"


def load(points: Iterable[EntryPoint], shipped: Sequence[Daemon]) -> tuple[list[Daemon], list[PluginFault]]:
    loaded: list[Daemon] = []
    faults = []
    # Sorted, so that the same one of two namesakes wins on every machine.
    for point in sorted(points, key=lambda point: (point.name, point.value)):
        try:
            daemon = vetted(_imported(point), [*shipped, *loaded])
            if daemon.name != point.name:
                raise BadInput(f"its daemon is named {daemon.name!r}, and the entry point must be too")
            loaded.append(daemon)
        except BadInput as error:
            faults.append(PluginFault(point.name, point.value, str(error)))
    return loaded, faults


def _imported(point: EntryPoint) -> object:
    try:
        with redirect_stdout(sys.stderr):
            return point.load()
    except (Exception, SystemExit) as error:
        raise BadInput(f"importing it raised {type(error).__name__}: {error}") from error


def vetted(daemon: object, others: Sequence[Daemon]) -> Daemon:
    """The daemon with its rules guarded. Raises `BadInput` if it cannot run beside the others."""
    if not isinstance(daemon, Daemon):
        raise BadInput(f"it is a {type(daemon).__name__}, not a daemons.Daemon")
    _check_name("daemon", daemon.name, [other.name for other in others])
    if daemon.name in RESERVED:
        raise BadInput(f"the name {daemon.name!r} is reserved")
    if not all(isinstance(text, str) and text.strip() for text in (daemon.version, daemon.purpose)):
        raise BadInput("its version and its purpose must be text, and not empty")
    rules = daemon.rules
    if not isinstance(rules, tuple | list) or not rules or not all(isinstance(r, Rule) for r in rules):
        raise BadInput("its rules must be a tuple of one or more daemons.Rule")
    # Shapes, moves and `--rule` know a rule by its name alone.
    taken = [rule.name for other in others for rule in other.rules]
    for rule in rules:
        _check_name("rule", rule.name, taken)
        _check_rule(rule)
        taken.append(rule.name)
    return replace(daemon, rules=tuple(replace(rule, find=partial(guarded, rule.find)) for rule in rules))


def _check_name(what: str, name: object, taken: Sequence[str]) -> None:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise BadInput(f"{name!r:.60} cannot name a {what}: {_NAMING}")
    if name in taken:
        raise BadInput(f"there is already a {what} named {name!r}")


def _check_rule(rule: Rule) -> None:
    if kept := [key for key in ("asks", "conclude", "commits", "keeps") if getattr(rule, key)]:
        raise BadInput(f"rule {rule.name}: `{kept[0]}` is only for the built-in daemons")
    if not callable(rule.find):
        raise BadInput(f"rule {rule.name}: `find` must be a function that takes a Scene")
    if not isinstance(rule.needs, tuple | list) or not isinstance(rule.urgent, bool):
        raise BadInput(f"rule {rule.name}: `needs` must be a tuple, and `urgent` true or false")
    try:
        pickle.dumps(rule)
    except Exception as error:
        raise BadInput(
            f"rule {rule.name} runs in a child process, so `find` must be a function at the top of a module, "
            f"not a lambda or a nested function ({error})"
        ) from error
