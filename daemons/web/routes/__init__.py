"""The JSON API: what the pages show and do, for scripts."""

from fastapi import APIRouter

from daemons.web.routes import agents, claims, findings, judgments, status
from daemons.web.routes.common import Failure

router = APIRouter(prefix="/api", responses={"4XX": {"model": Failure}, "503": {"model": Failure}})
for _module in (findings, claims, agents, judgments, status):
    router.include_router(_module.router)
