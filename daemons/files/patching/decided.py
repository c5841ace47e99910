"""What people's decisions have touched, and what the graph says of it now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from daemons.files.carrying import standing_decisions
from daemons.files.formats.merge import argument_of, shapes
from daemons.files.formats.native.exportable import exportable
from daemons.files.importing.origins import mark
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, SetProperty, inverse, touched
from daemons.model.fragment import Edge, Fragment, Ref, ends_of
from daemons.model.vocabulary import ARGUMENT, CLAIM, ENDS, PROPERTIES
from daemons.review.ledger import applied, inverse_of
from daemons.store.reader import Reader


class Property(NamedTuple):
    node: Ref
    key: str


Subject = Property | Edge | Ref
"""A property, a link, an argument with its premises and target, or a new claim that is no premise."""


@dataclass
class Decided:
    """An undone decision counts as touching too: a file that took it must lose it again."""

    graph: Fragment = field(default_factory=Fragment)
    subjects: dict[Subject, None] = field(default_factory=dict)
    """In the order of the decisions."""
    values: dict[Property, set[str | None]] = field(default_factory=lambda: defaultdict(set))
    """The marks of the values that decisions gave. An earlier patch may have written any of them."""
    added: set[Ref | Edge] = field(default_factory=set)
    shapes: dict[Ref, set[Edge]] = field(default_factory=dict)
    changes: list[Sequence[Operation]] = field(default_factory=list)
    judged: set[Ref] = field(default_factory=set)
    """What rejections and confirmations name. In another graph they hold only under the same ids."""

    def take(self, change: Sequence[Operation]) -> None:
        self.changes.append(change)
        for operation in change:
            match operation:
                case SetProperty(node, key, _, after) if key in PROPERTIES.get(node.label, ()):
                    self.subjects[Property(node, key)] = None
                    self.values[Property(node, key)].add(mark(after))
                case AddEdge(edge) | RemoveEdge(edge) if edge.type in ENDS:
                    self.subjects[argument_of(edge) or edge] = None
                    if isinstance(operation, AddEdge):
                        self.added.add(edge)
                case AddNode(node):
                    self.added.add(node)
                    if node.label == CLAIM:
                        self.subjects[node] = None


def read_decided(reader: Reader) -> Decided:
    decided, every = Decided(), []
    for decision in applied(reader):
        change = inverse(inverse_of(decision))
        decided.take(change)
        every += change
    nodes, edges = touched(every)
    edges = {edge for edge in edges if edge.type in ENDS}
    nodes |= ends_of(edges)
    # An argument is only whole with its links, and an undercut with all of the argument that it aims at.
    while beyond := reader.edges_at([ref for ref in nodes if ref.label == ARGUMENT]).keys() - edges:
        edges |= beyond
        nodes |= ends_of(beyond)
    decided.graph = exportable(
        Fragment(reader.nodes(r for r in nodes if r.label in PROPERTIES), reader.edges(edges))
    )
    decided.shapes = dict(shapes(decided.graph.edges))
    findings = (standing.finding for standing in standing_decisions(reader))
    decided.judged = {ref for finding in findings if finding for ref in finding.nodes()}
    return decided
