"""The HTML pages. They work without JavaScript, which adds keys and lets a form follow the typing."""

from fastapi import APIRouter

from daemons.web.pages import claims, debates, findings, judgments, pausing, queue, reading
from daemons.web.pages.rendering import error_page

__all__ = ["error_page", "router"]

router = APIRouter(include_in_schema=False)
for _module in (queue, findings, judgments, pausing, claims, debates, reading):
    router.include_router(_module.router)
