"""What a daemon is. It describes; the framework stamps, validates and writes."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date
from functools import cached_property
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from daemons.model.change import Operation
from daemons.model.debates import Debates
from daemons.model.finding import Finding, Observation, Status
from daemons.model.fragment import Edge, Props
from daemons.model.graph import ArgumentGraph, Mask
from daemons.model.load import load
from daemons.model.prompt import Answer, Prompt, Question, Schema
from daemons.model.record import Record
from daemons.settings import Settings
from daemons.settings.llm import LanguageModel
from daemons.settings.running import Schedule

if TYPE_CHECKING:
    from daemons.signals.bundle import Signals

Level = Literal["warning", "note"]

Scope = Literal["debate", "graph"]
PLAIN_FAULT, LIKELY_FAULT = 30, 3
"""By how much a finding outweighs one that only asks for more argument, on a claim of the same load."""


@dataclass
class Scene:
    """All that a rule can see. One scene serves every rule of a pass."""

    graph: ArgumentGraph
    today: date
    settings: Settings
    signals: "Signals"
    stored_embeddings: frozenset[str] = frozenset()
    """The ids of the `Embedding` nodes in the graph."""
    stored_links: Mapping[Edge, Props] = field(default_factory=dict)
    """The edges of the types that the rules keep, with the properties that removing one must name."""
    decided: Sequence[Record] = ()
    """The stored proposals, and the rules' own findings, that have a status which the rules recall."""
    questions: Sequence[Question] = ()
    """What the daemon has put to language models, if its rules read."""
    focus: Collection[str] | None = None
    """The claims of the debates in question: those that were edited, or that a person asked to have read."""
    shared: dict[str, Any] = field(default_factory=dict)
    """What one rule has worked out for the others of a scan."""

    @cached_property
    def load(self) -> NDArray[np.float64]:
        """How much of the debate turns on each claim."""
        return load(self.graph)

    @cached_property
    def debates(self) -> Debates:
        return Debates(self.graph, lambda: self.load)

    def in_focus(self) -> Mask:
        """Every claim, where there is no focus."""
        ids = self.graph.claims.ids
        if self.focus is None:
            return np.ones(len(ids), bool)
        return np.fromiter(map(self.focus.__contains__, ids), bool, len(ids))

    def narrowed(self) -> "Scene":
        """The same, with only the debates in focus."""
        claims = self.in_focus()
        return self if claims.all() else replace(self, graph=self.graph.only(claims), focus=None, shared={})

    def weight_of(self, claims: Sequence[int], times: float = 1) -> float:
        """A finding's rank in the queue."""
        return float(self.load[list(claims)].sum()) * times

    def is_on(self, daemon: str, rule: str) -> bool:
        """For a rule that leaves some of what it sees to another, which is on by default."""
        return rule not in self.settings.schedule(daemon).off

    def is_asked_for(self, daemon: str, rule: str) -> bool:
        """Whether `on` names it. A rule then also raises those of its findings that are seldom welcome."""
        return rule in self.settings.schedule(daemon).on


@dataclass(frozen=True)
class Commit:
    """Commit-tier operations, written in one transaction without waiting for a person."""

    change: tuple[Operation, ...]


@dataclass(frozen=True)
class Unchecked:
    """What a rule could not check, so that it is never reported as fine."""

    count: int
    what: str
    """Stands before the count: "premises with no date"."""


@dataclass(frozen=True)
class Agenda:
    """What is to be put to language models. The rules run again once some of it is answered."""

    prompts: Sequence[tuple[LanguageModel, Prompt]] = ()
    later: int = 0
    """The calls that are foreseen after these."""
    unread: frozenset[str] = frozenset()
    """The claims that no answer covers. Findings about them stay as they are."""
    obsolete: Sequence[Question] = ()
    """The stored questions that no longer tell anything."""
    unchecked: Sequence[str] = ()
    """What all the rules have had to leave out, in words."""


@dataclass(frozen=True)
class Requirement:
    """Something without which a rule can find nothing, so that its silence is not taken for health."""

    missing: str
    """What `doctor` says of a graph that lacks it: "no claim cites a source"."""
    met: Callable[[ArgumentGraph], object]


@dataclass(frozen=True)
class Setting:
    """A number in `daemons.toml` that a rule declares. A float is a share in (0, 1], an int a count."""

    name: str
    """`table.key`, or a bare key of `[thresholds]`."""
    default: float
    meaning: str = ""
    minimum: int = 0
    """For a count."""

    @property
    def table(self) -> str:
        return self.name.rpartition(".")[0] or "thresholds"

    @property
    def key(self) -> str:
        return self.name.rpartition(".")[2]

    def value(self, settings: Settings) -> float:
        return type(self.default)(getattr(settings, self.table).get(self.key, self.default))


