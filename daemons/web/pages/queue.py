"""The queue, and the filter that follows a person from one finding to the next."""

from dataclasses import asdict, dataclass
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, Query, Response

from daemons.api.findings import STATUSES, Findings
from daemons.errors import BadInput
from daemons.web.pages.visit import Visit
from daemons.web.pages.wording import address

router = APIRouter()
PAGE = 25


class Place(NamedTuple):
    number: int | None
    total: int
    next: str | None


@dataclass(frozen=True)
class Filter:
    status: str = ""
    daemon: str = ""
    rule: str = ""
    search: str = ""

    def at(self, path: str, **more: object) -> str:
        return address(path, **asdict(self), **more)

    def ids(self, findings: Findings) -> list[str] | None:
        """`None` for a filter that nothing could pass, such as one daemon with another's rule."""
        try:
            return findings.ids(self.status or "open", self.daemon, self.rule or None, self.search)
        except BadInput:
            return None

    def place(self, findings: Findings, id_: str) -> Place:
        """After the last finding comes the first, so that skipped ones come round again."""
        ids = self.ids(findings) or []
        number = ids.index(id_) + 1 if id_ in ids else None
        others = ids[number:] + ids[: number - 1] if number else ids
        return Place(number, len(ids), others[0] if others else None)


Filters = Annotated[Filter, Depends()]


@router.get("/")
def queue(visit: Visit, filters: Filters, page: Annotated[int, Query(ge=1, le=10**9)] = 1) -> Response:
    findings = visit.client.findings
    ids = filters.ids(findings)
    pages = max(1, -(-len(ids or ()) // PAGE))
    # The queue shrinks as people work.
    page = min(page, pages)
    return visit.page(
        "queue.html",
        queue=findings.page(ids or [], (page - 1) * PAGE, PAGE),
        impossible=ids is None,
        filters=filters,
        page=page,
        pages=pages,
        statuses=STATUSES,
        daemons=findings.raisers(),
    )
