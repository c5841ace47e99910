"""The connection to Neo4j, and its failures in a user's words."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self, TypeVar

import neo4j
from neo4j import exceptions

from daemons.errors import BadInput, DaemonsError, DatabaseDown, ReplyLost
from daemons.settings.mapping import Mapping
from daemons.store.address import Address
from daemons.store.mapped.reader import MappedReader
from daemons.store.mapped.stored import Stored
from daemons.store.native_reader import NativeReader
from daemons.store.reader import Reader
from daemons.store.watch import Watch

T = TypeVar("T")
# Or the driver prints each broken connection, also those that are got over. We say what matters.
logging.getLogger("neo4j").addHandler(logging.NullHandler())
# Neo4j does not class these as transient, but gives them as it stops, or when a lock is held for too long.
_PASSING = (
    "Neo.ClientError.Transaction.LockClientStopped",
    "Neo.ClientError.Transaction.Terminated",
    "Neo.ClientError.Transaction.TransactionTimedOut",
    "Neo.DatabaseError.Transaction.",
)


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

        def attempt(tx: neo4j.ManagedTransaction) -> T:
            return work(MappedReader(tx, Stored(tx, self.mapping)) if self.mapping else NativeReader(tx))

        with self.session() as session:
            return session.execute_read(attempt)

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
            raise ReplyLost(
                f"{where} went away while saving. It saved all or nothing, and `daemons log` will show which."
            ) from error
        except (
            exceptions.ServiceUnavailable,
            exceptions.SessionExpired,
            exceptions.ConnectionPoolError,
        ) as error:
            raise DatabaseDown(f"{where} does not answer.") from error
        except exceptions.Neo4jError as error:
            if isinstance(error, exceptions.TransientError) or (error.code or "").startswith(_PASSING):
                raise DatabaseDown(f"{where} cannot serve this now: {error.message}") from error
            raise DaemonsError(f"{where} said: {error.message}") from error
