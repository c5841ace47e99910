"""The connection to Neo4j, and its failures in a user's words."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

import neo4j
from neo4j import exceptions

from daemons.errors import BadInput, DaemonsError, DatabaseDown
from daemons.settings.mapping import Mapping
from daemons.store.address import Address
from daemons.store.reader import Reader
from daemons.store.watch import Watch

T = TypeVar("T")


class Database:
    """Reads only: the server refuses a write in these transactions. Writing is `store.writer`'s."""

    def __init__(self, address: Address, mapping: Mapping | None = None) -> None:
        self.address, self.mapping = address, mapping
        self.watch: Watch | None = None
        try:
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password),
                connection_timeout=10,
                # A server that is down should be reported in seconds; the scheduler tries again by itself.
                max_transaction_retry_time=3,
                initial_retry_delay=0.2,
                liveness_check_timeout=2,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise BadInput(f"NEO4J_URI {address.uri!r} cannot be used: {error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._driver.close()

    def ping(self) -> None:
        with self._explained():
            self._driver.verify_connectivity()

    def read(self, work: Callable[[Reader], T]) -> T:
        """`work` may be called again after a passing failure, so it must have no side effects."""
        with self.session() as session:
            return session.execute_read(lambda transaction: work(Reader(transaction, self.mapping)))

    @contextmanager
    def session(self) -> Iterator[neo4j.Session]:
        with self._explained(), self._driver.session(database=self.address.database) as session:
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        where = f"Neo4j at {self.address.uri}"
        try:
            yield
        except exceptions.AuthError as error:
            raise DaemonsError(
                f"{where} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.IncompleteCommit as error:
            raise DatabaseDown(
                f"{where} went away while saving. It saved all or nothing; repeating this is safe."
            ) from error
        except (exceptions.ServiceUnavailable, exceptions.SessionExpired) as error:
            raise DatabaseDown(f"{where} does not answer.") from error
        except exceptions.TransientError as error:
            raise DatabaseDown(f"{where} cannot serve this now: {error.message}") from error
        except exceptions.Neo4jError as error:
            raise DaemonsError(f"{where} said: {error.message}") from error
