"""What a daemon is. It describes; the framework stamps, validates and writes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from daemons.model.change import Operation
from daemons.model.finding import Finding, Observation
from daemons.model.fragment import Edge, Props
from daemons.model.graph import ArgumentGraph
from daemons.model.load import load
from daemons.settings import Settings
from daemons.signals.bundle import Signals
from daemons.signals.llm.answers import Answer


@dataclass
class Scene:
    """All that a rule can see. One scene serves every rule of a pass."""

    graph: ArgumentGraph
    today: date
    settings: Settings
    signals: Signals
    stored_embeddings: frozenset[str] = frozenset()
    """The ids of the `Embedding` nodes in the graph."""
    stored_links: Mapping[Edge, Props] = field(default_factory=dict)
    """The edges of the types that the rules keep, with the properties that removing one must name."""

    @cached_property
    def load(self) -> NDArray[np.float64]:
        """How much of the debate turns on each claim."""
        return load(self.graph)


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
class Rule:
    """`find` raises `Blocked` if a model that it needs is not to be had."""

    name: str
    find: Callable[[Scene], Iterable[Observation | Commit | Unchecked]]
    needs: tuple[str, ...] = ()
    """The signal mechanisms that it uses."""
    urgent: bool = False
    """Its findings neither wait for room in the backlog nor expire."""
    commits: bool = False
    """It yields only commits, so `check` has no use for it."""
    keeps: tuple[str, ...] = ()
    """The types of edge that it adds and removes, and so finds in `Scene.stored_links`."""
    asks: bool = False
    """While `[llm]` is on, Claude confirms or vetoes what it sees."""
    conclude: Callable[[Finding, Answer, ArgumentGraph], Observation | None] | None = None
    """Set where it sees only candidates, which this makes into findings once Claude has said yes."""


@dataclass(frozen=True)
class Daemon:
    name: str
    version: str
    purpose: str
    rules: tuple[Rule, ...] = field(default_factory=tuple)
