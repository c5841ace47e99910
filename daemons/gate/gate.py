"""The one door to the database for writes."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from daemons import places
from daemons.errors import Refused, Stale
from daemons.gate.anchor import Anchor
from daemons.gate.bulk import BulkShapes
from daemons.gate.own_shapes import OwnShapes
from daemons.gate.shapes import Shapes, Violation
from daemons.gate.transaction import Transaction
from daemons.model.actor import Actor, Machine, Person, require_person
from daemons.model.fragment import Fragment, Props
from daemons.store import schema
from daemons.store.database import Database
from daemons.store.writer import Writer, transact

T = TypeVar("T")


def local_time() -> datetime:
    return datetime.now().astimezone()


class Gate:
    def __init__(
        self,
        database: Database,
        anchor: Anchor,
        daemon_names: Iterable[str],
        *,
        clock: Callable[[], datetime] = local_time,
        ontology: Path | None = None,
        own_shapes: Iterable[Path] = (),
    ) -> None:
        self.database, self.anchor, self.clock = database, anchor, clock
        self.fence: Callable[[Transaction], None] | None = None
        """Called first in each of a daemon's transactions, to refuse it if this process may not write."""
        self._daemon_names = tuple(daemon_names)
        self._ontology = ontology or places.shipped("ontology")
        self._prepared = False
        self.own_shapes = cache(partial(OwnShapes, tuple(own_shapes)))
        """Read when first needed, so that a broken file stops only the writes that it would judge."""

    def faults(self, whole: Fragment) -> set[Violation]:
        """What would keep a self-contained fragment, such as a file, from being written."""
        return _shapes(self._ontology)[1].violations(whole, [*whole.nodes, *whole.edges])

    def write(self, actor: Actor, work: Callable[[Transaction], T]) -> T:
        """Does `work` whole or not at all. It may be called again, so it must have no other effects."""
        if isinstance(actor, Person):
            self.check_name(actor.name)
        try:
            return self._commit(actor, work)
        except Refused as refusal:
            # A stale write met a graph that had moved on, which is no misconduct.
            if isinstance(actor, Machine) and not isinstance(refusal, Stale):
                reason = str(refusal)
                self._commit(
                    actor, lambda tx: tx.log("write.refused", actor.daemon, {"run": actor.run}, reason)
                )
            raise

    def check_name(self, name: str) -> None:
        require_person(name, self._daemon_names)

    def _commit(self, actor: Actor, work: Callable[[Transaction], T]) -> T:
        shapes, bulk = _shapes(self._ontology)
        if not self._prepared:
            schema.prepare(self.database)
            self._prepared = True

        def attempt(writer: Writer) -> tuple[T, Props | None]:
            transaction = Transaction(writer, shapes, bulk, self.own_shapes, actor, self.clock())
            _check_version(start := transaction.head)
            if self.fence and isinstance(actor, Machine):
                self.fence(transaction)
            result = work(transaction)
            transaction.close()
            moved = transaction.head is not start and self.anchor.may_advance(writer)
            return result, transaction.head if moved else None

        result, head = transact(self.database, attempt)
        if head:
            self.anchor.advance(head)
        return result


@cache
def _shapes(folder: Path) -> tuple[Shapes, BulkShapes]:
    shapes = Shapes(folder)
    return shapes, BulkShapes(shapes)


def _check_version(head: Props) -> None:
    if (version := head.get("schema_version")) != schema.SCHEMA_VERSION:
        raise Stale(
            f"this graph has schema version {version}, and this release writes version "
            f"{schema.SCHEMA_VERSION}. Upgrade graph-daemons."
        )
