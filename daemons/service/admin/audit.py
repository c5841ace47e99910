"""What other tools have broken: the whole graph against the shapes, a page at a time. Writes nothing."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from daemons import places
from daemons.gate.bulk import BulkShapes
from daemons.gate.own_shapes import OwnShapes
from daemons.gate.shapes import Shapes
from daemons.model.fragment import Edge, Fragment, Props, Ref, edge
from daemons.model.vocabulary import ARGUMENT, MACHINE_EDGES, PROPERTIES, RESERVED_LABEL
from daemons.progress import Progress, unwatched
from daemons.review.life import LOGGED_STATUS
from daemons.store.database import Database
from daemons.store.queries import labels
from daemons.store.reader import ALL_ENDS
from daemons.store.rows import AuditedNode

T = TypeVar("T")
PAGE = 20_000
_OURS = [*PROPERTIES, RESERVED_LABEL]
_UNACCEPTED = "a daemon made it, and nobody accepted it"


class Fault(NamedTuple):
    item: str
    message: str
    value: str | None = None


class Audit:
    def __init__(
        self, database: Database, progress: Progress = unwatched, own: OwnShapes | None = None
    ) -> None:
        self._database, self._progress = database, progress
        self._shapes = Shapes(places.shipped("ontology"))
        self._bulk = BulkShapes(self._shapes)
        self._own = own or OwnShapes()
        self.unchecked: list[str] = []
        """Filled as `faults` is read."""

    def faults(self) -> Iterator[Fault]:
        for label in _OURS:
            yield from self._nodes(label)
        for type_ in ALL_ENDS:
            yield from self._edges(type_)
        yield from self._other_edges()
        yield from self._statuses()
        for (id_,) in self._database.read(lambda reader: reader.rows("audit_deleted")):
            yield Fault(f"Finding {id_}", "it was deleted, but a decision on it stands until `daemons undo`")
        for label in sorted(self._own.labels):
            yield from self._by_own_shapes(label)

    def _by_own_shapes(self, label: str) -> Iterator[Fault]:
        rows = self._all_nodes(label, f"{label} by your shapes")
        refs = (Ref(label, id_) for row in rows if isinstance(id_ := row.props.get("id"), str))
        while page := list(islice(refs, PAGE)):
            for item, message, value in self._database.read(partial(self._own.stored_faults, refs=page)):
                yield Fault(str(item), message, f"{value!r:.80}" if value else None)

    def _all_nodes(self, label: str, what: str) -> Iterator[AuditedNode]:
        total = self._database.read(lambda reader: reader.count_nodes(label))
        return self._paged(what, total, lambda reader, **page: reader.audit_nodes(label, **page))

    def _paged(self, what: str, total: int, read: Callable[..., list[T]]) -> Iterator[T]:
        # An odd number of pages keeps them even where items were created in pairs.
        pages = -(-total // PAGE) | 1 if total else 0
        for page in range(pages):
            yield from self._database.read(partial(read, page=page, pages=pages))
            self._progress(f"Auditing {what}", total * (page + 1) // pages, total)

    def _nodes(self, label: str) -> Iterator[Fault]:
        for id_, times in self._database.read(lambda reader: reader.audit_repeated_ids(label)):
            yield Fault(f"{label} {id_}", f"{times} nodes have this id")
        for row in self._all_nodes(label, label):
            if label in PROPERTIES:
                yield from self._node(label, row)
            elif (own := self._label(row.labels)) not in PROPERTIES:
                yield from self._node(own, row)

    def _label(self, held: list[str]) -> str:
        """The label by which the shapes know a node of ours."""
        known = [one for one in held if one not in ("Flag", "Proposal") and self._shapes.covers(one)]
        return min(known, key=lambda one: one not in PROPERTIES, default=RESERVED_LABEL)

    def _node(self, label: str, row: AuditedNode) -> Iterator[Fault]:
        props = row.props
        id_ = props.pop("id", None)
        named = isinstance(id_, str)
        item = f"{label} {id_}" if named and id_.strip() else f"{label} (Neo4j node {row.key})"
        if not named:
            yield Fault(item, "it has no id") if id_ is None else Fault(item, "id must be text", repr(id_))
        ref = Ref(label, id_ if named else "unnamed")
        alone = _with_links(ref, row.premised, row.aims) if label == ARGUMENT else Fragment()
        alone.nodes[ref] = props
        yield from self._judged(item, alone, ref, props)
        if label in PROPERTIES:
            yield from (Fault(item, said) for said in _marking(RESERVED_LABEL in row.labels, props))

    def _edges(self, type_: str) -> Iterator[Fault]:
        start, end = ALL_ENDS[type_]
        one = Edge(type_, Ref(start, "start"), Ref(end, "end"))
        ends: dict[Ref, Props] = {one.start: {}, one.end: {}}
        bare = not self._bulk.faults_of(Fragment(ends, {one: {}}), one)
        total = self._database.read(lambda reader: reader.count_edges(type_))
        for row in self._paged(type_, total, lambda r, **page: r.audit_edges(type_, bare=bare, **page)):
            item, props = f"{row.start or '?'}:{type_}:{row.end or '?'}", row.props
            for side, wanted, held in (("start", start, row.start_labels), ("end", end, row.end_labels)):
                if not set(labels(wanted)).issubset(held):
                    message = (
                        f"an edge of this type must {side} at a node labelled {':'.join(labels(wanted))}"
                    )
                    yield Fault(item, message, ":".join(held) or "no label")
            yield from self._judged(item, Fragment(ends, {one: props}), one, props)
            if type_ not in MACHINE_EDGES and "daemon" in props and "accepted_by" not in props:
                yield Fault(item, _UNACCEPTED)

    def _judged(self, name: str, alone: Fragment, item: Ref | Edge, props: Props) -> Iterator[Fault]:
        for message, key in sorted(self._bulk.faults_of(alone, item)):
            yield Fault(name, message, None if key is None else f"{props[key]!r:.80}")

    def _other_edges(self) -> Iterator[Fault]:
        for type_, count, machine in self._database.read(lambda reader: reader.audit_other_edges()):
            if machine:
                yield Fault(f"{type_} edges", f"no shape covers this type, and {machine:,} name a daemon")
            if count > machine:
                self.unchecked.append(f"edges of your own type {type_}: {count - machine:,}")

    def _statuses(self) -> Iterator[Fault]:
        # A decision that commits during a read shows as a mismatch, but not as the same one twice.
        read = partial(self._database.read, lambda r: r.rows("audit_statuses", implied=LOGGED_STATUS))
        suspects = read()
        seen = {repr(row) for row in suspects}
        for row in read() if suspects else ():
            if repr(row) in seen:
                id_, status, kind, seq = row
                logged = (
                    f"event {seq} left it {LOGGED_STATUS[kind]}" if kind else "the log has no event about it"
                )
                yield Fault(f"Finding {id_}", f"its status was set by hand: {logged}", repr(status))


def _with_links(argument: Ref, premised: bool, aims: list[str]) -> Fragment:
    """An argument's edges, with stand-ins at their far ends. Those ends are judged in their own turn."""
    far = f"not {argument.id}"
    edges = [edge(argument.id, type_, f"{far} {i}") for i, type_ in enumerate(aims[:2])]
    edges += [edge(far, "PREMISE_OF", argument.id)] * premised
    return Fragment({end: {} for one in edges for end in (one.start, one.end)}, {one: {} for one in edges})


def _marking(labelled: bool, props: Props) -> Iterator[str]:
    """Where the label and the provenance of a claim, argument, author or source disagree."""
    if "daemon" not in props:
        if labelled:
            yield f"it is labelled {RESERVED_LABEL}, but names no daemon"
        return
    if not labelled:
        yield f"it names a daemon, but is not labelled {RESERVED_LABEL}"
    if "accepted_by" not in props:
        yield _UNACCEPTED
