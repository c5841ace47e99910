"""Notices writes by anyone but this process, without reading the graph.

Neo4j Community has no change feed, but its bookmark moves with every commit. One that falls together
with a commit of ours is missed, so whoever relies on this must still look in full from time to time.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import neo4j

from daemons.store.queries import query


class Watch:
    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._known: frozenset[str] = frozenset()
        self._noticed = 0

    def noticed(self, session: neo4j.Session) -> int:
        """A number that grows whenever someone else has written."""
        with self._turn:
            return self._look(session)

    @contextmanager
    def own_write(self, session: neo4j.Session) -> Iterator[None]:
        with self._turn:
            yield
            self._known = session.last_bookmarks().raw_values

    def before_commit(self, other: neo4j.Session) -> None:
        """Within `own_write`, and as late as can be: from here on, others' commits pass for ours."""
        self._look(other)

    def _look(self, session: neo4j.Session) -> int:
        session.execute_read(lambda transaction: transaction.run(query("read/nothing")).consume())
        now = session.last_bookmarks().raw_values
        self._noticed += now != self._known or not now
        self._known = now
        return self._noticed
