"""The log, and the digest of it."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from dateutil.parser import isoparse

from daemons.api.session import Part
from daemons.api.views.event_text import KINDS, Event, Events
from daemons.api.views.log_search import find_events
from daemons.errors import BadInput, Input
from daemons.gate.gate import local_time
from daemons.model.actor import Person
from daemons.model.chain import Event as SealedEvent
from daemons.model.chain import Verdict
from daemons.model.dates import iso
from daemons.service.log import live
from daemons.service.log.exported import verify_file
from daemons.service.log.reading import following
from daemons.service.notifications.destinations import Address, Undelivered, addresses
from daemons.service.notifications.digest import Digest, digest_of
from daemons.service.notifications.digest_text import as_markdown, sections, summary, title
from daemons.service.notifications.interrupts import local

__all__ = ["KINDS", "Event", "Log", "as_markdown", "local", "sections", "summary", "title"]


class Log(Part):
    def events(
        self,
        limit: int = 50,
        before: int | None = None,
        subject: str | None = None,
        kind: str | None = None,
        *,
        payloads: bool = False,
        by: str | None = None,
        search: str = "",
        after: int | None = None,
    ) -> Events:
        """Newest first. `subject` may be the start of one, `by` of a word in a name, and `kind` a family.

        With `after`, oldest first and with payloads. Send `next_after` to go on.
        """
        shows_payloads = payloads or after is not None
        find = partial(find_events, search=search, payloads=shows_payloads, subject=subject, kind=kind, by=by)
        if after is not None:
            if before is not None:
                raise BadInput("give either after or before", field="after")
            found, place = self._space.database.read(lambda r: following(r, after, limit, find))
            return {"events": found, "next_before": None, "next_after": place}
        found = self._space.database.read(lambda r: find(r, limit + 1, before, 0))
        page = found[:limit]
        return {"events": page, "next_before": page[-1]["seq"] if len(found) > limit else None}

    def export(self) -> Iterator[SealedEvent]:
        space = self._space
        with self._session.watching() as progress:
            yield from live.exported(space, progress)

    def verify(self) -> Verdict:
        space = self._space
        with self._session.watching() as progress:
            return live.verify_live(space, progress)

    def verify_file(self, path: Path, head: str | None = None) -> Verdict:
        """Needs no database. `head` is the hash of an event that the export must hold."""
        with self._session.watching() as progress:
            return verify_file(path, progress, known_hash=head)

    def reanchor(self, person: Person, reason: str) -> int | None:
        """Gives the event that records it, or `None` if there was no need."""
        if not reason.strip():
            raise BadInput(Input("reason"), " must say what happened to the log")
        space = self._space
        with self._session.watching() as progress:
            return live.reanchor(space, person, reason, progress)

    def digest(self, since: str | None = None) -> Digest:
        """From the start of that day, or of the last 24 hours."""
        start = None if since is None else _start(since)
        return digest_of(self._space, start)

    def send(self, digest: Digest) -> Iterator[str | Undelivered]:
        """Refuses at once if there is no address. Each step then tries one, and names it or its failure."""
        if not (receivers := addresses(self._space.settings)):
            settings = self._session.home / "daemons.toml"
            raise BadInput(Input("send"), f": there is no address in notify.urls in {settings}")
        return (_sent(digest, address) for address in receivers)


def _start(text: str) -> datetime:
    try:
        start: datetime = isoparse(iso(text)).astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise BadInput(Input("since"), f": {error}") from error
    if start > local_time():
        raise BadInput(Input("since"), f": {text} is in the future")
    return start


def _sent(digest: Digest, address: Address) -> str | Undelivered:
    try:
        address.digest(digest)
    except Undelivered as error:
        return error
    return address.name
