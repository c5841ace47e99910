"""How the daemons are doing, and pausing or resuming one."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from daemons.api.session import Part
from daemons.errors import Refused
from daemons.gate.transaction import Transaction
from daemons.llm import spool
from daemons.llm.statement import Amount, Destination, Statement, statement
from daemons.model.actor import Person
from daemons.review import brakes, daemon_state
from daemons.review.judgments.forecasts import Forecast, commit_forecast
from daemons.rules.registry import chosen
from daemons.service.admin import pausing
from daemons.service.monitoring.health import Health, Probe, Pulse, health_from_outside
from daemons.service.monitoring.readings import Readings, readings_of
from daemons.service.monitoring.status import DaemonStatus, ServiceStatus, status_of

__all__ = ["Amount", "DaemonStatus", "Destination", "Health", "Promise", "Pulse", "Readings", "Resumed"]


class Promise(NamedTuple):
    at_most: int
    of: int
    confidence: float
    by: str


class Paused(TypedDict):
    name: str
    state: Literal["active", "paused"]
    changed: bool


class Resumed(TypedDict):
    name: str
    state: Literal["active", "paused"]
    withdrawn: int
    judgment: NotRequired[str]


class AskedAgain(TypedDict):
    findings: list[str]


class Daemons(Part):
    def status(self) -> ServiceStatus:
        return status_of(self._space)

    def readings(self) -> Readings:
        """Reads the whole graph, which `status` does not."""
        return readings_of(self._space)

    def spend(self) -> Statement:
        return statement(self._space)

    def ask_again(self, person: Person, findings: Sequence[str] = ()) -> AskedAgain:
        """Reopens the questions that got no usable answer: these findings', or all."""
        return {"findings": self._space.gate.write(person, lambda tx: spool.ask_again(tx, findings))}

    def pause(self, person: Person, daemon: str, reason: str = "") -> Paused:
        name = pausing.find_daemon(self._space, daemon).name
        changed = self._space.gate.write(person, lambda tx: pausing.pause(tx, name, reason))
        return {"name": name, "state": daemon_state.PAUSED, "changed": changed}

    def resume(
        self,
        person: Person,
        daemon: str,
        reason: str = "",
        without: Sequence[str] = (),
        again: Sequence[str] = (),
        promise: Promise | None = None,
        version: str | None = None,
    ) -> Resumed:
        """With the `version` from its status, it lifts only the pause that was seen. `serve` then runs it."""
        space = self._space
        name = pausing.find_daemon(space, daemon, without, again).name

        # With a forecast, both are written or neither.
        def write(tx: Transaction) -> Resumed:
            # A forecast's rationale may be erased one day, so it stays out of the log.
            withdrawn = pausing.resume(tx, name, "" if promise else reason, without, again, version)
            done: Resumed = {"name": name, "state": daemon_state.ACTIVE, "withdrawn": withdrawn}
            if promise:
                forecast = Forecast(name, promise.at_most, promise.of)
                judgment = commit_forecast(tx, forecast, promise.confidence, promise.by, reason, space.home)
                done["judgment"] = judgment.id
            return done

        return space.gate.write(person, write)

    def choose_rules(
        self, person: Person, daemon: str, without: Sequence[str], again: Sequence[str]
    ) -> Resumed:
        """Resumes nothing."""
        name = pausing.find_daemon(self._space, daemon, without, again).name

        def write(tx: Transaction) -> Resumed:
            withdrawn = brakes.choose_rules(tx, name, "", without, again)
            state = daemon_state.state_of(tx.reader, name)["state"]
            return {"name": name, "state": state, "withdrawn": withdrawn}

        return self._space.gate.write(person, write)

    def ask_to_run(self, person: Person, daemon: str) -> str:
        """Whichever process holds the lease takes it up. Gives the daemon's name."""
        found = chosen(self._space.daemons, [daemon])[0]
        name = found.name

        def write(tx: Transaction) -> None:
            if daemon_state.is_stopped(daemon_state.state_of(tx.reader, name), urgent=found.has_urgent_rules):
                raise Refused(f"{name} is paused, and runs again when it is resumed")
            tx.log("daemon.asked", name, {})
            daemon_state.update(tx, name, {"asked_at": tx.at})

        self._space.gate.write(person, write)
        return name

    def now(self) -> datetime:
        return self._session.unexamined.clock()

    @cached_property
    def probe(self) -> Probe:
        """The health of the service that this process is part of."""
        return Probe(self._session.unexamined)

    def health(self, patience: float) -> Health:
        """As another process sees it. Starts nothing and writes nothing."""
        return health_from_outside(self._session.home, patience)
