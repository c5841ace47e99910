"""What people's decisions and edits did: an older file must not reverse it, and a patched one may say it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from daemons.files.importing.difference import Item
from daemons.files.importing.origins import Record, mark
from daemons.model.change import (
    AddEdge,
    AddNode,
    Operation,
    RemoveEdge,
    SetProperty,
    inverse,
    item_of,
    touched,
)
from daemons.model.fragment import Edge, Props, Ref, ends_of
from daemons.model.vocabulary import ARGUMENT, CLAIM
from daemons.review import ledger
from daemons.store.reader import Reader

Values = dict[tuple[Ref, str], dict[str | None, Props]]
"""For a property, the mark of each value with its decision."""
WORDINGS = ("text", "url", "doi", "title", "name")
"""The properties that tell which claim, source or author is meant, the most telling first."""


class PeoplesWork:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.added: dict[Item, Props] = {}
        self.removed: dict[Item, Props] = {}
        """Each item with the decision that last added or removed it."""
        self._given: Values = defaultdict(dict)
        self._replaced: Values = defaultdict(dict)
        decided = self._changes(imports=False)
        self.changes = [change for _, change in decided]
        """Those of all decisions, even undone ones."""
        for decision, operation in _standing(decided):
            item = item_of(operation)
            if isinstance(operation, SetProperty):
                self._given[operation.node, operation.key][mark(operation.after)] = decision
                self._replaced[operation.node, operation.key][mark(operation.before)] = decision
            elif isinstance(operation, AddNode | AddEdge):
                self.added[item] = decision
                self.removed.pop(item, None)
            else:
                self.removed[item] = decision
                self.added.pop(item, None)

    def giver(self, node: Ref, key: str, value: object) -> Props | None:
        """The decision that gave a property this value."""
        return self._given.get((node, key), {}).get(mark(value))

    def had_before(self, node: Ref, key: str, value: object) -> bool:
        """Whether a decision or an import has replaced this value. Any other is a new edit of the file."""
        if mark(value) in self._replaced.get((node, key), ()):
            return True
        return (node, key, mark(value)) in self._replaced_by_imports

    @cached_property
    def _replaced_by_imports(self) -> set[tuple[Ref, str, str | None]]:
        return {
            (operation.node, operation.key, mark(operation.before))
            for _, operation in _standing(self._changes(imports=True))
            if isinstance(operation, SetProperty)
        }

    def _changes(self, *, imports: bool) -> list[tuple[Props, list[Operation]]]:
        decisions = ledger.applied(self._reader, imports=imports)
        return [(decision, inverse(ledger.inverse_of(decision))) for decision in decisions]


def _standing(changes: list[tuple[Props, list[Operation]]]) -> Iterator[tuple[Props, Operation]]:
    for decision, change in changes:
        if "undone_at" not in decision:
            yield from ((decision, operation) for operation in change)


def reverses(decision: Props) -> str:
    """The reason for a conflict."""
    act = decision.get("move", decision["verdict"])
    return f"it would reverse {decision['by']}'s {act}, {decision['finding']}"


class Past:
    """All that a file may say of items whose ids it does not spell out.

    That is what it said at its last import, and what decisions have made of that, since `patch` may have
    written any of it. So a patched file needs no note of the ids that moves gave.
    """

    def __init__(self, last: Record, changes: Iterable[Sequence[Operation]]) -> None:
        """`changes` are those of all decisions, oldest first. Undone ones are among them."""
        self.last = last
        self.added: set[Ref] = set()
        """The claims and arguments that decisions added."""
        self.links: dict[Edge, None] = {}
        """Those that decisions added or removed, the oldest first."""
        given: dict[Ref, set[str | None]] = defaultdict(set)
        own = {ref for ref in last.nodes if ref.label in (CLAIM, ARGUMENT)}
        for change in changes:
            is_own = not own.isdisjoint(touched(change)[0])
            for operation in change:
                match operation:
                    case AddNode(node, props):
                        given[node] |= {mark(props[key]) for key in WORDINGS if key in props}
                        if is_own and node.label in (CLAIM, ARGUMENT):
                            self.added.add(node)
                            own.add(node)
                    case SetProperty(node, key, _, after) if key in WORDINGS and after is not None:
                        given[node].add(mark(after))
                    case AddEdge(edge) | RemoveEdge(edge) if is_own:
                        self.links[edge] = None
        # An author or a source may have come with a decision on another file's claim.
        near = own | last.nodes | ends_of(self.links)
        self.wordings = {ref: marks for ref, marks in given.items() if ref in near}
        """The marks of the words, addresses and names that decisions gave."""
        if not last.scope:
            # A file with no prefix gives ids of its own, and those are never guessed at.
            self.links, self.wordings = {}, {}
