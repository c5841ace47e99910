"""An edited file against what it said last time, and against the graph as people have left it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from daemons.files.formats.merge import argument_of, shapes
from daemons.files.importing.difference import Difference, Item, Kind, gist, named, shape_in_words
from daemons.files.importing.origins import Entry, Givers, Record, Reversals, entries, mark, marks, origin
from daemons.files.importing.peoples_work import PeoplesWork, reverses
from daemons.model.change import AddEdge, Operation, RemoveEdge, SetProperty
from daemons.model.fragment import Document, Edge, Fragment, Props, Ref, ends_of
from daemons.model.vocabulary import ARGUMENT, CLAIM, PASSAGE, PROPERTIES

_REMOVED = "it was removed in the graph"


class Revision:
    """All that the file still says. `removal.py` deals with what it no longer says."""

    def __init__(
        self,
        document: Document,
        last: Record,
        graph: Fragment,
        givers: Givers,
        work: PeoplesWork,
        *,
        overwrite: bool,
        unedited: bool,
    ) -> None:
        """In an `unedited` file, whatever differs comes from reading it otherwise than an earlier release."""
        self.document, self.last, self.graph, self.givers = document, last, graph, givers
        self.work, self.overwrite = work, overwrite
        self.reversals: Reversals = {}
        self.new, self.leaving = Fragment(), Fragment()
        self.edits: list[list[Operation]] = []
        """Each is written whole, since half of it could break an argument."""
        self._changed_links: set[Edge] = set()
        self.differences: list[Difference] = []
        self.entries = entries(document)
        """The next record. A conflict keeps its old entry, so that it stays one until it is settled."""
        # What was only kept, and has gone since, is new if the file brings it back.
        self.base = {
            item: entry
            for item, entry in last.entries.items()
            if entry.place is not None or item in graph.nodes or item in graph.edges
        }
        self.was, self.said, self.held = shapes(self.base), shapes(document.edges), shapes(graph.edges)
        self._absent = self._left_absent()
        self._uncited = self._uncited_claims() if unedited else set()
        unwanted = self._cited_only_against_decisions()
        self._postpone(unwanted)
        for ref in document.nodes:
            if ref not in unwanted:
                self._node(ref)
        for edge in document.edges:
            if argument_of(edge) is None:
                self._link(edge)
                self._gain_passage(edge)

    def drop_conflicts(self) -> None:
        """Nobody has changed an unedited file against people's work, so that work stands unasked."""
        self.differences = [found for found in self.differences if found.kind != "conflict"]
        self.entries |= entries(self.document)
        self.reversals = {}

    def note(self, kind: Kind, item: Item, **details: Any) -> None:
        place = self.document.places.get(item) or (self.base[item].place if item in self.base else "")
        self.differences.append(Difference(kind, self.document.file, place or "", named(item), **details))

    def follow(self, claim: Ref, wanted: str) -> None:
        """Moves a claim's `origin`, if it names this file."""
        current = self.graph.nodes[claim].get("origin")
        if current != wanted and str(current).startswith(origin(self.last.file, "")):
            self.edits.append([SetProperty(claim, "origin", current, wanted)])

    def _is_edited(self, item: Item) -> bool:
        if item not in self.base:
            return True
        was, said = self.base[item].marks, self.entries[item].marks
        # A first passage contradicts nothing that was done to its link.
        if was != {key: value for key, value in said.items() if key != PASSAGE or key in was}:
            return True
        return isinstance(item, Ref) and item.label == ARGUMENT and self.was[item] != self.said[item]

    def _left_absent(self) -> set[Ref]:
        """The file's nodes that the graph will still lack: a person removed them, or what they need."""
        missing = {ref for ref in self.document.nodes if ref not in self.graph.nodes}
        absent = {ref for ref in missing if ref in self.base or ref in self.work.removed}
        if self.overwrite:
            edited = [item for item in self.entries if self._is_edited(item)]
            while edited:
                needed = self._needs(edited.pop()) & absent
                absent -= needed
                edited += needed
            return absent
        needed_by = defaultdict(list)
        for ref in missing - absent:
            for end in self._needs(ref):
                needed_by[end].append(ref)
        waiting = list(absent)
        while waiting:
            blocked = set(needed_by[waiting.pop()]) - absent
            absent |= blocked
            waiting += blocked
        return absent

    def _uncited_claims(self) -> set[Ref]:
        """Those that a person took a citation from. It must not return as a newly parted source."""
        lost = self.base.keys() - self.graph.edges.keys()
        return {item.start for item in lost if isinstance(item, Edge) and item.type == "CITES"}

    def _cited_only_against_decisions(self) -> set[Ref]:
        """The sources that would come back with nothing to cite them, since each citation is a conflict."""
        citations = [edge for edge in self.document.edges if edge.type == "CITES"]
        wanted = {edge.end for edge in citations if not self._brings_back(edge)}
        return {edge.end for edge in citations} - wanted - self.graph.nodes.keys()

    def _brings_back(self, edge: Edge) -> bool:
        """Whether a decision removed this link, and the file has taken it up again since its last import."""
        is_new = edge not in self.base and edge not in self.graph.edges
        was_removed = edge in self.work.removed or (edge.type == "CITES" and edge.start in self._uncited)
        return is_new and was_removed and not self.overwrite

    def _needs(self, item: Item) -> set[Ref]:
        if isinstance(item, Edge):
            return {item.start, item.end}
        return {item} | ends_of(self.said.get(item, ()))

    def _blocked(self, item: Item) -> str | None:
        lost = self._needs(item) & self._absent
        if item in lost and item in self.base:
            return _REMOVED
        if item in lost and item in self.work.removed:
            return reverses(self.work.removed[item])
        return f"it needs {min(lost - {item})}, which is not in the graph" if lost - {item} else None

    def _postpone(self, items: Iterable[Item]) -> None:
        for item in items:
            if item not in self.base:
                self.entries.pop(item, None)
            else:
                place = self.entries[item].place if item in self.entries else self.base[item].place
                self.entries[item] = Entry(place, self.base[item].marks)

    def _node(self, ref: Ref) -> None:
        props, shape = self.document.nodes[ref], self.said.get(ref, set())
        if ref in self._absent:
            if self._is_edited(ref):
                self.note("conflict", ref, in_file=gist(props, shape), reason=self._blocked(ref))
                self._postpone([ref, *shape, *self.was.get(ref, ())])
                if ref in self.work.removed and ref not in self.base:
                    self.reversals[ref] = {}
                    self.reversals |= {edge: {} for edge in shape}
            return
        where = origin(self.document.file, self.document.places.get(ref, ""))
        if ref not in self.graph.nodes:
            self.new.nodes[ref] = props | {"origin": where} if ref.label == CLAIM else dict(props)
            self.new.edges |= {edge: self.document.edges[edge] for edge in shape}
            self.note("added", ref, in_file=gist(props, shape))
            return
        if self._is_edited(ref):
            for key in PROPERTIES[ref.label]:
                self._property(ref, key)
            if ref.label == ARGUMENT:
                self._shape(ref)
        if ref.label == CLAIM:
            self.follow(ref, where)

    def _property(self, ref: Ref, key: str) -> None:
        was = self.base[ref].marks.get(key) if ref in self.base else None
        said, held = self.document.nodes[ref].get(key), self.graph.nodes[ref].get(key)
        if mark(said) in (was, mark(held)):
            return
        values = {"key": key, "in_graph": held, "in_file": said}
        if said is None and (other := self.givers.other(ref, self.document.file, key)):
            self.note("kept", ref, **values, reason=f"{other[0]} also gives it")
            return
        decision = self.work.giver(ref, key, held)
        if decision and not self.overwrite and self.work.had_before(ref, key, said):
            self.note("conflict", ref, **values, reason=reverses(decision))
            self.reversals[ref] = (self.reversals.get(ref) or {}) | {key: mark(said)}
        elif mark(held) == was or self.overwrite:
            self.edits.append([SetProperty(ref, key, held, said)])
            self.note("changed", ref, **values)
            return
        else:
            self.note("conflict", ref, **values)
        place, now = self.entries[ref]
        self.entries[ref] = Entry(place, {k: v for k, v in (now | {key: was}).items() if v is not None})

    def _shape(self, ref: Ref) -> None:
        was, said, held = self.was[ref], self.said[ref], self.held[ref]
        if said in (was, held):
            return
        values = {"key": "structure", "in_graph": shape_in_words(held), "in_file": shape_in_words(said)}
        blocked = self._blocked(ref)
        decisions = [self.work.added.get(edge) for edge in sorted(held - said)]
        decisions += [self.work.removed.get(edge) for edge in sorted(said - held)]
        decision = next(filter(None, decisions), None)
        if decision and held == was and not self.overwrite:
            blocked = reverses(decision)
            self.reversals |= {edge: {} if edge in said else None for edge in was ^ said}
        if blocked or (held != was and not self.overwrite):
            self.note("conflict", ref, **values, reason=blocked)
            self._postpone(was | said)
            return
        removed = [RemoveEdge(edge, self.graph.edges[edge]) for edge in sorted(held - said)]
        self.edits.append([*removed, *(AddEdge(e, self.document.edges[e]) for e in sorted(said - held))])
        self.note("changed", ref, **values)

    def _link(self, edge: Edge) -> None:
        said, held = self.document.edges[edge], self.graph.edges.get(edge)
        brought_back = edge.start in self.new.nodes or edge.end in self.new.nodes
        if not (self._is_edited(edge) or brought_back) or (held is not None and marks(held) == marks(said)):
            return
        if self._brings_back(edge):
            decision = self.work.removed.get(edge)
            self.note(
                "conflict", edge, in_file=gist(said), reason=reverses(decision) if decision else _REMOVED
            )
            self._postpone([edge])
            self.reversals[edge] = {}
        elif held is None:
            removed = edge in self.base and not (self.overwrite or brought_back)
            if reason := self._blocked(edge) or (_REMOVED if removed else None):
                if self._is_edited(edge):
                    self.note("conflict", edge, in_file=gist(said), reason=reason)
                    self._postpone([edge])
            else:
                self.new.edges[edge] = said
                self.note("added", edge, in_file=gist(said))
        elif self.overwrite or (edge in self.base and marks(held) == self.base[edge].marks):
            self._change_link(edge, held, said)
        # A link that a person accepted before the file gave it has a provenance, and says the same.
        elif edge in self.base or said.get("value") != held.get("value"):
            self.note("conflict", edge, key="properties", in_graph=held, in_file=said)
            self._postpone([edge])

    def _gain_passage(self, edge: Edge) -> None:
        """A citation that has no passage takes the file's, unless someone took that one away."""
        said, held = self.document.edges[edge], self.graph.edges.get(edge)
        is_first = PASSAGE in said and not (edge in self.base and PASSAGE in self.base[edge].marks)
        if is_first and held is not None and PASSAGE not in held and edge not in self._changed_links:
            self._change_link(edge, held, held | {PASSAGE: said[PASSAGE]})

    def _change_link(self, edge: Edge, held: Props, wanted: Props) -> None:
        self._changed_links.add(edge)
        self.edits.append([RemoveEdge(edge, held), AddEdge(edge, wanted)])
        if held | {PASSAGE: None} == wanted | {PASSAGE: None}:
            self.note("changed", edge, key=PASSAGE, in_graph=held.get(PASSAGE), in_file=wanted.get(PASSAGE))
        else:
            self.note("changed", edge, key="properties", in_graph=held, in_file=wanted)
