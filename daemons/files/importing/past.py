"""All that a file may say of items whose ids it does not spell out.

That is what it said at its last import, and what decisions have made of that, since `patch` may have written
any of it. So a patched file needs no note of the ids that moves gave.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from daemons.files.importing.origins import Record, mark
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, SetProperty, touched
from daemons.model.fragment import Edge, Ref, ends_of
from daemons.model.vocabulary import ARGUMENT, CLAIM

WORDINGS = ("text", "url", "doi", "title", "name")
"""The properties that tell which claim, source or author is meant, the most telling first."""


class Past:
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
