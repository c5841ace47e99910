"""What a move's change means for the map as a whole, which its single steps do not show."""

from collections.abc import Sequence
from functools import partial

from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, SetProperty, applied, touched
from daemons.model.debates import Debates
from daemons.model.fragment import Fragment, Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.load import load
from daemons.model.vocabulary import CLAIM, RETIRED
from daemons.review.catalog.pieces import read_debates
from daemons.review.moves.others_words import notes_on_rewording
from daemons.review.moves.spec import MoveSpec
from daemons.review.moves.target import Target
from daemons.store.reader import Reader
from daemons.terminal import listed_briefly, one_line

_MOST_READ, _NAMED, _WIDTH = 20_000, 3, 80


def notes_on(target: Target, spec: MoveSpec, change: Sequence[Operation]) -> list[str]:
    """Ask before the change is made. They are shown before its steps."""
    new = {step.node for step in change if isinstance(step, AddNode)}
    links = (step.edge for step in change if isinstance(step, AddEdge))
    may_join = spec.may_join or any(link.type == "PREMISE_OF" and link.start not in new for link in links)
    if not (may_join or retired_by(change)):
        return [*notes_on_rewording(target.reader, change), *_left_alone(target.reader, change)]
    maps = _before_and_after(target, change)
    if maps is None:
        return [f"Over {_MOST_READ:,} claims are around it, too many to say what it joins or takes along."]
    nodes = touched(change)[0] | {target.claim}
    claims = sorted(ref.id for ref in nodes if ref.label == CLAIM and ref.id in maps[0].claims.index)
    return [*(_joined(*maps, claims) if may_join else ()), *_taken_along(*maps)]


def retired_by(change: Sequence[Operation]) -> set[Ref]:
    return {step.node for step in change if isinstance(step, SetProperty) and step.key == RETIRED}


def taken_off_the_map(target: Target, change: Sequence[Operation]) -> set[Ref] | None:
    """The claims that it retires, and those that hang only on them. None if there are too many to read."""
    if not retired_by(change):
        return set()
    maps = _before_and_after(target, change)
    return {Ref(CLAIM, id_) for id_ in maps[1].retired if id_ not in maps[0].retired} if maps else None


def _before_and_after(
    target: Target, change: Sequence[Operation]
) -> tuple[ArgumentGraph, ArgumentGraph] | None:
    """The debates that the change bears on."""
    reader, (nodes, links) = target.reader, touched(change)
    read = read_debates(reader, nodes, lambda claims: claims if len(claims) <= _MOST_READ else None)
    if read is None:
        return None
    piece = Fragment(read[0].nodes | reader.nodes(nodes), read[0].edges | reader.edges(links))
    return ArgumentGraph.of(piece), ArgumentGraph.of(applied(piece, change))


def _joined(before: ArgumentGraph, after: ArgumentGraph, claims: list[str]) -> list[str]:
    old, new = (Debates(graph, partial(load, graph)) for graph in (before, after))
    numbers = sorted({int(old.of[before.claims.index[claim]]) for claim in claims})
    if len(numbers) < 2:
        return []
    titles = " and ".join(sorted(_quote(old.title(number)) for number in numbers))
    tops = (before.claims.ids[old.tops[number]] for number in numbers)
    apart = len({int(new.of[after.claims.index[top]]) for top in tops if top in after.claims.index}) > 1
    return [
        f"This takes it from one debate to another, between {titles}."
        if apart
        else f"This joins two debates: {titles}."
    ]


def _taken_along(before: ArgumentGraph, after: ArgumentGraph) -> list[str]:
    texts = [
        _quote(gone.text)
        for id_, gone in sorted(after.retired.items())
        if not gone.reason and id_ not in before.retired
    ]
    if not texts:
        return []
    return [f"What hangs only on it leaves the map too: {listed_briefly(texts, _NAMED)}."]


def _left_alone(reader: Reader, change: Sequence[Operation]) -> list[str]:
    """Of a claim that loses its only place."""
    cut = {step.edge for step in change if isinstance(step, RemoveEdge) and step.edge.type == "PREMISE_OF"}
    placed = {step.edge.start for step in change if isinstance(step, AddEdge)}
    claims: set[Ref] = {link.start for link in cut} - placed
    claims -= {link.start for link in reader.edges_at(claims, ("PREMISE_OF",)) if link not in cut}
    return [
        f"{_quote(props['text'])} is left with no parent, as a thesis of its own. "
        "Use move to put it elsewhere, or retire to take it off the map."
        for _, props in sorted(reader.nodes(claims).items())[:_NAMED]
        if "text" in props and RETIRED not in props
    ]


def _quote(text: str) -> str:
    return f"“{one_line(text, _WIDTH)}”"
