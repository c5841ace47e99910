"""Routes for the daemons, the log and the digest."""

from fastapi import APIRouter
from pydantic import Field

from daemons.api.daemons import LONGEST_REASON, Paused, Resumed, ServiceStatus
from daemons.api.log import Digest, Events
from daemons.web.access import Api, Reviewer
from daemons.web.routes.common import Body, Limit, Position

router = APIRouter()


class Pausing(Body):
    reason: str = Field("", max_length=LONGEST_REASON)


class Resuming(Pausing):
    without: list[str] = Field([], description="Rules to leave off.")
    again: list[str] = Field([], description="Rules to switch on again.")


@router.get("/daemons")
def list_daemons(_: Reviewer, client: Api) -> ServiceStatus:
    return client.daemons.status()


@router.post("/daemons/{daemon}/pause")
def pause(person: Reviewer, client: Api, daemon: str, body: Pausing | None = None) -> Paused:
    return client.daemons.pause(person, daemon, body.reason if body else "")


@router.post("/daemons/{daemon}/resume")
def resume(person: Reviewer, client: Api, daemon: str, body: Resuming | None = None) -> Resumed:
    asked = body or Resuming()
    return client.daemons.resume(person, daemon, asked.reason, asked.without, asked.again)


@router.get("/log")
def read_log(
    _: Reviewer, client: Api, before: Position | None = None, limit: Limit = 50, subject: str | None = None
) -> Events:
    """Newest first."""
    return client.log.events(limit, before, subject or None)


@router.get("/digest")
def read_digest(_: Reviewer, client: Api) -> Digest:
    """The last day, as `daemons digest --json` gives it."""
    return client.log.digest()
