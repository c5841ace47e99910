"""Turns operations on people's graph into steps under their names, or refuses what is not valid there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from daemons.errors import Refused, Stale
from daemons.model.change import (
    AddEdge,
    AddNode,
    Operation,
    RemoveEdge,
    RemoveNode,
    RestoreProperty,
    SetProperty,
    inverse,
    item_of,
)
from daemons.model.fragment import Edge, Props, Ref
from daemons.model.steps import as_data
from daemons.model.vocabulary import ARGUMENT, ARGUMENT_TARGETS, AUTHOR, CLAIM, PROPERTIES, RESERVED_LABEL
from daemons.settings.mapping import ABSENT, Mapping, Selector
from daemons.store.mapped import direct
from daemons.store.mapped.graph import MappedGraph
from daemons.store.mapped.names import spelt_provenance
from daemons.store.mapped.peers import in_column_types, peers_of
from daemons.store.mapped.rewiring import rewired
from daemons.store.mapped.stored import OTHER_TYPE, Node, Stored
from daemons.store.queries import Names
from daemons.store.rows import native


class End(NamedTuple):
    key: str
    """Neo4j's, which a node that is yet to be added lacks."""
    named: Props


class Step(NamedTuple):
    op: str
    name: Names
    """The labels of a node, or the type of a link."""
    ends: tuple[End, ...]
    props: Props | None = None
    more: Props | None = None
    key: str = ""
    """Of a link that is there."""

    def data(self) -> Props:
        roles = ("start", "end") if self.op.endswith("link") else ("node", "parent")
        data: Props = {"op": self.op} | {role: end.named for role, end in zip(roles, self.ends, strict=False)}
        data |= {"labels" if isinstance(self.name, tuple) else "type": self.name} if self.name else {}
        data |= {} if self.props is None else {"properties": native(dict(self.props))}
        return dict(as_data(data | (self.more or {})))


