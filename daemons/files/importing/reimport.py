"""Works out what edited files change in the graph. It only reads."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from daemons.errors import BadInput
from daemons.files.formats.merge import Merger, in_scope, refs_to_fetch
from daemons.files.importing import origins
from daemons.files.importing.batches import batches, edit_batches, removal_batches
from daemons.files.importing.difference import Difference, named
from daemons.files.importing.origins import Givers, Record, Source
from daemons.files.importing.peoples_work import Past, PeoplesWork
from daemons.files.importing.plan import Plan
from daemons.files.importing.removal import Removal
from daemons.files.importing.revision import Revision
from daemons.files.importing.rewording import with_carried_over, with_former_ids, with_former_sources
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty
from daemons.model.fragment import Document, Edge, Fragment, Ref
from daemons.model.vocabulary import ARGUMENT, CLAIM, ENDS
from daemons.store.reader import Reader

Edited = tuple[Source, Record]


@dataclass
class Update:
    """What one edited file comes to."""

    source: Source
    last: Record
    entries: origins.Entries
    differences: list[Difference]
    additions: list[list[Operation]]
    changes: list[list[Operation]]
    reversals: origins.Reversals


def plan_updates(
    reader: Reader, edited: Sequence[Edited], pinned: dict[Ref, str], unwritten: Plan | None, overwrite: bool
) -> tuple[list[Update], list[str]]:
    """The updates and the errors. `unwritten` is what new files would have added by now, in a dry run."""
    edited = [
        (replace(source, document=with_former_sources(in_scope(source.document, last.scope), last)), last)
        for source, last in edited
    ]
    graph, pinned = _surroundings(reader, edited), dict(pinned)
    givers = Givers(lambda: origins.every_record(reader))
    if unwritten:
        graph = Fragment(unwritten.new.nodes | graph.nodes, unwritten.new.edges | graph.edges)
        for source in unwritten.sources:
            givers.now_gives(source.document)
    work = PeoplesWork(reader)
    matched = [with_former_ids(source.document, Past(last, work.changes), graph) for source, last in edited]
    decided = reader.fragment({ref for document in matched for ref in document.kept} - graph.nodes.keys())
    graph = Fragment(decided.nodes | graph.nodes, decided.edges | graph.edges)
    merger, settled, updates, errors = Merger(graph), [], [], []
    for (source, last), said in zip(edited, matched, strict=True):
        try:
            document = merger.settle_again(said, last.nodes)
        except BadInput as error:
            errors.append(str(error))
            continue
        merger.know(document)
        givers.now_gives(document, last.file)
        settled.append((replace(source, document=document), last))
        gone = (last.nodes - document.nodes.keys()) & graph.nodes.keys()
        graph.edges |= _attachments(reader, gone)
        pinned |= {ref: "it was given another label in the graph" for ref in gone if not reader.is_plain(ref)}
    graph.edges |= reader.edges(
        e for s, _ in settled for e in s.document.edges if e not in graph.edges and e.start in graph.nodes
    )
    removed: set[str] = set()
    draft = _Draft(graph)
    for source, last in settled:
        piece = draft.around(source.document, last)
        unedited = last.is_of(source)
        revision = Revision(
            source.document,
            last,
            piece,
            givers,
            work,
            overwrite=overwrite and not unedited,
            unedited=unedited,
        )
        Removal(revision, pinned).settle()
        if unedited:
            revision.drop_conflicts()
        additions = list(batches(revision.new, []))
        changes = [*edit_batches(revision.edits), *removal_batches(revision.leaving)]
        differences = with_carried_over(reader, source.document, revision.differences)
        updates.append(
            Update(source, last, revision.entries, differences, additions, changes, revision.reversals)
        )
        draft.take(chain(*additions, *changes))
        removed |= {*map(named, revision.leaving.nodes), *map(named, revision.leaving.edges)}
    for update in updates:
        # What one file had to leave for another's sake, that other may have removed.
        update.differences = [d for d in update.differences if d.kind != "kept" or d.item not in removed]
    return updates, errors


class _Draft:
    """The graph as the files so far will leave it. Each file sees its own piece, so time stays linear."""

    def __init__(self, graph: Fragment) -> None:
        self._graph = graph
        self._at: dict[Ref, set[Edge]] = defaultdict(set)
        for edge in graph.edges:
            self._index(edge)

    def around(self, document: Document, last: Record) -> Fragment:
        refs = last.nodes | document.nodes.keys()
        links = {*document.edges, *(item for item in last.entries if isinstance(item, Edge))}
        for ref in refs:
            if ref.label == ARGUMENT or ref not in document.nodes:
                links |= self._at[ref]
        nodes, edges = self._graph.nodes, self._graph.edges
        return Fragment({r: nodes[r] for r in refs if r in nodes}, {e: edges[e] for e in links if e in edges})

    def take(self, change: Iterable[Operation]) -> None:
        nodes, edges = self._graph.nodes, self._graph.edges
        for operation in change:
            match operation:
                case AddNode(ref, props):
                    nodes[ref] = props
                case RemoveNode(ref):
                    del nodes[ref]
                case AddEdge(edge, props):
                    edges[edge] = props
                    self._index(edge)
                case RemoveEdge(edge):
                    del edges[edge]
                case SetProperty(ref, key, _, value):
                    nodes[ref] = {k: v for k, v in (nodes[ref] | {key: value}).items() if v is not None}

    def _index(self, edge: Edge) -> None:
        self._at[edge.start].add(edge)
        self._at[edge.end].add(edge)


def _surroundings(reader: Reader, edited: Sequence[Edited]) -> Fragment:
    refs = {ref for source, last in edited for ref in (*refs_to_fetch(source.document), *last.nodes)}
    return reader.fragment(refs, {e for _, last in edited for e in last.entries if isinstance(e, Edge)})


def _attachments(reader: Reader, refs: set[Ref]) -> dict[Edge, dict[str, object]]:
    """Every edge that the product knows of at these nodes, a machine's included."""
    edges = reader.edges_at(refs, tuple(ENDS))
    if claims := [ref.id for ref in refs if ref.label == CLAIM]:
        edges |= reader.findings_about(claims)
    return edges
