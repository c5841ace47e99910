"""Reads a stretch of the log at a cost that follows its length, not the log's."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime

from daemons.model.events import LOG, timestamp
from daemons.model.fragment import Props
from daemons.store.reader import Reader

_PAGE = 5000


def last_event(reader: Reader) -> int:
    return int((reader.node(LOG) or {}).get("seq", 0))


def last_event_before(reader: Reader, moment: datetime) -> int:
    """Events are indexed by number alone, and their times rise with it."""
    head, at = last_event(reader), timestamp(moment)

    def is_later(after: int) -> bool:
        found = reader.records("events", after=after, limit=1)
        return not found or str(found[0].get("at")) >= at

    return bisect_left(range(head), True, key=is_later)


def events(reader: Reader, after: int, until: int, kinds: list[str]) -> Iterator[Props]:
    """Those of these kinds, those of judgments, and any that may be contested."""
    while True:
        page = reader.records("telling_events", after=after, until=until, kinds=kinds, limit=_PAGE)
        yield from page
        if len(page) < _PAGE:
            return
        after = page[-1]["seq"]
