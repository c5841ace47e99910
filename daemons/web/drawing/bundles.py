"""The arguments of an excerpt, with parallel ones taken together."""

from collections import defaultdict
from dataclasses import dataclass

from daemons.api.claims import Excerpt, Subject
from daemons.model.fragment import Edge, Ref
from daemons.model.vocabulary import ARGUMENT_TARGETS


@dataclass(frozen=True)
class Bundle:
    """Arguments with the same premises, target and part in the finding. `aim` is the first one's."""

    aim: Edge
    arguments: tuple[Ref, ...]
    premises: tuple[Ref, ...]
    size: int
    """How many premises each has, read or not."""
    involved: bool


def bundles(subject: Subject, excerpt: Excerpt) -> list[Bundle]:
    premises = defaultdict(list)
    for link in sorted(excerpt.edges):
        if link.type == "PREMISE_OF":
            premises[link.end].append(link)
    named = {*subject.links, *subject.proposed.edges}
    alike = defaultdict(list)
    for aim in sorted(link for link in excerpt.edges if link.type in ARGUMENT_TARGETS):
        links = [aim, *premises[aim.start]]
        parts = tuple((link in named, str(link) in subject.cuts) for link in links)
        partly_read = aim.start if (aim.start, "PREMISE_OF", "in") in excerpt.unread else None
        alike[aim.type, aim.end, tuple(link.start for link in links[1:]), parts, partly_read].append(aim)
    return [
        Bundle(
            aim=aims[0],
            arguments=tuple(aim.start for aim in aims),
            premises=claims,
            size=excerpt.unread.get((aims[0].start, "PREMISE_OF", "in"), len(claims)),
            involved=any(is_named for is_named, _ in parts),
        )
        for (_, _, claims, parts, _), aims in alike.items()
    ]
