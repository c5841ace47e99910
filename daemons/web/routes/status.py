"""Routes for the daemons, the log and the digest."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Field

from daemons.review.requests import LONGEST_REASON
from daemons.review.views import View
from daemons.web import status_content
from daemons.web.access import Reviewer, Space
from daemons.web.routes.common import Answer, Body, Limit, Position

router = APIRouter()


class Pausing(Body):
    reason: str = Field("", max_length=LONGEST_REASON)


class Resuming(Pausing):
    without: list[str] = Field([], description="Rules to leave off.")
    again: list[str] = Field([], description="Rules to switch on again.")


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


@router.get("/daemons", response_model=Daemons)
def list_daemons(_: Reviewer, space: Space) -> View:
    return status_content.daemons(space)


@router.post("/daemons/{daemon}/pause", response_model=Daemon)
def pause(person: Reviewer, space: Space, daemon: str, body: Pausing | None = None) -> View:
    return status_content.pause(space, person, daemon, body.reason if body else "")


@router.post("/daemons/{daemon}/resume", response_model=Daemon)
def resume(person: Reviewer, space: Space, daemon: str, body: Resuming | None = None) -> View:
    asked = body or Resuming()
    return status_content.resume(space, person, daemon, asked.reason, asked.without, asked.again)


@router.get("/log", response_model=Events)
def read_log(
    _: Reviewer, space: Space, before: Position | None = None, limit: Limit = 50, subject: str | None = None
) -> View:
    """Newest first."""
    return status_content.log(space, before=before, limit=limit, subject=subject)


@router.get("/digest")
def read_digest(_: Reviewer, space: Space) -> dict[str, Any]:
    """The last day, as `daemons digest --json` gives it."""
    return status_content.digest(space)
