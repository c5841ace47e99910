"""A claim's page, and the edits and flags that its forms send."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from daemons.api.claims import Claim, Edit
from daemons.api.findings import Request
from daemons.errors import BadInput, DaemonsError, Refused
from daemons.web.drawing import argument_picture
from daemons.web.pages import moves
from daemons.web.pages.messages import saved
from daemons.web.pages.notices import Notice
from daemons.web.pages.visit import Visit
from daemons.web.wording import address

router = APIRouter()

ClaimId = Annotated[str, Query(alias="id")]


@router.get("/claim")
def claim(visit: Visit, id_: ClaimId) -> Response:
    return _page(visit, id_)


@router.post("/claim")
def act(visit: Visit, id_: ClaimId) -> Response:
    here = address("/claim", id=id_)
    if visit.typed.get("action") == "follow":
        return moves.follow(visit, _target(visit, visit.client.claims.show(id_)))
    if draft := moves.draft(visit):
        return visit.show_again(here, draft)
    try:
        return visit.go(here, _do(visit, id_))
    except (BadInput, Refused) as error:
        return _page(visit, id_, error)


def _do(visit: Visit, id_: str) -> Notice:
    client, person, typed = visit.client, visit.person, visit.typed
    reason, version = typed.get("reason", "").strip(), typed.get("version")
    match typed.get("action"):
        case "flag":
            flagged = client.claims.flag(person, id_, reason, version=version)
            return Notice("Your flag is in the queue.", finding=flagged.id)
        case "undo":
            undone = client.findings.decide(person, Request("undo", typed.get("edit", ""), version=version))
            return Notice(visit.in_words(undone.message, id_))
        case "accept":
            edit = Edit(id_, typed.get("move", ""), moves.checked_arguments(typed), reason, version)
            made = client.claims.edit(person, edit)
            said = " ".join([saved(made.change_in_words[len(made.notes) :]), *made.notes])
            return Notice(said, edit=made.id, version=made.version)
    raise BadInput("the action is accept, flag or undo")


def _target(visit: Visit, shown: Claim) -> moves.Target:
    return moves.Target(
        {shown["id"]: shown["text"]},
        shown["offers"],
        lambda move, arguments: visit.client.claims.preview(Edit(shown["id"], move, arguments)),
    )


def _page(visit: Visit, id_: str, error: DaemonsError | None = None) -> Response:
    claims = visit.client.claims
    shown = claims.show(id_)
    picture = argument_picture(claims.surroundings(id_))
    return moves.page(visit, "claim.html", _target(visit, shown), error, claim=shown, picture=picture)