@dataclass(frozen=True)
class Threshold:
    """A setting that is the least value of a signal, so that `calibrate` can suggest a better one."""

    signal: str
    setting: str
    """Named as a `Setting` is."""
    default: float
    _: KW_ONLY
    nli: bool | None = None
    """Set where it applies only while `[nli]` is on, or off."""
    only_if: str = ""
    unless: str = ""
    """These name another signal, where it applies only to findings with, or without, that one."""
    caveat: str = ""

    @cached_property
    def declared(self) -> Setting:
        meaning = (
            f"the least `{self.signal}`",
            "" if self.nli is None else f"with `nli` {'on' if self.nli else 'off'}",
            self.only_if and f"for a finding with `{self.only_if}`",
            self.unless and f"for a finding without `{self.unless}`",
        )
        return Setting(self.setting, float(self.default), ", ".join(filter(None, meaning)))

    def least(self, settings: Settings) -> float:
        return self.declared.value(settings)

    def applies(self, settings: Settings, signals: Mapping[str, float]) -> bool:
        """Whether a finding with these signals is held to it."""
        excepted = signals.get(self.unless) or (self.only_if and not signals.get(self.only_if))
        return self.signal in signals and self.nli in (None, settings.nli.enabled) and not excepted


@dataclass(frozen=True)
class Asks:
    """What a rule puts to a language model about each finding that it sees."""

    instruction: str
    material: Callable[[Finding, ArgumentGraph], tuple[str, Schema]]
    """Gives the text to judge, and the schema of the answer."""

    def prompt(self, finding: Finding, graph: ArgumentGraph) -> Prompt:
        return Prompt(self.instruction, *self.material(finding, graph), rule=finding.rule, finding=finding.id)


@dataclass(frozen=True)
class Rule:
    """`find` raises `Blocked` if a model that it needs is not to be had."""

    name: str
    find: Callable[[Scene], Iterable[Observation | Commit | Unchecked | Agenda]]
    needs: tuple[str, ...] = ()
    """The signal mechanisms that it uses."""
    urgent: bool = False
    """Its findings neither wait for room in the backlog nor expire, and only a person can pause it."""
    commits: bool = False
    """It yields only commits, so `check` has no use for it."""
    keeps: tuple[str, ...] = ()
    """The types of edge that it adds and removes, and so finds in `Scene.stored_links`."""
    asks: Asks | None = None
    """While `[llm]` is on, a language model confirms or vetoes what it sees."""
    conclude: Callable[[Finding, Answer, ArgumentGraph], Iterable[Observation]] | None = None
    """Set where it sees only candidates. This makes any number of findings of one candidate's answer."""
    _: KW_ONLY
    reads: bool = False
    """It works from a language model's answers in `Scene.questions`, and yields an `Agenda` for more."""
    scope: Scope = "graph"
    """With `debate`, it promises that a finding depends only on the debate of its first claim, and on those
    that links between claims join to it. After an edit it is then given only such debates, with their
    authors and sources."""
    focuses: bool = False
    """It needs the whole graph, but may leave out findings that name no claim in `Scene.focus`."""
    title: str = ""
    """One sentence on what it finds. Its daemon's purpose stands in for none."""
    explanation: str = ""
    """When it fires and when it does not, in paragraphs. Code stands between backticks."""
    example: str = ""
    level: Level = "warning"
    """A note prompts rather than shows a fault, so it fails `check --fail-on` only when it is named."""
    on_by_default: bool = True
    requires: tuple[Requirement, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    settings: tuple[Setting | str, ...] = ()
    """Its other numbers, and the names of the product's settings that it reads, as `sources.failures`."""
    moves: tuple[str, ...] = ()
    """The names of the moves that its findings may offer."""
    recalls: tuple[Status, ...] = ()
    """It finds the proposals, and its own findings, with these statuses in `Scene.decided`."""
    recalls_from: tuple[str, ...] = ()
    """Other rules whose findings it recalls too, since they may find the same fault."""

    @property
    def needs_llm(self) -> bool:
        """It finds nothing without a language model."""
        return self.reads or self.conclude is not None

    @property
    def keeps_to_focus(self) -> bool:
        """Its silence on the claims outside `Scene.focus` tells nothing."""
        return self.scope == "debate" or self.focuses or self.reads

    def is_on(self, schedule: Schedule) -> bool:
        return (self.on_by_default or self.name in schedule.on) and self.name not in schedule.off

    def asks_about(self, finding: Finding) -> bool:
        """A second opinion compares two claims, so it would not hold for a larger group."""
        return bool(self.asks and (self.conclude or len(finding.seen.about) <= 2))

    @property
    def declared_settings(self) -> list[Setting]:
        own = (setting for setting in self.settings if isinstance(setting, Setting))
        return [*(threshold.declared for threshold in self.thresholds), *own]

    @property
    def paragraphs(self) -> list[str]:
        """The explanation, with each paragraph on one line."""
        return [" ".join(part.split()) for part in re.split(r"\n\s*\n", self.explanation) if part.strip()]


@dataclass(frozen=True)
class Daemon:
    name: str
    version: str
    purpose: str
    rules: tuple[Rule, ...] = field(default_factory=tuple)

    @property
    def has_urgent_rules(self) -> bool:
        return any(rule.urgent for rule in self.rules)


def gathered(package: str, *first: Rule) -> tuple[Rule, ...]:
    """These rules, in this order, and then every other that a file in the daemon's folder defines."""
    files = iter_modules(getattr(import_module(package), "__path__", ()), f"{package}.")
    defined = (value for file in files for value in vars(import_module(file.name)).values())
    found = (value for value in defined if isinstance(value, Rule))
    return tuple(dict.fromkeys((*first, *found)))
