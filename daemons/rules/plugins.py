"""Daemons from other packages. One that is unfit is left out with its cause, and stops no other."""

import pickle
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint
from operator import attrgetter
from typing import NamedTuple, get_args

from daemons.errors import BadInput
from daemons.rules.guard import guarded, guarded_requirement
from daemons.rules.spec import Daemon, Level, Requirement, Rule, Scope, Setting, Threshold
from daemons.settings import Settings

GROUP = "graph_daemons.daemons"
# The log's other machine actors, and the names under which people's commands act.
RESERVED = ("scheduler", "verdicts", "daemon", "daemons", "demo")
_BUILT_IN_ONLY = ("asks", "conclude", "commits", "keeps", "reads", "focuses")
_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
_KEY = re.compile(r"[a-z][a-z0-9_]*")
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
    # The moves live a layer above, but a built-in rule offers each that a daemon may. A test holds that.
    moves = sorted({move for other in others for rule in other.rules for move in rule.moves})
    for rule in rules:
        _check_name("rule", rule.name, taken)
        if fault := _wrong_work(rule) or _wrong_description(rule, moves) or _wrong_settings(rule, others):
            raise BadInput(f"rule {rule.name}: {fault}")
        _check_picklable(rule)
        taken.append(rule.name)
    return replace(daemon, rules=tuple(_guarded(rule, moves) for rule in rules))


def declared_settings(daemons: Iterable[Daemon]) -> list[Setting]:
    return [setting for daemon in daemons for rule in daemon.rules for setting in rule.declared_settings]


def _guarded(rule: Rule, moves: Sequence[str]) -> Rule:
    requires = tuple(replace(need, met=partial(guarded_requirement, need.met)) for need in rule.requires)
    return replace(rule, find=partial(guarded, rule.find, moves), requires=requires)


def _check_name(what: str, name: object, taken: Sequence[str]) -> None:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise BadInput(f"{name!r:.60} cannot name a {what}: {_NAMING}")
    if name in taken:
        raise BadInput(f"there is already a {what} named {name!r}")


def _wrong_work(rule: Rule) -> str | None:
    if kept := [key for key in _BUILT_IN_ONLY if getattr(rule, key)]:
        return f"`{kept[0]}` is only for the built-in daemons"
    if not callable(rule.find):
        return "`find` must be a function that takes a Scene"
    if not isinstance(rule.needs, tuple | list) or not isinstance(rule.urgent, bool):
        return "`needs` must be a tuple, and `urgent` true or false"
    if rule.scope not in get_args(Scope):
        return f"`scope` must be {' or '.join(get_args(Scope))}"
    return None


def _wrong_description(rule: Rule, moves: Sequence[str]) -> str | None:
    if not all(isinstance(text, str) for text in (rule.title, rule.explanation, rule.example)):
        return "its title, explanation and example must be text"
    if rule.level not in get_args(Level) or not isinstance(rule.on_by_default, bool):
        return f"`level` must be {' or '.join(get_args(Level))}, and `on_by_default` true or false"
    for key, kind in (
        ("requires", Requirement),
        ("thresholds", Threshold),
        ("settings", str),
        ("moves", str),
    ):
        given = getattr(rule, key)
        if not isinstance(given, tuple | list) or not all(isinstance(item, kind) for item in given):
            return f"`{key}` must be a tuple of {kind.__name__}"
    if not all(isinstance(need.missing, str) and callable(need.met) for need in rule.requires):
        return "a Requirement takes a text, then a function that takes an ArgumentGraph"
    unknown = [move for move in rule.moves if move not in moves]
    return f"there is no move {unknown[0]!r}; there are {', '.join(moves)}" if unknown else None


def _wrong_settings(rule: Rule, others: Sequence[Daemon]) -> str | None:
    for threshold in rule.thresholds:
        texts = (threshold.signal, threshold.setting, threshold.only_if, threshold.unless, threshold.caveat)
        if not all(isinstance(text, str) for text in texts) or not _KEY.fullmatch(threshold.setting):
            return (
                "a Threshold takes a signal's name, then a key of lower-case letters, digits and underscores"
            )
        if not isinstance(threshold.default, int | float) or not 0 < threshold.default <= 1:
            return f"the threshold {threshold.setting} needs a default above 0, and at most 1"
        if threshold.setting in (setting.name for setting in declared_settings(others)):
            return f"there is already a threshold named {threshold.setting!r}"
    for setting in map(str, rule.settings):
        try:
            attrgetter(setting)(Settings())
        except AttributeError:
            return f"there is no setting {setting!r}"
    return None


def _check_picklable(rule: Rule) -> None:
    try:
        pickle.dumps(rule)
    except Exception as error:
        functions = "`find` and each `met`" if rule.requires else "`find`"
        raise BadInput(
            f"rule {rule.name} runs in a child process, so {functions} must be a function at the top of a "
            f"module, not a lambda or a nested function ({error})"
        ) from error
