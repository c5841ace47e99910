"""What a reader answers with. People's tools can store anything, so a value that is unchecked is `Any`."""

from typing import Any, Literal, NamedTuple

from daemons.model.fragment import Props

Way = Literal["in", "out"]
"""Towards a node, or away from it."""


class Author(NamedTuple):
    id: Any
    name: Any
    neutral: Any


class ClaimLink(NamedTuple):
    type: str
    outgoing: bool
    props: Props
    other: Props


class Sample(NamedTuple):
    id: str
    total: int
    others: list[str]


class AuditedNode(NamedTuple):
    key: int | str
    labels: list[str]
    props: Props
    premised: bool
    aims: list[str]


class AuditedEdge(NamedTuple):
    start_labels: list[str]
    start: Any
    end_labels: list[str]
    end: Any
    props: Props
