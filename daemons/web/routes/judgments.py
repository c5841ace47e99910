"""Routes for judgment records."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field, field_validator

from daemons.judgments.record import MAX_TEXT, STATES
from daemons.review.views import View
from daemons.web import judging
from daemons.web.access import Reviewer, Space
from daemons.web.routes.common import Answer, Body, Limit, Position

router = APIRouter()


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


@router.get("/judgments", response_model=Judgments)
def list_judgments(
    _: Reviewer,
    space: Space,
    state: Annotated[str | None, Query(description=", ".join(STATES))] = None,
    claim: str | None = None,
    offset: Position = 0,
    limit: Limit = 50,
) -> View:
    """Newest first, without the words of internal records."""
    return judging.listed(space, state=state, claim=claim, offset=offset, limit=limit)


@router.get("/judgments/{judgment}", response_model=FullJudgment)
def show_judgment(person: Reviewer, space: Space, judgment: str) -> View:
    """Reading an internal record is logged."""
    return judging.read(space, person, judgment)


@router.post("/judgments/{judgment}/settle", response_model=Judgment)
def settle(person: Reviewer, space: Space, judgment: str, body: Settling) -> View:
    """Settle someone else's judgment, or hear a dispute about it."""
    return judging.settle(space, person, judgment, body.outcome, body.reason, body.source)


@router.post("/judgments/{judgment}/dispute", response_model=Judgment)
def dispute(person: Reviewer, space: Space, judgment: str, body: Disputing) -> View:
    return judging.dispute(space, person, judgment, body.reason)


@router.post("/judgments/{judgment}/append", response_model=Judgment)
def append(person: Reviewer, space: Space, judgment: str, body: Appending) -> View:
    return judging.append(space, person, judgment, body.text)


@router.get("/calibration", response_model=Calibration)
def read_calibration(person: Reviewer, space: Space) -> View:
    """The token holder's own, and that of the forecasts about each daemon."""
    return judging.calibration(space, person)
