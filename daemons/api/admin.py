"""The database and the home: set-up, backups, audits, purges and erasure."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from typing_extensions import TypedDict

from daemons.api.session import Part
from daemons.errors import BadInput, Input
from daemons.model.actor import Person
from daemons.service.admin import purge
from daemons.service.admin.audit import Audit, Fault
from daemons.service.admin.doctor import Verdict, examine
from daemons.service.admin.purge import Plan, Purged
from daemons.service.erasure import erasing
from daemons.service.erasure.erasing import Erasure
from daemons.service.mapping.initialise import Initialised, initialise
from daemons.store.address import Address, from_environment
from daemons.store.local_neo4j import LocalServer, backup
from daemons.store.local_neo4j.backup import Backup, Restored

__all__ = ["Admin", "Audited", "LocalDatabase", "Plan"]


class Audited(NamedTuple):
    faults: list[Fault]
    unchecked: list[str]


class LocalDatabase(TypedDict):
    uri: str | None
    username: str | None
    password: str | None
    browser: str | None
    running: bool
    fault: str | None
    """Set where its process is there, and yet it is not running."""


class Admin(Part):
    def init(self) -> Initialised:
        return initialise(self._space)

    def doctor(self) -> list[Verdict]:
        space = self._session.unexamined
        self._session.say("Reading the graph and loading the models. The first time, they are downloaded.")
        return list(examine(space))

    def audit(self) -> Audited:
        space = self._space
        with self._session.watching() as progress:
            audit = Audit(space.database, progress, space.gate.own_shapes())
            faults = sorted(audit.faults(), key=lambda fault: (fault.item, fault.message))
        return Audited(faults, audit.unchecked)

    def plan_purge(self, daemons: Iterable[str] = (), *, forget_rejections: bool = False) -> Plan:
        return purge.plan(self._space, daemons, forget_rejections)

    def purge(self, person: Person, plan: Plan, reason: str = "") -> Purged:
        space = self._space
        with self._session.watching() as progress:
            return purge.purge(space, plan, person, reason, progress)

    def plan_erasure(self, claims: Sequence[str] = (), person: str | None = None) -> Erasure:
        """`person` is an author's id or name, or the name under which someone decided."""
        person = " ".join((person or "").split()) or None
        if not (any(claims) or person):
            raise BadInput("name a ", Input("claim"), " or a ", Input("person"), " to erase")
        space = self._space
        with self._session.watching() as progress:
            return erasing.plan(space, [claims] if isinstance(claims, str) else claims, person, progress)

    def erase(self, person: Person, plan: Erasure, reason: str = "") -> None:
        space = self._space
        with self._session.watching() as progress:
            erasing.erase(space, plan, person, reason, progress)

    def database(self) -> LocalDatabase:
        server = self._server()
        return _described(None, fault) if (fault := server.fault()) else _described(server.address())

    def start_database(self) -> LocalDatabase:
        with self._session.watching() as progress:
            return _described(self._server().start(self._session.say, progress))

    def stop_database(self) -> LocalDatabase:
        if self._server().stop():
            self._session.say("Stopped the local Neo4j.")
        return _described(None)

    def back_up(self, file: Path) -> Backup:
        with self._session.watching() as progress:
            return backup.back_up(self._local_home(), file, self._session.say, progress)

    def restore(self, file: Path, *, yes: bool = False) -> Restored:
        """`yes` allows the present data to be set aside."""
        with self._session.watching() as progress:
            return backup.restore(self._local_home(), file, self._session.say, progress, yes=yes)

    def _server(self) -> LocalServer:
        if from_environment():
            self._session.say(
                "NEO4J_URI is set, so the other commands use that server and not the local one."
            )
        return LocalServer(self._session.home)

    def _local_home(self) -> Path:
        if from_environment():
            raise BadInput(
                "NEO4J_URI names an external server, and this works only on the local one. "
                "Use neo4j-admin for that server, or unset NEO4J_URI."
            )
        return self._session.home


def _described(at: Address | None, fault: str | None = None) -> LocalDatabase:
    if at is None:
        return LocalDatabase(uri=None, username=None, password=None, browser=None, running=False, fault=fault)
    return LocalDatabase(
        uri=at.uri, username=at.username, password=at.password, browser=at.browser, running=True, fault=None
    )
