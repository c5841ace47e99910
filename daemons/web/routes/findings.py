"""Routes for findings and claims."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from daemons.review import lookup, offers
from daemons.review.requests import LONGEST_REASON, Request
from daemons.review.views import View
from daemons.web import content
from daemons.web.access import Reviewer, Space
from daemons.web.routes.common import Answer, Body, Limit, Position
from daemons.web.routes.judgments import Judgment

router = APIRouter()
Action = Literal["accept", "reject", "undo", "reopen", "snooze", "note"]


class Move(Body):
    move: str | None = Field(None, description="One of the finding's moves.")
    arguments: dict[str, str | list[str]] = Field({}, description="The move's arguments, by key.")

    def pairs(self) -> list[tuple[str, str]]:
        listed = {key: [given] if isinstance(given, str) else given for key, given in self.arguments.items()}
        return [(key, value) for key, values in listed.items() for value in values]


class Decision(Move):
    reason: str = Field("", max_length=LONGEST_REASON, description="For a note, its text.")
    until: str = Field("", max_length=64, description="For a snooze: a date, or a span such as 3d.")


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


class Claim(Answer):
    id: str
    text: str
    strength: dict[str, Any]
    findings: list[Finding]
    judgments: list[Judgment]
    similar: list[dict[str, Any]]


@router.get("/findings", response_model=Findings)
def list_findings(
    _: Reviewer,
    space: Space,
    status: Annotated[str, Query(description=", ".join(content.STATUSES))] = "open",
    daemon: str | None = None,
    rule: str | None = None,
    search: Annotated[str, Query(max_length=500)] = "",
    offset: Position = 0,
    limit: Limit = 50,
) -> View:
    """The queue, heaviest first."""
    return content.queue(
        space, status=status, daemon=daemon, rule=rule, search=search, offset=offset, limit=limit
    )


@router.get("/findings/{finding}", response_model=FullFinding)
def show_finding(_: Reviewer, space: Space, finding: str) -> View:
    return content.finding(space, finding)


@router.post("/findings/{finding}/preview", response_model=Trial)
def preview(_: Reviewer, space: Space, finding: str, body: Move | None = None) -> View:
    """What accepting would do. It changes nothing."""
    asked, today = body or Move(), space.clock().date()
    return space.database.read(
        lambda r: offers.trial(r, lookup.find(r, finding), asked.move, asked.pairs(), today)
    )


@router.post("/findings/{finding}/{action}", response_model=Outcome)
def decide(
    person: Reviewer,
    space: Space,
    finding: str,
    action: Action,
    response: Response,
    body: Decision | None = None,
) -> View:
    """Decide as the token's holder. 409 means that someone came first, or that the graph has moved on."""
    asked = body or Decision()
    outcome = space.decide(
        person, Request(action, finding, asked.reason, asked.move, asked.pairs(), asked.until)
    )
    response.status_code = 200 if outcome.done else 409
    return vars(outcome) | ({} if outcome.done else {"error": outcome.message})


@router.get("/claims/{claim:path}", response_model=Claim)
def show_claim(_: Reviewer, space: Space, claim: str) -> View:
    return content.claim(space, claim)