class Translator:
    """It only collects the steps. The writer takes each at once, so that later ones see its effect."""

    def __init__(self, stored: Stored) -> None:
        self._stored, self._typed = stored, False
        self.steps: list[Step] = []
        self._sides: dict[Ref, Selector] = {}
        """For each new argument, where its label or a property says which side it is on."""
        self._parents: dict[Ref, Ref] = {}
        self._made: dict[Ref, Node] = {}
        """Added, and not in the database."""
        self._inverses: dict[tuple[type, Ref | Edge, str], Operation] = {}
        """Of what was written to their nodes, which need not read back as it was given."""

    def _take(self, steps: list[Step]) -> None:
        self.steps += steps

    def _take_ours(self, change: Sequence[Operation]) -> None:
        """What concerns only the product's own nodes."""

    def inverse(self, change: Sequence[Operation]) -> list[Operation]:
        pairs = zip(reversed(change), inverse(change), strict=True)
        return [self._inverses.get(_subject(done), plain) for done, plain in pairs]

    def translate(self, change: Sequence[Operation], typed: bool) -> None:
        """With `typed` it is a person's move, and must leave their graph as their own tools expect it."""
        mapping = self._stored.mapping
        added = [operation.edge for operation in change if isinstance(operation, AddEdge)]
        self._sides = {edge.start: side for edge in added if (side := mapping.side(edge.type))}
        self._typed, self._parents = typed, self._find_parents(change, added) if typed else {}
        if typed and mapping.node(CLAIM).from_parent:
            self._require_same_place(change, added)
        folded = {ref for operation in change for ref in _nodes(operation) if is_folded(mapping, ref)}
        inside = [operation for operation in change if not folded.isdisjoint(_nodes(operation))]
        before = direct.steps(self._stored, arguments=[ref.id for ref in folded])
        gone, new = rewired(before, inside)
        # Direct links go first and come last, since a claim at their end may be added or removed between.
        self._link("remove_link", [(before[key].edge, before[key].stored_props, key) for key in gone])
        rest = (operation for operation in change if folded.isdisjoint(_nodes(operation)))
        for (theirs, _), group in groupby(rest, key=lambda op: (_is_theirs(op), type(op))):
            (self._write_theirs if theirs else self._take_ours)(list(group))
        self._link("add_link", [(step.edge, step.stored_props, "") for step in new])

    def _find_parents(self, change: Sequence[Operation], added: list[Edge]) -> dict[Ref, Ref]:
        """For each new node, the claim that it bears on, or else the first that the change names."""
        new = {operation.node for operation in change if isinstance(operation, AddNode)}
        old = [
            ref for operation in change for ref in _nodes(operation) if ref.label == CLAIM and ref not in new
        ]
        above = {edge.start: edge.end for edge in added if edge.type in ("PREMISE_OF", *ARGUMENT_TARGETS)}

        def parent(ref: Ref, seen: frozenset[Ref]) -> Ref | None:
            if ref.label == CLAIM and ref not in new:
                return ref
            aims = (
                Ref(ARGUMENT if type_ == "UNDERCUTS" else CLAIM, link.end)
                for type_ in (ARGUMENT_TARGETS if ref.label == ARGUMENT else ())
                for link in MappedGraph(self._stored).links(type_, starts=[ref.id])
            )
            up = above.get(ref) or next(aims, None)
            return parent(up, seen | {ref}) if up and up not in seen else next(iter(old), None)

        wanted = (ref for ref in new if self._stored.mapping.node(ref.label).from_parent)
        return {ref: found for ref in wanted if (found := parent(ref, frozenset()))}

    def _require_same_place(self, change: Sequence[Operation], added: list[Edge]) -> None:
        """A claim under another parent, and all beneath it, would keep what it has from the old one."""
        new = {operation.node for operation in change if isinstance(operation, AddNode)}
        cut = (operation.edge for operation in change if isinstance(operation, RemoveEdge))
        bearing = ("PREMISE_OF", *ARGUMENT_TARGETS)
        left = {end for edge in cut if edge.type in bearing for end in edge[1:] if end.label == CLAIM}
        joined = {edge.end for edge in added if edge.type in bearing and edge.end.label == CLAIM} - new - left
        if not (left and joined):
            return
        held = self._held([*left, *joined])
        for name in self._stored.mapping.node(CLAIM).from_parent:
            places = {ref: self._place(node, name) for ref, node in held.items()}
            before = [place for ref in left for place in places[ref]]
            for ref in sorted(joined):
                if before and places[ref] and not any(place in before for place in places[ref]):
                    raise Refused(
                        f"{ref.id} has another {name}, and no move changes that of the claims that would "
                        "come under it. Move them in your application"
                    )

    def _place(self, node: Node, name: str) -> list[object]:
        """Its value of a property, or the far ends of its links of a type."""
        if name in self._stored.catalogue.types:
            return list(self._stored.run("far_ends", {"type": name}, key=node.key)[0][0])
        return [node.stored[name]] if name in node.stored else []

    def _write_theirs(self, group: Sequence[Operation]) -> None:
        self._add_nodes([operation for operation in group if isinstance(operation, AddNode)])
        self._link("add_link", [(one.edge, one.props, "") for one in group if isinstance(one, AddEdge)])
        self._remove_links([operation.edge for operation in group if isinstance(operation, RemoveEdge)])
        self._remove_nodes([operation for operation in group if isinstance(operation, RemoveNode)])
        self._set([operation for operation in group if isinstance(operation, SetProperty)])

    def _add_nodes(self, additions: list[AddNode]) -> None:
        steps, copies = [], []
        for addition in additions:
            ref, kind = addition.node, self._stored.kind(addition.node.label)
            usual, links = self._usual(ref) if self._typed else ({}, [])
            label, stored = kind.new(ref.id, addition.props, self._sides.get(ref), usual)
            if self._typed:
                stored = in_column_types(self._stored, ref.label, stored)
                self._require_like_peers(ref.label, [*stored, *links])
            seen = kind.read([label], stored)
            self._made[ref] = Node("", [label], seen, stored)
            labels = (*(RESERVED_LABEL,) * ("daemon" in addition.props), label)
            steps.append(Step("add_node", labels, (self._end(ref, self._made[ref]),), stored))
            self._inverses[_subject(addition)] = RemoveNode(ref, {k: v for k, v in seen.items() if k != "id"})
            copies += [(type_, (ref, self._parents[ref])) for type_ in links]
        self._take(steps)
        held = self._held([ref for _, refs in copies for ref in refs])
        self._take([Step("copy_links", t, tuple(self._end(r, held[r]) for r in refs)) for t, refs in copies])

    def _usual(self, ref: Ref) -> tuple[Props, list[str]]:
        """The values that the mapping gives a new node, and the types of the links to copy to it."""
        names, peers = self._stored.mapping.node(ref.label), peers_of(self._stored, ref.label)
        values: Props = names.new | {key: peers.now(key) for key in names.new_times}
        if ref not in self._parents:
            return values, []
        (parent,) = self._held([self._parents[ref]]).values()
        values |= native({key: parent.stored[key] for key in names.from_parent if key in parent.stored})
        return values, [type_ for type_ in self._copied_types(ref) if self._place(parent, type_)]

    def _copied_types(self, ref: Ref) -> list[str]:
        names = self._stored.mapping.node(ref.label).from_parent
        return [name for name in names if name in self._stored.catalogue.types]

    def _require_like_peers(self, label: str, having: list[str]) -> None:
        theirs, peers = self._stored.kind(label).labels[0], peers_of(self._stored, label)
        if label == AUTHOR:
            raise Refused(f"no move makes a {theirs}, since the accounts here are your application's")
        if "daemon" in having and "daemon" in peers.values:
            raise Refused(f"a {theirs} here has a property 'daemon', which is how the product marks its own")
        if lacking := peers.lacking(having):
            raise Refused(
                f"a new {theirs} would lack {' and '.join(lacking)}, which nearly all the others have. "
                f"In [mapping.{label.lower()}], see `new`, `new_times`, `from_parent` or `optional`"
            )

    def _remove_nodes(self, removals: list[RemoveNode]) -> None:
        held, copied, steps = self._held([removal.node for removal in removals]), [], []
        for removal in removals:
            node = held[removal.node]
            words = self._stored.kind(removal.node.label).respelt(node.stored)
            ends = (self._end(removal.node, node),)
            self._inverses[_subject(removal)] = AddNode(removal.node, removal.props | words)
            # A move removes a node only to put it back elsewhere, and its undo could not restore these.
            copied += [
                Step("drop_links", t, ends) for t in self._copied_types(removal.node) if not self._typed
            ]
            steps.append(Step("remove_node", tuple(node.labels), ends, node.stored))
        self._take(copied)
        self._take(steps)

    def _set(self, settings: list[SetProperty]) -> None:
        held, steps = self._held([setting.node for setting in settings]), []
        for setting in settings:
            kind, node = self._stored.kind(setting.node.label), held[setting.node]
            ends = (self._end(setting.node, node),)
            if isinstance(setting, RestoreProperty):
                steps.append(
                    Step("set", "", ends, {kind.stored_as(setting.key) or setting.key: setting.stored})
                )
                continue
            spelt = kind.setting(setting.key, setting.after)
            spelt = in_column_types(self._stored, setting.node.label, spelt) if self._typed else spelt
            (theirs,), was = spelt, native(dict(node.stored))
            steps.append(Step("set", "", ends, spelt, {"before": {theirs: was.get(theirs)}}))
            now = kind.read(node.labels, {k: v for k, v in (was | spelt).items() if v is not None})
            back = setting.node, setting.key, now.get(setting.key), setting.before
            exact = was.get(theirs) == setting.before and kind.is_plain(setting.key)
            self._inverses[_subject(setting)] = (
                SetProperty(*back) if exact else RestoreProperty(*back, was.get(theirs))
            )
        self._take(steps)

    def _link(self, op: str, links: list[tuple[Edge, Props, str]]) -> None:
        held, steps = self._held([end for edge, _, _ in links for end in edge[1:]]), []
        for (type_, *refs), given, key in links:
            theirs, props = self._stored.mapping.link(type_), spelt_provenance(given, type_)
            props = self._stored.with_other_side_kept(type_, props)
            ends = tuple(self._end(ref, held[ref]) for ref in refs)[:: -1 if theirs.reversed else 1]
            stored_type = props.pop(OTHER_TYPE, theirs.type[0])
            if stored_type not in theirs.type:
                raise Refused(f"the mapping no longer has {stored_type} for {type_}")
            props = theirs.selector.imposed({theirs.swapped(key): value for key, value in props.items()})
            where = {k: props[k] for k in theirs.where}
            props = {k: value for k, value in props.items() if where.get(k) != ABSENT}
            steps.append(Step(op, stored_type, ends, props, {"where": where}, key))
        if op == "add_link":
            self._require_sides([edge for edge, _, _ in links], held)
        self._take(steps)

    def _end(self, ref: Ref, node: Node) -> End:
        kind = self._stored.kind(ref.label)
        label = next((label for label in kind.labels if label in node.labels), kind.labels[0])
        return End(node.key, {"label": label, "key": kind.id, "id": node.stored[kind.id]})

    def _require_sides(self, edges: list[Edge], held: dict[Ref, Node]) -> None:
        """A support written from a node with an attack's label would be read back as an attack."""
        for edge in edges:
            side, node = self._stored.mapping.side(edge.type), held[edge.start]
            if side and not side.holds(node.labels, node.stored):
                having = "".join(f" whose {key} is {value!r}" for key, value in side.defaults.items())
                raise Refused(f"{edge}: here only an argument labelled {side.labels[0]}{having} can do that")

    def _remove_links(self, edges: list[Edge]) -> None:
        groups = defaultdict(set)
        for type_, start, end in edges:
            groups[type_, start.label, end.label].add((start.id, end.id))
        for (type_, start_label, end_label), pairs in groups.items():
            labels = start_label, end_label
            found = self._stored.links(type_, labels, {a for a, _ in pairs}, {b for _, b in pairs})
            found = [link for link in found if (link.start, link.end) in pairs]
            implied = type_ == "CONTRADICTS" and self._stored.mapping.exclusive_answers
            if implied and (left := pairs - {(link.start, link.end) for link in found}):
                raise Refused(
                    f"{' and '.join(min(left))} contradict each other as answers to one question, "
                    "so there is no link to remove"
                )
            if self._typed and type_ == "ASSERTS" and peers_of(self._stored, CLAIM).authored:
                raise Refused("nearly every claim here has an author, so no move takes one away")
            ends = ((Ref(labels[0], link.start), Ref(labels[1], link.end), link) for link in found)
            self._link("remove_link", [(Edge(type_, a, b), link.props, link.key) for a, b, link in ends])

    def _held(self, refs: list[Ref]) -> dict[Ref, Node]:
        wanted = set(refs) - self._made.keys()
        found = [
            (Ref(label, node.props["id"]), node)
            for label in {ref.label for ref in wanted}
            for node in self._stored.nodes(label, [ref.id for ref in wanted if ref.label == label])
        ]
        if len(found) != len(wanted) or len(held := dict(found)) != len(wanted):
            raise Stale(
                f"a write meant for {len(wanted)} nodes met {len(found)}: an id is missing or used twice"
            )
        return held | {ref: self._made[ref] for ref in refs if ref in self._made}


def is_folded(mapping: Mapping, ref: Ref) -> bool:
    """Whether it is an argument that has no node of its own."""
    is_direct = ref.label == ARGUMENT and mapping.has_direct_links
    return is_direct and (mapping.argument is None or direct.conclusion_of(ref.id) is not None)


def _subject(operation: Operation) -> tuple[type, Ref | Edge, str]:
    return type(operation), item_of(operation), operation.key if isinstance(operation, SetProperty) else ""


def _nodes(operation: Operation) -> Iterator[Ref]:
    item = item_of(operation)
    yield from (item,) if isinstance(item, Ref) else (item.start, item.end)


def _is_theirs(operation: Operation) -> bool:
    return any(ref.label in PROPERTIES for ref in _nodes(operation))
