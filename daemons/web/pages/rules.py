"""The page that explains a rule."""

from fastapi import APIRouter, Response

from daemons.web.pages.visit import Visit

router = APIRouter()


@router.get("/rules/{name}")
def rule(visit: Visit, name: str) -> Response:
    return visit.page("rule.html", rule=visit.client.rules.explain(name))
