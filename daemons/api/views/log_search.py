"""A page of the log, searched in the words that it shows."""

import re

from daemons.api.views.event_text import Event, changes_of, describe_events, kinds_saying
from daemons.model.fragment import Props
from daemons.review.lookup import fold, terms
from daemons.service.log import reading
from daemons.store.reader import Reader


def find_events(
    reader: Reader,
    limit: int,
    before: int | None,
    after: int,
    search: str,
    payloads: bool,
    **filters: str | None,
) -> list[Event]:
    """Newest first."""
    wanted, found = terms(search), list[Event]()
    # A stored payload spells other letters as escapes, so only ASCII words can narrow the read.
    words = {word for term in wanted if term.isascii() for word in re.findall("[a-z0-9]+", term)}
    hints = [{"word": word, "kinds": kinds_saying(word)} for word in sorted(words)]
    size = limit
    while True:
        stored = reading.recent(reader, size, before, after, hints=hints, **filters)
        for event, shown in zip(stored, describe_events(reader, stored, payloads), strict=True):
            text = _searched_text(event, shown) if wanted else ""
            if all(term in text for term in wanted):
                found.append(shown)
        if len(found) >= limit or len(stored) < size:
            return found[:limit]
        before, size = stored[-1]["seq"], reading.PAGE


def _searched_text(event: Props, shown: Event) -> str:
    """With the ids, and the changes that did not fit in the line."""
    parts = [shown["actor"], shown["text"], shown["reason"], shown["kind"], shown["subject"], shown["edit"]]
    if str(shown["kind"]).startswith("finding."):
        parts.append(event.get("payload"))
    return fold(" ".join(map(str, filter(None, [*parts, *changes_of(event)]))))
