"""Renders typed operations to Cypher. The import linter lets only the gate come here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, TypeVar

import neo4j

from daemons.errors import Stale
from daemons.model.change import (
    AddEdge,
    AddNode,
    Operation,
    RemoveEdge,
    RemoveNode,
    SetProperty,
    inverse,
    touched,
)
from daemons.model.events import LOG
from daemons.model.fragment import Props, Ref
from daemons.model.vocabulary import RESERVED_LABEL
from daemons.settings.mapping import Mapping
from daemons.store.database import Database
from daemons.store.failures import within_memory
from daemons.store.mapped.reader import MappedReader
from daemons.store.mapped.stored import Stored
from daemons.store.mapped.writer import MappedWriter
from daemons.store.native_reader import NativeReader
from daemons.store.queries import VERDICT, Names, labels, query
from daemons.store.reader import Reader, by_label
from daemons.store.rows import native

T = TypeVar("T")
_Statement = tuple[str, tuple[tuple[str, Names], ...]]

# A frozen process would otherwise hold the log's lock, and so every other writer, for ever.
_TIME_LIMIT_SECONDS = 120
_FINDING_LABELS = {"flag": "Flag", "propose": "Proposal"}


class Writer:
    def __init__(self, transaction: neo4j.ManagedTransaction, mapping: Mapping | None) -> None:
        self._transaction = transaction
        # Both share what has been read, so that a write makes the reader forget it.
        stored = mapping and Stored(transaction, mapping)
        self.reader: Reader = MappedReader(transaction, stored) if stored else NativeReader(transaction)
        self._mapped = stored and MappedWriter(transaction, stored, self._write)

    def lock_log(self, genesis: str, schema_version: int) -> tuple[Props, int]:
        """The head of the log, once no other writer has it, and the server's clock in milliseconds."""
        result = self._transaction.run(
            query("write/lock_log"), genesis=genesis, schema_version=schema_version
        )
        head, clock = result.single(strict=True)
        self.reader.known.nodes[LOG] = {key: value for key, value in native(head).items() if key != "id"}
        return head, clock

    def lock(self, refs: Iterable[Ref]) -> None:
        refs = set(refs)
        self.reader.known.forget(refs)
        for label, ids in by_label(sorted(refs)).items():
            if self._mapped:
                self._mapped.lock(label, ids)
            else:
                self._transaction.run(query("write/lock_nodes", label=labels(label)), ids=ids).consume()

    def write(self, change: Sequence[Operation], *, typed: bool = False) -> None:
        """With `typed`, what is written to a mapped graph is made like what is there, or is refused."""
        self.reader.known.forget(touched(change)[0])
        if self._mapped:
            self._mapped.translate(change, typed)
        else:
            self._write(change)

    def inverse(self, change: Sequence[Operation]) -> list[Operation]:
        return self._mapped.inverse(change) if self._mapped else inverse(change)

    def _write(self, change: Sequence[Operation]) -> None:
        # Neighbours of one kind do not depend on each other, so each label's can go in one statement.
        for _, neighbours in groupby(change, key=type):
            batches: dict[_Statement, list[Any]] = defaultdict(list)
            for statement, row in map(_rendered, neighbours):
                batches[statement].append(row)
            for (name, names), rows in batches.items():
                self._run(name, dict(names), rows)

    def _run(self, name: str, names: dict[str, Names], rows: list[Any]) -> None:
        count = self._transaction.run(query(f"write/{name}", **names), rows=rows).single(strict=True)[0]
        if count == len(rows):
            return
        if name == "remove_nodes" and (attached := self.reader.attached(names["label"][-1], rows)):
            raise Stale(
                "; ".join(f"{id_} is linked by {type_} with {other}" for id_, type_, other in attached)
            )
        raise Stale(f"a write meant for {len(rows)} items met {count}: an id is missing or used twice")


def transact(database: Database, work: Callable[[Writer], T]) -> T:
    """`work` may be called again after a passing failure, so it must have no side effects."""

    @neo4j.unit_of_work(timeout=_TIME_LIMIT_SECONDS)
    def attempt(transaction: neo4j.ManagedTransaction) -> T:
        with within_memory():
            return work(Writer(transaction, database.mapping))

    database.require_room()
    with database.session() as session:
        return session.execute_write(attempt)


def _rendered(operation: Operation) -> tuple[_Statement, Any]:
    match operation:
        case AddNode(node, props):
            return ("add_nodes", (("label", _new_labels(node.label, props)),)), {**props, "id": node.id}
        case RemoveNode(node):
            return ("remove_nodes", (("label", labels(node.label)),)), node.id
        case SetProperty(node, key, _, after) if node.label == VERDICT:
            return ("answer_verdicts", ()), (node.id, {key: after})
        case SetProperty(node, key, _, after):
            return ("set_properties", (("label", labels(node.label)),)), (node.id, {key: after})
        case AddEdge((type_, start, end), props) | RemoveEdge((type_, start, end), props):
            names = (("type", type_), ("start", labels(start.label)), ("end", labels(end.label)))
            name = "add_edges" if isinstance(operation, AddEdge) else "remove_edges"
            return (name, names), (start.id, end.id, props)
    raise TypeError(operation)


def _new_labels(label: str, props: Props) -> tuple[str, ...]:
    if label == "Finding":
        return (*labels(label), _FINDING_LABELS[props["tier"]])
    return (RESERVED_LABEL, label) if "daemon" in props else labels(label)
