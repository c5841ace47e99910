"""What a map says, before it is given a meaning in the graph."""

from dataclasses import dataclass, field
from typing import Any

DEEPEST = 50
SIGNS = {"SUPPORTS": "+", "ATTACKS": "-", "UNDERCUTS": "_", "CONTRADICTS": "><"}


class Fault(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


Slips = list[tuple[int, str]]
"""What Argdown's own parser takes but the writer hardly meant: the line, and how it was read."""


@dataclass(eq=False)
class Element:
    """One appearance of a statement or an argument. A reference has a title and no text."""

    line: int
    is_argument: bool = False
    title: str | None = None
    text: str = ""
    tags: list[str] = field(default_factory=list)
    urls: list[str] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    spelling: str = ""
    """The text as its id is made from it."""
    twin: str = ""
    """Tells apart untitled statements with one text."""

    @property
    def name(self) -> str:
        """How the map refers to it, if it has a title."""
        return f"<{self.title}>" if self.is_argument else f"[{self.title}]"


@dataclass(eq=False)
class Inference:
    line: int
    rules: str
    data: dict[str, Any]


@dataclass
class NumberedStatement:
    """A numbered statement. It is a conclusion if an inference stands above it."""

    number: str
    statement: Element
    inference: Inference | None


@dataclass
class Structure:
    """A premise-conclusion structure, and the argument written just above it."""

    argument: Element | None
    steps: list[NumberedStatement]


@dataclass
class Relation:
    line: int
    type: str
    source: Element
    target: Element | Inference


@dataclass
class SyntaxTree:
    strict: bool | None = None
    """None if the front matter names no mode."""
    slips: Slips = field(default_factory=list)
    elements: list[Element] = field(default_factory=list)
    structures: list[Structure] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
