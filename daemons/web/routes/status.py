"""Routes for the daemons, the log and the digest."""

from fastapi import APIRouter
from pydantic import Field

from daemons.api.claims import CheckedSource
from daemons.api.daemons import LONGEST_REASON, AskedAgain, Paused, Resumed, ServiceStatus
from daemons.api.log import Digest, Events
from daemons.web.access import Api, Reviewer
from daemons.web.routes.common import Body, Limit, Position

router = APIRouter()


class Pausing(Body):
    reason: str = Field("", max_length=LONGEST_REASON)


class Resuming(Pausing):
    without: list[str] = Field([], description="Rules to leave off.")
    again: list[str] = Field([], description="Rules to switch on again.")
    version: str | None = Field(
        None, description="From its status. If it was paused anew since, you get 409."
    )


class AskingAgain(Body):
    findings: list[str] = Field([], description="All, if none is named.")


@router.get("/daemons")
def list_daemons(_: Reviewer, client: Api) -> ServiceStatus:
    return client.daemons.status()


@router.post("/daemons/{daemon}/pause")
def pause(person: Reviewer, client: Api, daemon: str, body: Pausing | None = None) -> Paused:
    return client.daemons.pause(person, daemon, body.reason if body else "")


@router.post("/daemons/{daemon}/resume")
def resume(person: Reviewer, client: Api, daemon: str, body: Resuming | None = None) -> Resumed:
    asked = body or Resuming()
    return client.daemons.resume(
        person, daemon, asked.reason, asked.without, asked.again, version=asked.version
    )


@router.post("/daemons/{daemon}/run", status_code=202)
def run(person: Reviewer, client: Api, daemon: str) -> dict[str, str]:
    """Have the scheduler run it within a few seconds."""
    return {"name": client.daemons.ask_to_run(person, daemon)}


@router.post("/ask-again")
def ask_again(person: Reviewer, client: Api, body: AskingAgain | None = None) -> AskedAgain:
    """Have the next run put to Claude again what got no usable answer."""
    return client.daemons.ask_again(person, body.findings if body else ())


@router.get("/sources")
def list_sources(_: Reviewer, client: Api) -> dict[str, list[CheckedSource]]:
    """What the machine has read about each source."""
    return {"sources": client.claims.sources()}


@router.get("/log")
def read_log(
    _: Reviewer,
    client: Api,
    before: Position | None = None,
    limit: Limit = 50,
    subject: str | None = None,
    kind: str | None = None,
    by: str | None = None,
    search: str = "",
) -> Events:
    """Newest first."""
    return client.log.events(limit, before, subject or None, kind or None, by=by or None, search=search)


@router.get("/digest")
def read_digest(_: Reviewer, client: Api) -> Digest:
    """The last day, as `daemons digest --json` gives it."""
    return client.log.digest()
