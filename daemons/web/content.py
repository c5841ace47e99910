"""What the pages and the API both show, as plain data."""

from daemons.errors import BadInput
from daemons.judgments.views import listed
from daemons.model.finding import Status
from daemons.review import lookup
from daemons.review.claims import claim_view
from daemons.review.offers import full_view
from daemons.review.views import View, record_view
from daemons.service.browser_pack import finding_link
from daemons.service.queue import ids_of, records_of
from daemons.service.workspace import Workspace

STATUSES = ("open", "snoozed", *(status.value for status in Status if status is not Status.OPEN))


def queue_ids(space: Workspace, status: str, daemon: str | None, rule: str | None, search: str) -> list[str]:
    if status not in STATUSES:
        raise BadInput(f"there is no status {status!r}; choose from {', '.join(STATUSES)}")
    stored = Status.OPEN if (snoozed := status == "snoozed") else Status(status)
    return ids_of(space, lookup.Listing(stored, daemon or None, rule or None, snoozed, search))


def queue(
    space: Workspace,
    *,
    status: str = "open",
    daemon: str | None = None,
    rule: str | None = None,
    search: str = "",
    offset: int = 0,
    limit: int = 25,
) -> View:
    ids = queue_ids(space, status, daemon, rule, search)
    return {
        "findings": list(map(record_view, records_of(space, ids[offset : offset + limit]))),
        "total": len(ids),
        "offset": offset,
        "limit": limit,
        "next_offset": offset + limit if offset + limit < len(ids) else None,
    }


def finding(space: Workspace, id_: str) -> View:
    today = space.clock().date()
    view = space.database.read(lambda reader: full_view(reader, lookup.find(reader, id_), today))
    return view | {"browser": finding_link(space.database.address, view["id"])}


def claim(space: Workspace, id_: str) -> View:
    return space.database.read(
        lambda reader: claim_view(reader, id_) | {"judgments": listed(reader, claim=id_)}
    )
