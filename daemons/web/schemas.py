"""What the JSON API takes and gives. An answer may have more fields than are named here."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from daemons.judgments.record import MAX_TEXT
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


class Appending(Body):
    text: str = Field(max_length=MAX_TEXT)


class Disputing(Body):
    reason: str = Field(max_length=MAX_TEXT)


class Settling(Disputing):
    outcome: Literal["true", "false", "inconclusive", "invalidated"]
    source: str | None = Field(
        None,
        max_length=MAX_TEXT,
        description="What you go by. One that was not bound invalidates the judgment.",
    )

    @field_validator("outcome", mode="before")
    @classmethod
    def _spelt(cls, given: object) -> object:
        """JSON's own true and false mean the same."""
        return str(given).lower() if isinstance(given, bool) else given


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
    judgments: list[str] = Field(description="The ids of the judgment records that it is about.")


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


class Judgment(Answer):
    id: str
    state: str
    subject: str | None
    public: bool
    proposition: str | None = Field(description="Of an internal record, given only when it is read in full.")
    claim: str | None
    opens: str | None
    closes: str | None
    outcome: str | None
    cause: str | None = Field(description="Why the product invalidated it.")
    disputed_by: str | None


class Step(Answer):
    seq: int
    at: str
    kind: str
    actor: str | None
    act: str
    text: str | None
    available_at: str | None


class FullJudgment(Judgment):
    rationale: str | None
    confidence: float | None
    falsified_if: str | None
    source: str | None
    fallback: str | None
    missing: list[str]
    obstacles: list[str]
    faults: list[str] = Field(description="What was changed behind the product's back.")
    why_not_reviewer: str | None = Field(description="Why the token's holder may not settle it.")
    timeline: list[Step]


class Judgments(Answer):
    judgments: list[Judgment]
    total: int
    next_offset: int | None


class Band(Answer):
    count: int
    confidence: float
    came_true: float


class Scores(Answer):
    name: str
    settled: int
    brier: float | None
    reliability: float | None
    bins: list[Band]


class Calibration(Answer):
    subject: Scores
    daemons: list[Scores]


class Claim(Answer):
    id: str
    text: str
    strength: dict[str, Any]
    findings: list[Finding]
    judgments: list[Judgment]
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
