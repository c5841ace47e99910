"""What the pages and the API both show, as plain data."""

from collections.abc import Sequence

from daemons.model.actor import Person
from daemons.review.brakes import Window
from daemons.review.views import View
from daemons.service import journal, tending
from daemons.service.event_text import in_words
from daemons.service.notices.digest import digest_of
from daemons.service.status import status_of
from daemons.service.workspace import Workspace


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
