"""The connection to Neo4j."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self, TypeVar

import neo4j
from neo4j import exceptions

from daemons.errors import BadInput, OverMemoryLimit
from daemons.settings.mapping import Mapping
from daemons.store.address import Address
from daemons.store.failures import OLDEST_SERVER, explained, too_old, within_memory
from daemons.store.mapped.reader import MappedReader
from daemons.store.mapped.stored import Stored
from daemons.store.native_reader import NativeReader
from daemons.store.queries import query
from daemons.store.reader import Reader
from daemons.store.snapshot import PAGES

T = TypeVar("T")
# Or the driver prints each broken connection, also those that are got over. We say what matters.
logging.getLogger("neo4j").addHandler(logging.NullHandler())
_CONNECT_SECONDS = 10
_RETRY_SECONDS = 3
"""A lone server that is down should be reported at once; the scheduler tries again by itself."""
_ELECTION_SECONDS = 30
"""A cluster that has lost its leader takes no write until it has chosen another."""


class Database:
    """Reads only: the server refuses a write in these transactions. Writing is `store.writer`'s."""

    def __init__(self, address: Address, mapping: Mapping | None = None) -> None:
        self.address, self.mapping = address, mapping
        self.require_room: Callable[[], None] = lambda: None
        """Called before each write. Only a server that we manage has a disk that we can look at."""
        self._driver, self._bookmarks = _driver(address), neo4j.GraphDatabase.bookmark_manager()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._driver.close()

    def follow(self, address: Address) -> None:
        """For a server that has been started again: perhaps on another port, or from a backup."""
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        if address != self.address:
            former, self._driver, self.address = self._driver, _driver(address), address
            former.close()

    def ping(self) -> None:
        """Tries once, so it tells at once of a server that is down."""
        with explained(self.address.uri):
            agent = self._driver.get_server_info().agent
        if (release := re.match(r"Neo4j/(\d+)\.(\d+)", agent)) and (
            tuple(map(int, release.groups())) < OLDEST_SERVER
        ):
            raise too_old(f"Neo4j at {self.address.uri}")

    def catch_up(self) -> None:
        """Has later reads see what other processes have written, even from a cluster's member that lags."""
        if self.address.is_routed:
            with self.session() as session:
                # It writes nothing, but goes to the leader and brings back its bookmark.
                session.execute_write(lambda transaction: transaction.run(query("read/nothing")).consume())

    def read(self, work: Callable[[Reader], T]) -> T:
        """`work` may be called again after a passing failure, so it must have no side effects."""
        for page in PAGES[:-1]:
            with suppress(OverMemoryLimit):
                return self._read(work, page)
        return self._read(work, PAGES[-1])

    def _read(self, work: Callable[[Reader], T], page: int) -> T:
        def attempt(tx: neo4j.ManagedTransaction) -> T:
            with within_memory():
                mapping = self.mapping
                return work(
                    MappedReader(tx, Stored(tx, mapping), page) if mapping else NativeReader(tx, page)
                )

        with self.session() as session:
            return session.execute_read(attempt)

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        """Each sees what the earlier ones wrote, whichever member of a cluster answers it."""
        with explained(self.address.uri):
            try:
                with self._driver.session(
                    database=self.address.database, bookmark_manager=self._bookmarks
                ) as session:
                    yield session
            except exceptions.Neo4jError as error:
                if "Bookmark" in (error.code or ""):
                    # A database that was restored or replaced will never reach them.
                    self.follow(self.address)
                raise


def _driver(address: Address) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password),
            connection_timeout=_CONNECT_SECONDS,
            # A frozen server accepts the connection, and only this limits the wait for its greeting.
            connection_acquisition_timeout=2 * _CONNECT_SECONDS,
            max_transaction_retry_time=_ELECTION_SECONDS if address.is_routed else _RETRY_SECONDS,
            initial_retry_delay=0.2,
            liveness_check_timeout=2,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (exceptions.ConfigurationError, ValueError) as error:
        raise BadInput(f"NEO4J_URI {address.uri!r} cannot be used: {error}") from error
