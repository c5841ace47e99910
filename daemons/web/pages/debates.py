"""The list of debates, the map of one, the residue map, and search."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from daemons.api.debates import MOST_FOUND, RetiredRow, Row
from daemons.errors import BadInput, Forbidden, Refused
from daemons.web.pages.notices import Notice
from daemons.web.pages.visit import PageNumber, Visit, page_count
from daemons.web.wording import address

router = APIRouter()

PAGE = 50
_OPEN_ROWS = 20
"""A map opens as many whole levels as fit in so many rows."""


@dataclass
class Branch:
    row: Row
    number: int
    children: list["Branch"] = field(default_factory=list)
    beneath: Counter[str] = field(default_factory=Counter)


@router.get("/debates")
def debates(visit: Visit, page: PageNumber = 1) -> Response:
    listed = visit.client.debates.listed((page - 1) * PAGE, PAGE)
    return visit.page("debates.html", listed=listed, page=page, pages=page_count(listed["total"], PAGE))


@router.get("/debate")
def debate(visit: Visit, id_: Annotated[str, Query(alias="id")], root: str = "") -> Response:
    """Named by a claim's id, it opens at that claim."""
    shown = visit.client.debates.show(id_, root or None)
    branches = [Branch(row, number) for number, row in enumerate(shown["rows"])]
    once = {one.row["claim"]: one for one in branches if not one.row["repeated"]}
    retired = defaultdict[str | None, list[RetiredRow]](list)
    for row in shown["retired"]:
        retired[row["under"]].append(row)
    return visit.page(
        "debate.html",
        retired=retired,
        debate=shown,
        tops=_nested(branches),
        places=once,
        branches=branches,
        open_to=_levels_that_fit(shown["rows"]),
        reading=None if visit.client.reading.invitation() else visit.client.reading.state(shown["id"]),
        asked=once.get(id_) if id_ != shown["id"] else None,
    )


@router.get("/residues")
def residues(visit: Visit, residue: str = "", page: PageNumber = 1) -> Response:
    debates = visit.client.debates
    shown = debates.residues(residue, (page - 1) * PAGE, PAGE) if residue else debates.residues(limit=5)
    return visit.page("residues.html", residues=shown["residues"], chosen=residue, page=page, size=PAGE)


@router.get("/debate/reading")
def reading(visit: Visit, id_: Annotated[str, Query(alias="id")]) -> Response:
    """A page of its own, since it reloads itself and the map would lose its place."""
    return visit.page("reading.html", reading=visit.client.reading.state(id_))


@router.post("/debate/reading")
def start_reading(visit: Visit, id_: Annotated[str, Query(alias="id")], calls: int | None = None) -> Response:
    page = address("/debate/reading", id=id_)
    try:
        visit.client.reading.start(visit.person, id_, calls)
    except Forbidden:
        raise
    except Refused as error:
        return visit.go(page, Notice(f"Nothing was read: {error}.", done=False))
    return RedirectResponse(page, 303)


def _nested(branches: list[Branch]) -> list[Branch]:
    tops: list[Branch] = []
    above: list[Branch] = []
    for branch in branches:
        del above[branch.row["depth"] :]
        (above[-1].children if above else tops).append(branch)
        own = {
            "claims": 1,
            "findings": len(branch.row["findings"]),
            "unanswered": int(branch.row["unanswered"]),
        }
        for one in () if branch.row["repeated"] else above:
            one.beneath.update(own)
        above.append(branch)
    return tops


def _levels_that_fit(rows: list[Row]) -> int:
    sizes, depth = Counter(row["depth"] for row in rows), 0
    shown = sizes[0]
    while sizes[depth + 1] and (shown := shown + sizes[depth + 1]) <= _OPEN_ROWS:
        depth += 1
    return max(depth, int(sizes[0] == 1))


@router.get("/search")
def search(visit: Visit, words: Annotated[str, Query(alias="q")] = "", page: PageNumber = 1) -> Response:
    try:
        found = visit.client.debates.search(words, PAGE, (page - 1) * PAGE) if words.strip() else None
    except BadInput as error:
        return visit.page("search.html", 400, words=words, problem=str(error))
    pages = page_count(found["total"], PAGE) if found else 1
    if page > pages:
        return search(visit, words, pages)
    return visit.page("search.html", words=words, found=found, page=page, pages=pages, most=MOST_FOUND)
