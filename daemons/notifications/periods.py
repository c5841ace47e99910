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
        found = reader.records("event_lines", after=after, until=head, limit=1)
        return not found or str(found[0]["at"]) >= at

    return bisect_left(range(head), True, key=is_later)


def pages(reader: Reader, after: int, until: int) -> Iterator[list[Props]]:
    while page := reader.records("event_lines", after=after, until=until, limit=_PAGE):
        yield page
        after = page[-1]["seq"]
