"""A claim's page."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from daemons.web import content
from daemons.web.drawing import claim_picture
from daemons.web.pages.visit import Visit

router = APIRouter()


@router.get("/claim")
def claim(visit: Visit, id_: Annotated[str, Query(alias="id")]) -> Response:
    view = content.claim(visit.space, id_)
    picture = visit.space.database.read(lambda reader: claim_picture(reader, id_))
    return visit.page("claim.html", claim=view, picture=picture)
