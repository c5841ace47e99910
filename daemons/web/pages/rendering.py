"""Fills the templates."""

from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader

from daemons.api.log import local
from daemons.web.pages import wording

NAVIGATION = (
    ("/", "Queue"),
    ("/judgments", "Judgments"),
    ("/daemons", "Daemons"),
    ("/digest", "Digest"),
    ("/log", "Log"),
)

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent.parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {"navigation": NAVIGATION, "address": wording.address}
_TEMPLATES.filters |= {
    "acted_on": wording.acted_on,
    "counted": wording.counted,
    "heading": wording.heading,
    "local": local,
    "relative": wording.relative,
    "sentence": wording.sentence,
}


def rendered(template: str, status: int = 200, /, **values: Any) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status)


def error_page(request: Request, status: int, message: str) -> Response:
    if status == 401:
        return rendered("sign_in.html", status, message=message, tried=request.url.path == "/sign-in")
    return rendered(
        "error.html", status, status=status, message=message, person=getattr(request.state, "person", None)
    )
