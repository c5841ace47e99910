"""Messages carried over a redirect. The address holds only a ticket, so no link can put words on a page."""

import secrets
from dataclasses import dataclass
from threading import Lock

from daemons.model.actor import Person

_KEPT = 500


@dataclass(frozen=True)
class Notice:
    text: str
    done: bool = True
    finding: str | None = None
    """The finding that it speaks of."""
    undo: str | None = None
    """The action that takes it back."""
    paused: str | None = None
    """Why a daemon has paused itself."""


class Notices:
    def __init__(self) -> None:
        self._waiting: dict[tuple[Person, str], Notice] = {}
        self._lock = Lock()

    def leave(self, person: Person, notice: Notice) -> str:
        ticket = secrets.token_urlsafe(9)
        with self._lock:
            self._waiting[person, ticket] = notice
            if len(self._waiting) > _KEPT:
                del self._waiting[next(iter(self._waiting))]
        return ticket

    def take(self, person: Person, ticket: str) -> Notice | None:
        """Once only: after a reload it may no longer be true."""
        with self._lock:
            return self._waiting.pop((person, ticket), None)
