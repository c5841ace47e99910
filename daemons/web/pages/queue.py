"""The queue, and the filter that follows a person from one finding to the next."""

from dataclasses import asdict, dataclass
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, Query, Response

from daemons.errors import BadInput
from daemons.review.daemon_state import state_of
from daemons.review.views import View
from daemons.service.workspace import Workspace
from daemons.web import content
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

    def found(self, space: Workspace, offset: int, limit: int) -> View:
        """A filter that nothing could pass, such as one daemon with another's rule, is `impossible`."""
        try:
            asked = asdict(self) | {"status": self.status or "open"}
            return content.queue(space, offset=offset, limit=limit, **asked)
        except BadInput:
            return {"findings": [], "total": 0, "impossible": True}

    def place(self, space: Workspace, id_: str) -> Place:
        """After the last finding comes the first, so that skipped ones come round again."""
        try:
            ids = content.queue_ids(space, self.status or "open", self.daemon, self.rule, self.search)
        except BadInput:
            ids = []
        number = ids.index(id_) + 1 if id_ in ids else None
        others = ids[number:] + ids[: number - 1] if number else ids
        return Place(number, len(ids), others[0] if others else None)


Filters = Annotated[Filter, Depends()]


@router.get("/")
def queue(visit: Visit, filters: Filters, page: Annotated[int, Query(ge=1, le=10**9)] = 1) -> Response:
    space = visit.space
    found = filters.found(space, (page - 1) * PAGE, PAGE)
    pages = max(1, -(-found["total"] // PAGE))
    if page > pages:
        # The queue shrinks as people work.
        return queue(visit, filters, pages)
    return visit.page(
        "queue.html",
        queue=found,
        filters=filters,
        page=page,
        pages=pages,
        statuses=content.STATUSES,
        daemons=space.daemons,
        states=space.database.read(lambda reader: [state_of(reader, d.name) for d in space.daemons]),
    )
