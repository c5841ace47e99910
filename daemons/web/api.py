"""The JSON API: what the pages show and do, for scripts."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from daemons.judgments.record import STATES
from daemons.review import lookup, offers
from daemons.review.requests import Request
from daemons.review.views import View
from daemons.web import content, judging, schemas
from daemons.web.access import Reviewer, Space

router = APIRouter(
    prefix="/api", responses={"4XX": {"model": schemas.Failure}, "503": {"model": schemas.Failure}}
)
Limit = Annotated[int, Query(ge=1, le=200)]
Position = Annotated[int, Query(ge=0, le=2**53)]
Action = Literal["accept", "reject", "undo", "reopen", "snooze", "note"]


@router.get("/findings", response_model=schemas.Findings)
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


@router.get("/findings/{finding}", response_model=schemas.FullFinding)
def show_finding(_: Reviewer, space: Space, finding: str) -> View:
    return content.finding(space, finding)


@router.post("/findings/{finding}/preview", response_model=schemas.Trial)
def preview(_: Reviewer, space: Space, finding: str, body: schemas.Move | None = None) -> View:
    """What accepting would do. It changes nothing."""
    asked, today = body or schemas.Move(), space.clock().date()
    return space.database.read(
        lambda r: offers.trial(r, lookup.find(r, finding), asked.move, asked.pairs(), today)
    )


@router.post("/findings/{finding}/{action}", response_model=schemas.Outcome)
def decide(
    person: Reviewer,
    space: Space,
    finding: str,
    action: Action,
    response: Response,
    body: schemas.Decision | None = None,
) -> View:
    """Decide as the token's holder. 409 means that someone came first, or that the graph has moved on."""
    asked = body or schemas.Decision()
    outcome = space.decide(
        person, Request(action, finding, asked.reason, asked.move, asked.pairs(), asked.until)
    )
    response.status_code = 200 if outcome.done else 409
    return vars(outcome) | ({} if outcome.done else {"error": outcome.message})


@router.get("/claims/{claim:path}", response_model=schemas.Claim)
def show_claim(_: Reviewer, space: Space, claim: str) -> View:
    return content.claim(space, claim)


@router.get("/judgments", response_model=schemas.Judgments)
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


@router.get("/judgments/{judgment}", response_model=schemas.FullJudgment)
def show_judgment(person: Reviewer, space: Space, judgment: str) -> View:
    """Reading an internal record is logged."""
    return judging.read(space, person, judgment)


@router.post("/judgments/{judgment}/settle", response_model=schemas.Judgment)
def settle(person: Reviewer, space: Space, judgment: str, body: schemas.Settling) -> View:
    """Settle someone else's judgment, or hear a dispute about it."""
    return judging.settle(space, person, judgment, body.outcome, body.reason, body.source)


@router.post("/judgments/{judgment}/dispute", response_model=schemas.Judgment)
def dispute(person: Reviewer, space: Space, judgment: str, body: schemas.Disputing) -> View:
    return judging.dispute(space, person, judgment, body.reason)


@router.post("/judgments/{judgment}/append", response_model=schemas.Judgment)
def append(person: Reviewer, space: Space, judgment: str, body: schemas.Appending) -> View:
    return judging.append(space, person, judgment, body.text)


@router.get("/calibration", response_model=schemas.Calibration)
def read_calibration(person: Reviewer, space: Space) -> View:
    """The token holder's own, and that of the forecasts about each daemon."""
    return judging.calibration(space, person)


@router.get("/daemons", response_model=schemas.Daemons)
def list_daemons(_: Reviewer, space: Space) -> View:
    return content.daemons(space)


@router.post("/daemons/{daemon}/pause", response_model=schemas.Daemon)
def pause(person: Reviewer, space: Space, daemon: str, body: schemas.Pausing | None = None) -> View:
    return content.pause(space, person, daemon, body.reason if body else "")


@router.post("/daemons/{daemon}/resume", response_model=schemas.Daemon)
def resume(person: Reviewer, space: Space, daemon: str, body: schemas.Resuming | None = None) -> View:
    asked = body or schemas.Resuming()
    return content.resume(space, person, daemon, asked.reason, asked.without, asked.again)


@router.get("/log", response_model=schemas.Events)
def read_log(
    _: Reviewer, space: Space, before: Position | None = None, limit: Limit = 50, subject: str | None = None
) -> View:
    """Newest first."""
    return content.log(space, before=before, limit=limit, subject=subject)


@router.get("/digest")
def read_digest(_: Reviewer, space: Space) -> dict[str, Any]:
    """The last day, as `daemons digest --json` gives it."""
    return content.digest(space)
