"""How the daemons are doing, and pausing or resuming one."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property

from daemons.api.session import Part
from daemons.model.actor import Person
from daemons.review.requests import LONGEST_REASON
from daemons.service import tending
from daemons.service.asking.statement import Amount, Statement, statement
from daemons.service.health import Health, Probe, Pulse, health_from_outside
from daemons.service.readings import Readings, readings_of
from daemons.service.status import DaemonStatus, ServiceStatus, status_of
from daemons.service.tending import Paused, Promise, Resumed

__all__ = [
    "LONGEST_REASON",
    "Amount",
    "DaemonStatus",
    "Daemons",
    "Health",
    "Paused",
    "Promise",
    "Pulse",
    "Readings",
    "Resumed",
    "ServiceStatus",
]


class Daemons(Part):
    def status(self) -> ServiceStatus:
        return status_of(self._space)

    def readings(self) -> Readings:
        """Reads the whole graph, which `status` does not."""
        return readings_of(self._space)

    def spend(self) -> Statement:
        return statement(self._space)

    def pause(self, person: Person, daemon: str, reason: str = "") -> Paused:
        return tending.pause(self._space, person, daemon, reason)

    def resume(
        self,
        person: Person,
        daemon: str,
        reason: str = "",
        without: Sequence[str] = (),
        again: Sequence[str] = (),
        promise: Promise | None = None,
    ) -> Resumed:
        return tending.resume(self._space, person, daemon, reason, without, again, promise)

    def now(self) -> datetime:
        return self._session.unexamined.clock()

    @cached_property
    def probe(self) -> Probe:
        """The health of the service that this process is part of."""
        return Probe(self._session.unexamined)

    def health(self, patience: float) -> Health:
        """As another process sees it. Starts nothing and writes nothing."""
        return health_from_outside(self._session.home, patience)
