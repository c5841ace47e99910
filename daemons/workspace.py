"""One home with its settings, its daemons and its database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from daemons import places
from daemons.errors import BadInput, Refused
from daemons.gate.anchor import Anchor
from daemons.gate.gate import Gate, local_time
from daemons.model.actor import Caller
from daemons.model.codec import digest
from daemons.progress import Progress, unwatched
from daemons.review.catalog.catalog import Catalog
from daemons.review.catalog.tables import SCHEMA
from daemons.review.decisions import Outcome
from daemons.review.requests import Edit, Request, carry_out
from daemons.rules import registry
from daemons.rules.spec import Daemon
from daemons.settings import Settings, read_settings
from daemons.store.address import from_environment
from daemons.store.database import Database
from daemons.store.local_neo4j import LocalServer
from daemons.store.local_neo4j.system import using


@dataclass
class Workspace:
    home: Path
    settings: Settings
    database: Database
    server: LocalServer | None = None
    """Set where the product manages the database itself."""
    clock: Callable[[], datetime] = local_time
    load_daemons: Callable[[], tuple[Daemon, ...]] = registry.installed
    """Called late, since a command that only reads findings need not wait for the rules to load."""

    @cached_property
    def daemons(self) -> tuple[Daemon, ...]:
        return self.load_daemons()

    @cached_property
    def gate(self) -> Gate:
        own = [self.home / Path(file).expanduser() for file in self.settings.shapes]
        return Gate(
            self.database,
            self.anchor,
            lambda: [daemon.name for daemon in self.daemons],
            own_shapes=own,
            clock=lambda: self.clock(),
            agents=self.settings.agents,
        )

    def decide(self, person: Caller, request: Request | Edit) -> Outcome:
        if isinstance(request, Request) and request.to.strip():
            try:
                self.gate.check_name(" ".join(request.to.split()))
            except Refused as error:
                raise BadInput(str(error), field="to") from error
        return self.gate.write(person, lambda tx: carry_out(tx, request, self.settings.brakes))

    @property
    def anchor(self) -> Anchor:
        return Anchor(self.home / "log-heads" / f"{self._database_name}.json")

    @property
    def catalog(self) -> Catalog:
        layout = digest(f"{SCHEMA} {self.database.mapping!r}")[:8]
        path = self.home / "catalog" / f"{self._database_name}-{layout}.sqlite"
        return Catalog(self.database, path, is_local=self.server is not None)

    @property
    def _database_name(self) -> str:
        """One home may be pointed at several databases in turn."""
        address = self.database.address
        return "local" if self.server else digest(f"{address.uri} {address.database or 'neo4j'}")[:12]


def configured(home: Path | None = None) -> Settings:
    settings = read_settings(home or places.home())
    if settings.names_rules:
        registry.check_names(registry.installed(), settings)
    return settings


@contextmanager
def opened(
    say: Callable[[str], None], progress: Progress = unwatched, home: Path | None = None
) -> Iterator[Workspace]:
    """The workspace that the environment names. Starts the local Neo4j if that is the one to use."""
    home, address, server = home or places.home(), from_environment(), None
    with nullcontext() if address else using(home):
        settings = configured(home)
        if address is None:
            server = LocalServer(home)
            address = server.start(say, progress)
        with Database(address, settings.mapping) as database:
            if server:
                database.require_room = server.require_room
            yield Workspace(home, settings, database, server)
