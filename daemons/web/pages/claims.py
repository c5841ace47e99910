"""A claim's page."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from daemons.web.drawing import argument_picture
from daemons.web.pages.visit import Visit

router = APIRouter()


@router.get("/claim")
def claim(visit: Visit, id_: Annotated[str, Query(alias="id")]) -> Response:
    claims = visit.client.claims
    return visit.page(
        "claim.html", claim=claims.show(id_), picture=argument_picture(claims.surroundings(id_))
    )
