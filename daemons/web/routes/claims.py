"""Routes for debates, search and claims."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from daemons.api.claims import Claim, Edit, EditTrial
from daemons.api.debates import DebateMap, DebatePage, Found, FoundClaim
from daemons.api.findings import LONGEST_REASON, Outcome
from daemons.web.access import Anyone, Api, Reviewer
from daemons.web.routes.common import Body, Limit, Position
from daemons.web.routes.findings import Move

router = APIRouter()


class Editing(Move):
    reason: str = Field("", max_length=LONGEST_REASON)
    version: str | None = Field(None, description="From the claim or a preview. If it is old, you get 409.")

    def of(self, claim: str) -> Edit:
        return Edit(claim, self.move or "", self.pairs(), self.reason, self.version)


class Flagging(Body):
    reason: str = Field(max_length=LONGEST_REASON)


@router.get("/debates")
def list_debates(_: Anyone, client: Api, offset: Position = 0, limit: Limit = 50) -> DebatePage:
    """Largest first."""
    return client.debates.listed(offset, limit)


@router.get("/debates/{debate:path}")
def show_debate(_: Anyone, client: Api, debate: str, root: str | None = None) -> DebateMap:
    """As an outline, by the debate's id, the id of any of its claims, or words of its title."""
    return client.debates.show(debate, root or None)


@router.get("/search")
def search(_: Anyone, client: Api, words: Annotated[str, Query(alias="q")], limit: Limit = 20) -> Found:
    return client.debates.search(words, limit)


@router.get("/already-said")
def already_said(_: Anyone, client: Api, text: str) -> dict[str, list[FoundClaim]]:
    """The claims that may say what a new premise would."""
    return {"claims": client.debates.saying(text)}


@router.get("/claims/{claim:path}")
def show_claim(_: Anyone, client: Api, claim: str) -> Claim:
    return client.claims.show(claim)


@router.post("/claims/{claim:path}/preview")
def preview_edit(_: Anyone, client: Api, claim: str, body: Editing) -> EditTrial:
    """What an edit would do. It changes nothing."""
    return client.claims.preview(body.of(claim))


@router.post("/claims/{claim:path}/edit")
def edit(person: Reviewer, client: Api, claim: str, body: Editing) -> Outcome:
    """To undo it, post to /api/findings/ID/undo with the outcome's id."""
    return client.claims.edit(person, body.of(claim))


@router.post("/claims/{claim:path}/flag")
def flag(person: Anyone, client: Api, claim: str, body: Flagging) -> Outcome:
    return client.claims.flag(person, claim, body.reason)
