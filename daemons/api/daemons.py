"""How the daemons are doing, and pausing or resuming one."""

from datetime import datetime
from functools import cached_property

from daemons.api.session import Part
from daemons.service.health import Health, Probe, Pulse, health_from_outside

__all__ = ["Daemons", "Health", "Pulse"]


class Daemons(Part):
    def now(self) -> datetime:
        return self._session.unexamined.clock()

    @cached_property
    def probe(self) -> Probe:
        """The health of the service that this process is part of."""
        return Probe(self._session.unexamined)

    def health(self, patience: float) -> Health:
        """As another process sees it. Starts nothing and writes nothing."""
        return health_from_outside(self._session.home, patience)
