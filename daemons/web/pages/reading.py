"""The pages that change nothing: the digest, the log, and a rule's explanation."""

import re
from typing import Annotated

from fastapi import APIRouter, Query, Response

from daemons.api.log import KINDS, sections
from daemons.web.pages.visit import Visit

router = APIRouter()
_ABOUT_A_FINDING = re.compile(r"Finding ([0-9a-f]{12})(?:, ([\w-]+))?(.*)")
_JUDGMENT = re.compile(r"\bj-[0-9a-f]{10}\b")


@router.get("/digest")
def digest(visit: Visit) -> Response:
    view = visit.client.log.digest()
    linked = [(heading, [_linked(line.text) for line in lines]) for heading, lines in sections(view)]
    return visit.page("digest.html", digest=view, sections=linked)


def _linked(line: str) -> tuple[str | None, ...]:
    """The finding that a line starts with, its rule, the rest of the line, and the judgment that it names."""
    finding, judgment = _ABOUT_A_FINDING.fullmatch(line), _JUDGMENT.search(line)
    return *(finding.groups() if finding else (None, None, line)), judgment[0] if judgment else None


@router.get("/log")
def log(
    visit: Visit,
    before: Annotated[int | None, Query(ge=0, le=2**53)] = None,
    subject: str = "",
    kind: str = "",
    by: str = "",
    search: str = "",
) -> Response:
    found = visit.client.log.events(before=before, subject=subject, kind=kind, by=by, search=search)
    asked = {"subject": subject, "kind": kind, "by": by, "search": search}
    return visit.page("log.html", before=before, asked=asked, kinds=KINDS, **found)


@router.get("/rules/{name}")
def rule(visit: Visit, name: str) -> Response:
    return visit.page("rule.html", rule=visit.client.rules.explain(name))
