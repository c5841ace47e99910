"""The queue, and the filter that follows a person from one finding to the next."""

from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, Response

from daemons.api.findings import STATUSES, Findings, Request
from daemons.errors import BadInput, DaemonsError, Refused
from daemons.web.forms import Typed
from daemons.web.pages.notices import Notice
from daemons.web.pages.visit import PageNumber, Visit, page_count
from daemons.web.wording import address, counted

router = APIRouter()
PAGE = 25
_DONE = {"reject": "Rejected", "snooze": "Snoozed", "assign": "Assigned"}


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
    debate: str = ""
    assignee: str = ""

    def at(self, path: str, **more: object) -> str:
        return address(path, **asdict(self), **more)

    def ids(self, findings: Findings) -> list[str] | None:
        """`None` for a filter that nothing could pass, such as one daemon with another's rule."""
        try:
            return findings.ids(
                self.status or "open",
                self.daemon,
                self.rule or None,
                self.search,
                self.debate,
                self.assignee or None,
            )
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
def queue(visit: Visit, filters: Filters, page: PageNumber = 1) -> Response:
    return _page(visit, filters, page)


@router.post("/")
def decide_ticked(visit: Visit, filters: Filters, typed: Typed, page: PageNumber = 1) -> Response:
    action, reason, until, to = (typed.get(name, "").strip() for name in ("action", "reason", "until", "to"))
    ticked = (one.partition(" ") for one in typed.getlist("ticked"))
    requests = [
        Request(action, id_, reason, until=until, version=version, to=to * (action == "assign"))
        for id_, _, version in ticked
    ]
    try:
        if not requests:
            raise BadInput("tick at least one finding", field="ids")
        outcomes = visit.client.findings.decide_each(visit.person, requests)
    except (BadInput, Refused) as error:
        return _page(visit, filters, page, error)
    if failed := [outcome.message for outcome in outcomes if not outcome.done]:
        problem = f"{len(outcomes) - len(failed)} of {len(outcomes)} were done. {' '.join(failed)}"
        return _page(visit, filters, page, Refused(problem))
    said = f"{_DONE[action]} {counted(len(outcomes), 'finding')}, each as a decision of its own."
    paused = next((outcome.paused for outcome in outcomes if outcome.paused), None)
    return visit.go(filters.at("/", page=page), Notice(said, paused=paused))


def _page(visit: Visit, filters: Filter, page: int, error: DaemonsError | None = None) -> Response:
    findings, debates = visit.client.findings, visit.client.debates
    ids = filters.ids(findings)
    pages = page_count(len(ids or ()), PAGE)
    # The queue shrinks as people work.
    page = min(page, pages)
    queue = findings.page(ids or [], (page - 1) * PAGE, PAGE)
    show = partial(visit.refuse, "queue.html", error) if error else partial(visit.page, "queue.html")
    return show(
        queue=queue,
        versions=findings.versions([finding["id"] for finding in queue["findings"]]),
        debates=debates.with_findings(),
        team=visit.client.reviewers.names(),
        impossible=ids is None,
        filters=filters,
        page=page,
        pages=pages,
        statuses=STATUSES,
        daemons=findings.raisers(),
        invitation=visit.client.reading.invitation(),
    )
