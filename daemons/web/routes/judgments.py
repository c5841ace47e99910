"""Routes for judgment records."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field, field_validator

from daemons.api.judgments import FILTERS, MAX_TEXT, Calibration, FullJudgment, JudgmentPage, JudgmentView
from daemons.web.access import Api, Reviewer
from daemons.web.routes.common import Body, Limit, Position

router = APIRouter()


class Appending(Body):
    text: str = Field(max_length=MAX_TEXT)


class Disputing(Body):
    reason: str = Field(max_length=MAX_TEXT)
    revision: int | None = Field(None, description="As you read it. If anyone has acted since, you get 409.")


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


@router.get("/judgments")
def list_judgments(
    _: Reviewer,
    client: Api,
    state: Annotated[str | None, Query(description=", ".join(FILTERS))] = None,
    claim: str | None = None,
    offset: Position = 0,
    limit: Limit = 50,
) -> JudgmentPage:
    """Newest first, without the words of internal records."""
    return client.judgments.page(state, claim, offset, limit)


@router.get("/judgments/{judgment}")
def show_judgment(person: Reviewer, client: Api, judgment: str) -> FullJudgment:
    """Reading an internal record is logged."""
    return client.judgments.read(person, judgment)


@router.post("/judgments/{judgment}/settle")
def settle(person: Reviewer, client: Api, judgment: str, body: Settling) -> JudgmentView:
    """Settle someone else's judgment, or hear a dispute about it."""
    return client.judgments.settle(person, judgment, body.outcome, body.reason, body.source, body.revision)


@router.post("/judgments/{judgment}/dispute")
def dispute(person: Reviewer, client: Api, judgment: str, body: Disputing) -> JudgmentView:
    return client.judgments.dispute(person, judgment, body.reason, body.revision)


@router.post("/judgments/{judgment}/append")
def append(person: Reviewer, client: Api, judgment: str, body: Appending) -> JudgmentView:
    return client.judgments.append(person, judgment, body.text)


@router.get("/calibration")
def read_calibration(person: Reviewer, client: Api) -> Calibration:
    """The token holder's own, and that of the forecasts about each daemon."""
    return client.judgments.calibration(person)
