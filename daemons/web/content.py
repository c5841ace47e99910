"""What the pages and the API both show, as plain data."""

from collections.abc import Sequence

from daemons.errors import BadInput
from daemons.judgments.views import listed
from daemons.model.actor import Person
from daemons.model.finding import Status
from daemons.review import lookup
from daemons.review.brakes import Window
from daemons.review.claims import claim_view
from daemons.review.offers import full_view
from daemons.review.views import View, record_view
from daemons.service import journal, tending
from daemons.service.browser_pack import finding_link
from daemons.service.event_text import in_words
from daemons.service.notices.digest import digest_of
from daemons.service.queue import ids_of, records_of
from daemons.service.status import status_of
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


def daemons(space: Workspace) -> View:
    """`rejections` has a point for each decision in the brake's window, oldest first."""
    status, brakes = status_of(space), space.settings.brakes
    series = space.database.read(lambda r: [Window.of(r, d.name, brakes).series() for d in space.daemons])
    for view, daemon, points in zip(status["daemons"], space.daemons, series, strict=True):
        view |= {
            "purpose": daemon.purpose,
            "rule_names": [r.name for r in daemon.rules],
            "rejections": points,
        }
        view |= {"max_open": brakes.max_open, "min_decisions": brakes.min_decisions}
    return status


def pause(space: Workspace, person: Person, daemon: str, reason: str = "") -> View:
    return tending.pause(space, person, daemon, reason)


def resume(
    space: Workspace,
    person: Person,
    daemon: str,
    reason: str = "",
    without: Sequence[str] = (),
    again: Sequence[str] = (),
) -> View:
    return tending.resume(space, person, daemon, reason, without, again)


def log(space: Workspace, *, before: int | None = None, limit: int = 50, subject: str | None = None) -> View:
    """Newest first. `next_before` is the `before` of the following page."""
    events = space.database.read(lambda reader: journal.recent(reader, limit + 1, before, subject or None))
    keys = ("seq", "at", "kind", "subject", "actor", "reason", "hash")
    page = [{key: event.get(key) for key in keys} | {"text": in_words(event)} for event in events[:limit]]
    return {"events": page, "next_before": page[-1]["seq"] if len(events) > limit else None}


def digest(space: Workspace) -> View:
    return digest_of(space)
