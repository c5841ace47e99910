"""Reads a stretch of the live log, at a cost that follows its length and not the log's."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

from daemons.errors import Refused
from daemons.model.events import LOG, timestamp
from daemons.model.fragment import Props
from daemons.store.reader import Reader

PAGE = 2000
_END = 2**63 - 1


def recent(
    reader: Reader,
    limit: int,
    before: int | None = None,
    after: int = 0,
    subject: str | None = None,
    kind: str | None = None,
    by: str | None = None,
    hints: Sequence[Props] = (),
) -> list[Props]:
    """Newest first, ignoring letter case. The cost depends on the size of the log only with a filter."""
    filters = {"subject": subject, "kind": kind, "by": by}
    lowered = {key: " ".join((text or "").lower().split()) or None for key, text in filters.items()}
    bounds = {"after": after, "before": _END if before is None else before, "limit": limit}
    return reader.records("events_before", hints=hints, **bounds, **lowered)


def following(
    reader: Reader, after: int, limit: int, find: Callable[[Reader, int, int, int], list[Any]] = recent
) -> tuple[list[Any], int]:
    """Oldest first, with the place to go on from. Events commit in order, so none turns up behind it.

    `find` gives at most so many events, before one number and after another, newest first.
    """
    head, step, found = last_event(reader), limit, list[Any]()
    if after > head:
        raise Refused(f"the log ends at event {head}, before {after}: it was restored, or is another log")
    while after < head and len(found) < limit:
        end = min(after + step, head)
        found += reversed(find(reader, step, end + 1, after))
        after, step = end, max(step, min(2 * step, PAGE))
    return found[:limit], found[limit - 1]["seq"] if len(found) > limit else after


def number_of(link: Props) -> int:
    """Of an event, or of the head of the log. 0 if it is damaged."""
    return link["seq"] if type(link.get("seq")) is int else 0


def last_event(reader: Reader) -> int:
    return number_of(reader.node(LOG) or {})


def last_event_before(reader: Reader, moment: datetime) -> int:
    """Events are indexed by number alone, and their times rise with it."""
    head, at = last_event(reader), timestamp(moment)

    def is_later(after: int) -> bool:
        found = reader.records("events", after=after, limit=1)
        return not found or str(found[0].get("at")) >= at

    return bisect_left(range(head), True, key=is_later)


def telling_events(reader: Reader, after: int, until: int, kinds: list[str]) -> Iterator[Props]:
    """Those of these kinds, those of judgments, and any that may be contested."""
    while True:
        page = reader.records("telling_events", after=after, until=until, kinds=kinds, limit=PAGE)
        yield from page
        if len(page) < PAGE:
            return
        after = page[-1]["seq"]
