"""Fills the templates."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader
from jinja2.filters import do_truncate

from daemons.api.log import local
from daemons.model.codec import digest
from daemons.model.finding import is_measured
from daemons.web import wording
from daemons.web.forms import Fields, fields_of, written
from daemons.web.pages.notices import NOTICES

NAVIGATION = (
    ("/", "Queue"),
    ("/debates", "Debates"),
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
    finalize=wording.harmless,
)
_TEMPLATES.globals |= {"navigation": NAVIGATION, "address": wording.address}
_TEMPLATES.tests["measured"] = is_measured
_TEMPLATES.filters |= {
    "counted": wording.counted,
    "cut": lambda text, length: do_truncate(_TEMPLATES, text, length, killwords=True, end="…"),
    "digest": lambda text: digest(text)[:8],
    "fields_of": fields_of,
    "heading": wording.heading,
    "local": local,
    "relative": wording.relative,
    "sentence": wording.sentence,
    "written": written,
}


def rendered(template: str, status: int = 200, /, **values: Any) -> Response:
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status)


def error_page(request: Request, status: int, message: str, *, in_doubt: bool = False) -> Response:
    """After a form, it says whether that was saved. `in_doubt` means that the database did not say."""
    person, typed = getattr(request.state, "person", None), getattr(request.state, "typed", Fields())
    signing_in = request.url.path == "/sign-in"
    sent = request.method == "POST" and not signing_in
    form = {"sent": sent, "in_doubt": in_doubt or status == 500, "typed": typed}
    if status == 401:
        then = typed.get("then", "/") if signing_in else _page_asked_for(request)
        return rendered("sign_in.html", status, message=message, tried=signing_in, then=then, **form)
    saved = person and NOTICES.read(person, request.query_params.get("said", ""))
    return rendered("error.html", status, status=status, message=message, person=person, saved=saved, **form)


def _page_asked_for(request: Request) -> str:
    """A daemon's forms are sent to addresses that are no page."""
    path = "/daemons" if request.url.path.startswith("/daemons/") else quote(request.url.path)
    return f"{path}?{request.url.query}" if request.url.query else path
