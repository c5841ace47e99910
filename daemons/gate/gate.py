"""The one door to the database for writes."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from daemons import places
from daemons.errors import DatabaseDown, Forbidden, Refused, ReplyLost, Stale
from daemons.gate import versions
from daemons.gate.agents import admit, require_no_agent
from daemons.gate.anchor import Anchor, is_in_log
from daemons.gate.content import refuse, require_sound
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Actor, Agent, Machine, Person, require_person
from daemons.model.change import Operation, applied, touched
from daemons.model.events import GENESIS
from daemons.model.fragment import Fragment, Props
from daemons.settings.running import Agents
from daemons.store import schema
from daemons.store.database import Database
from daemons.store.reader import Reader
from daemons.store.writer import Writer, transact

# The shapes and their libraries are loaded late, so that a command which only reads does not wait for them.
if TYPE_CHECKING:
    from daemons.gate.bulk import BulkShapes
    from daemons.gate.own_shapes import OwnShapes
    from daemons.gate.shapes import Shapes, Violation

T = TypeVar("T")


class _Attempt(NamedTuple, Generic[T]):
    result: T
    head: Props | None
    """The last event that it logged, if any."""
    anchored: bool


def local_time() -> datetime:
    return datetime.now().astimezone()


class Gate:
    def __init__(
        self,
        database: Database,
        anchor: Anchor,
        daemon_names: Callable[[], Iterable[str]],
        *,
        clock: Callable[[], datetime] = local_time,
        ontology: Path | None = None,
        own_shapes: Iterable[Path] = (),
        agents: Agents | None = None,
    ) -> None:
        self.database, self.anchor, self.clock = database, anchor, clock
        self.fence: Callable[[Transaction], None] | None = None
        """Called first in each transaction, to refuse it if this process may not write."""
        self._daemon_names = daemon_names
        self._ontology = ontology or places.shipped("ontology")
        self._prepared, self._agents = False, agents or Agents()
        self.own_shapes = cache(partial(_own_shapes, tuple(own_shapes)))
        """Read when first needed, so that a broken file stops only the writes that it would judge."""

    def faults(self, whole: Fragment) -> set["Violation"]:
        """What would keep a self-contained fragment, such as a file, from being written."""
        return _shapes(self._ontology)[1].violations(whole, [*whole.nodes, *whole.edges])

    def vet(self, reader: Reader, change: Sequence[Operation], tier: Tier) -> None:
        """Raises `Refused` where a person's change would be refused. It writes nothing."""
        before = reader.fragment(*touched(change))
        after = applied(before, change)
        require_sound(reader, _shapes(self._ontology)[0], change, tier, before, after)
        refuse(self.own_shapes().new_faults(reader, before, after))
        if reader.host:
            reader.host.rehearse(change)

    def write(self, actor: Actor, work: Callable[[Transaction], T], *, fenced: bool = True) -> T:
        """Does `work` whole or not at all. It may be called again, so it must have no other effects."""
        if isinstance(actor, Person):
            self.check_name(actor.name)
            if actor.read_only:
                raise Forbidden(f"this token of {actor}'s can only look")
        try:
            return self._commit(actor, work, fenced)
        except Refused as refusal:
            # A stale write met a graph that had moved on, which is no misconduct.
            if isinstance(actor, Machine) and not isinstance(refusal, Stale):
                reason = str(refusal)
                self._commit(
                    actor, lambda tx: tx.log("write.refused", actor.daemon, {"run": actor.run}, reason)
                )
            elif isinstance(actor, Agent) and isinstance(refusal, Forbidden):
                self._note_overreach(actor, str(refusal))
            raise

    def _note_overreach(self, agent: Agent, reason: str) -> None:
        # Within its rate limit, so that it cannot fill the log.
        with suppress(Refused):
            self._commit(agent, lambda tx: tx.log("write.refused", str(agent), {}, reason))

    def migrate(self) -> None:
        """Brings an older graph up to date, and refuses a newer one."""
        versions.migrate(self.database, self.write)

    def check_name(self, name: str) -> None:
        require_person(name, self._daemon_names())

    def _commit(self, actor: Actor, work: Callable[[Transaction], T], fenced: bool = True) -> T:
        shapes, bulk = _shapes(self._ontology)
        migrating = actor is versions.MIGRATOR
        if not self._prepared:
            if not migrating:
                self.migrate()
            schema.prepare(self.database)
            self._prepared = True

        last: _Attempt[T] | None = None

        def attempt(writer: Writer) -> _Attempt[T]:
            nonlocal last
            transaction = Transaction(writer, shapes, bulk, self.own_shapes, actor, self.clock())
            start = transaction.head
            if not migrating:
                versions.require_current(start)
            if self.fence and fenced:
                self.fence(transaction)
            if isinstance(actor, Agent):
                admit(transaction, actor, self._agents.writes_per_hour)
            elif isinstance(actor, Person):
                require_no_agent(writer.reader, actor)
            result = work(transaction)
            transaction.close()
            head = None if transaction.head is start else transaction.head
            last = _Attempt(result, head, bool(head) and self.anchor.may_advance(writer.reader))
            return last

        try:
            done = transact(self.database, attempt)
        except ReplyLost as lost:
            if last is None or last.head is None:
                raise
            done = last if self._was_saved(last.head, lost) else transact(self.database, attempt)
        if done.head and done.anchored:
            self.anchor.advance(done.head)
        return done.result

    def _was_saved(self, head: Props, lost: ReplyLost) -> bool:
        """Asks the log, since a note or an undo that is blindly repeated would be done twice."""

        def look(writer: Writer) -> bool:
            # Once we have the lock, the commit in doubt has ended one way or the other.
            writer.lock_log(GENESIS, schema.SCHEMA_VERSION)
            return is_in_log(head, writer.reader)

        try:
            return transact(self.database, look)
        except DatabaseDown as error:
            raise lost from error


def _own_shapes(files: Iterable[Path]) -> "OwnShapes":
    from daemons.gate.own_shapes import OwnShapes

    return OwnShapes(files)


@cache
def _shapes(folder: Path) -> tuple["Shapes", "BulkShapes"]:
    from daemons.gate.bulk import BulkShapes
    from daemons.gate.shapes import Shapes

    shapes = Shapes(folder)
    return shapes, BulkShapes(shapes)
