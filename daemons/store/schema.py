"""The constraints and indexes that writing needs. Reading needs none."""

import neo4j
from neo4j.exceptions import ClientError, DatabaseError, TransientError
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random

from daemons.model.vocabulary import PROPERTIES, RESERVED_LABEL
from daemons.store.database import Database
from daemons.store.queries import query

SCHEMA_VERSION = 1
_INDEXED = ("status", "seq", "subject")


def prepare(database: Database) -> None:
    with database.session() as session:
        # A constraint on their labels would change what their own tools may write.
        _create_missing(session, () if database.mapping else tuple(PROPERTIES))


# Two first commands may race here, and Neo4j then fails one of them.
@retry(
    retry=retry_if_exception_type((TransientError, ClientError)),
    stop=stop_after_attempt(4),
    wait=wait_random(0.1, 0.6),
    reraise=True,
)
def _create_missing(session: neo4j.Session, peoples: tuple[str, ...]) -> None:
    present = set(session.run(query("schema/names")).single(strict=True)[0])
    for label in (RESERVED_LABEL, *peoples):
        if (name := f"daemons_{label}_id") not in present:
            _identify(session, name, label)
    missing = [key for key in _INDEXED if f"daemons_{key}" not in present]
    for key in missing:
        session.run(query("schema/index", name=f"daemons_{key}", key=key)).consume()
    if missing:
        session.run(query("schema/await")).consume()


def _identify(session: neo4j.Session, name: str, label: str) -> None:
    try:
        session.run(query("schema/unique_id", name=name, label=label)).consume()
    except (ClientError, DatabaseError):
        # People's ids may already repeat. That is for `audit` to list; it must not stop the daemons.
        if label == RESERVED_LABEL:
            raise
        session.run(query("schema/indexed_id", name=name, label=label)).consume()
