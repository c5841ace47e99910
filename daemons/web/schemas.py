"""What the JSON API takes and gives. An answer may have more fields than are named here."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from daemons.review.requests import LONGEST_REASON


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Move(Body):
    move: str | None = Field(None, description="One of the finding's moves.")
    arguments: dict[str, str | list[str]] = Field({}, description="The move's arguments, by key.")

    def pairs(self) -> list[tuple[str, str]]:
        listed = {key: [given] if isinstance(given, str) else given for key, given in self.arguments.items()}
        return [(key, value) for key, values in listed.items() for value in values]


class Decision(Move):
    reason: str = Field("", max_length=LONGEST_REASON, description="For a note, its text.")
    until: str = Field("", max_length=64, description="For a snooze: a date, or a span such as 3d.")


class Pausing(Body):
    reason: str = Field("", max_length=LONGEST_REASON)


class Resuming(Pausing):
    without: list[str] = Field([], description="Rules to leave off.")
    again: list[str] = Field([], description="Rules to switch on again.")


class Answer(BaseModel):
    model_config = ConfigDict(extra="allow")


class Failure(Answer):
    error: str


class Signal(Answer):
    mechanism: str
    name: str
    value: float
    detail: str


class Finding(Answer):
    id: str
    daemon: str
    rule: str
    tier: Literal["flag", "propose"]
    status: str
    about: list[str]
    texts: list[str]
    summary: str
    evidence: list[str]
    signals: list[Signal]
    moves: list[str]
    change: list[str]


class Strength(Answer):
    claim: str
    before: float | None
    after: float | None
    exact: bool


class FullFinding(Finding):
    strength: list[Strength]
    offers: list[dict[str, Any]] = Field(description="Each move, with its arguments and what it would do.")
    history: list[dict[str, Any]]


class Findings(Answer):
    findings: list[Finding]
    total: int
    next_offset: int | None


class Trial(Answer):
    change: list[str]
    strength: list[Strength]


class Outcome(Answer):
    id: str
    status: str
    message: str
    done: bool = Field(description="False if the graph had moved on, and the finding was closed instead.")
    paused: str | None


class Claim(Answer):
    id: str
    text: str
    strength: dict[str, Any]
    findings: list[Finding]
    similar: list[dict[str, Any]]


class Daemon(Answer):
    name: str
    state: Literal["active", "paused"]


class Daemons(Answer):
    daemons: list[Daemon]


class Event(Answer):
    seq: int
    at: str
    kind: str
    subject: str
    text: str


class Events(Answer):
    events: list[Event]
    next_before: int | None
