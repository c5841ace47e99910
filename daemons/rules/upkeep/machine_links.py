"""Brings the links that `upkeep` has written in line with those that it would write now."""

from collections.abc import Iterator, Mapping, Sequence

from daemons.model.change import AddEdge, Operation, RemoveEdge
from daemons.model.fragment import Edge, Props
from daemons.rules.spec import Commit, Scene

NAME = "upkeep"
_PER_COMMIT = 500


def stored(scene: Scene, type_: str) -> tuple[dict[Edge, Props], list[Edge]]:
    """The links that are this daemon's to remove, and those that are not. Broken nodes' are left out."""
    ours, theirs, find = {}, [], scene.graph.find
    for link, props in scene.stored_links.items():
        if link.type == type_ and find(link.start) is not None and find(link.end) is not None:
            if props.get("daemon") == NAME and "accepted_by" not in props:
                ours[link] = props
            else:
                theirs.append(link)
    return ours, theirs


def commits(outdated: Mapping[Edge, Props], lacking: Mapping[Edge, Props]) -> Iterator[Commit]:
    # Removals go first and apart: a link may be in both, and a run cut short must leave no claim too many.
    yield from _in_parts([RemoveEdge(link, outdated[link]) for link in sorted(outdated)])
    yield from _in_parts([AddEdge(link, lacking[link]) for link in sorted(lacking)])


def _in_parts(change: Sequence[Operation]) -> Iterator[Commit]:
    return (Commit(tuple(change[i : i + _PER_COMMIT])) for i in range(0, len(change), _PER_COMMIT))
