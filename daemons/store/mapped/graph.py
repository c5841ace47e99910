"""Their graph in our shape: stored nodes and links, and an argument for each direct link."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations

from daemons.model.fragment import Props
from daemons.model.vocabulary import ARGUMENT, CLAIM, ENDS
from daemons.store.mapped import direct
from daemons.store.mapped.stored import Ids, Link, Node, Stored

MAPPED_ENDS = ENDS | {"ABOUT": ("Finding", "Claim")}


class MappedGraph:
    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self._has_arguments = stored.mapping.argument is not None

    def nodes(self, label: str, ids: Ids = None) -> list[Node]:
        found = self.stored.nodes(label, ids) if label != ARGUMENT or self._has_arguments else []
        if label == ARGUMENT:
            once = {
                step.argument: (key, step) for key, step in direct.steps(self.stored, arguments=ids).items()
            }
            found += [Node(key, [], step.node_props | {"id": id_}, {}) for id_, (key, step) in once.items()]
        return found

    def by_id(self, label: str, ids: Ids) -> dict[str, Props]:
        return {node.props["id"]: node.props for node in self.nodes(label, ids) if "id" in node.props}

    def links(self, type_: str, starts: Ids = None, ends: Ids = None) -> list[Link]:
        stored = self._has_arguments or ARGUMENT not in MAPPED_ENDS[type_]
        found = self.stored.links(type_, MAPPED_ENDS[type_], starts, ends) if stored else []
        if type_ == "PREMISE_OF":
            steps = direct.steps(self.stored, premises=starts, arguments=ends)
            found += [Link(key, step.premise, step.argument, step.props) for key, step in steps.items()]
        elif type_ == "CONTRADICTS":
            held = {(link.start, link.end) for link in found}
            found += [link for link in _rival_links(self.stored, starts, ends) if link[1:3] not in held]
        elif type_ in direct.TYPES:
            steps = direct.steps(self.stored, arguments=starts, conclusions=ends, types=(type_,))
            once = {step.argument: (key, step) for key, step in steps.items()}
            found += [Link(key, id_, step.conclusion, step.target_props) for id_, (key, step) in once.items()]
        return found


def rivals(answers: Iterable[tuple[str, Hashable]]) -> set[tuple[str, str]]:
    """From each answer with its question. A pair comes once, with the lesser id first."""
    by_question = defaultdict(set)
    for answer, question in answers:
        by_question[question].add(answer)
    return {pair for group in by_question.values() for pair in combinations(sorted(group), 2)}


def _rival_links(stored: Stored, starts: Ids, ends: Ids) -> Iterator[Link]:
    """Between answers to one question, where only one can be true. They are not stored, so have no key."""
    if not stored.mapping.exclusive_answers:
        return
    links = stored.links("ANSWERS", (CLAIM, CLAIM), ends if starts is None else starts)
    if starts is not None or ends is not None:
        links = stored.links("ANSWERS", (CLAIM, CLAIM), ends={link.end for link in links})
    for a, b in sorted(rivals((link.start, link.end) for link in links)):
        if (starts is None or a in starts) and (ends is None or b in ends):
            yield Link("", a, b, {})
