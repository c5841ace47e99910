"""What is in the database and hidden from the daemons, so that their silence about it misleads nobody."""

from collections.abc import Iterator

from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, ENDS, SOURCE
from daemons.settings.mapping import Mapping, NodeNames
from daemons.store import survey
from daemons.store.database import Database
from daemons.store.survey import Shape

_LISTED = 8


def unseen(database: Database, graph: ArgumentGraph | None = None) -> Iterator[str]:
    """A line for each kind. Nodes can be counted only against a graph that has been read."""
    for label, nodes in graph.nodes.items() if graph else ():
        if label in (CLAIM, AUTHOR, SOURCE):
            stored = database.read(lambda reader: reader.count_nodes(label))  # noqa: B023
            if (unfit := stored - len(nodes)) > 0:
                want = "a text or an id" if label == CLAIM else "an id"
                yield f"{label.lower()}s skipped for want of {want} of their own: {unfit:,}"
    if shapes := unseen_links(database, database.mapping):
        named = sorted({f"{s.type} from {_spelt(s.start)} to {_spelt(s.end)}" for s in shapes})
        more = [f"and {len(named) - _LISTED:,} more"] * (len(named) > _LISTED)
        yield f"relationships that [mapping] would have to name: {', '.join(named[:_LISTED] + more)}"


def unseen_links(database: Database, mapping: Mapping | None) -> list[Shape]:
    """Those at a claim or an argument, in a sample of each type."""
    names = mapping or Mapping(argument=NodeNames())
    argued = {*names.labels(CLAIM), *(names.labels(ARGUMENT) if names.argument else ())}
    ways = [(type_, ends) for type_, ends in ENDS.items() if names.argument or ARGUMENT not in ends]
    if mapping and mapping.has_direct_links:
        ways += [(type_, (CLAIM, CLAIM)) for type_ in ("SUPPORTS", "ATTACKS")]
    shapes = survey.link_shapes(database, sorted({key for one in names.links.values() for key in one.where}))
    return [
        shape
        for shape in shapes
        if not argued.isdisjoint(shape.start + shape.end) and not any(_fits(shape, names, *w) for w in ways)
    ]


def _fits(shape: Shape, mapping: Mapping, type_: str, ends: tuple[str, str]) -> bool:
    link = mapping.link(type_)
    start, end = (shape.end, shape.start) if link.reversed else (shape.start, shape.end)
    return (
        shape.type in link.type
        and all(shape.props[key] == value for key, value in link.where.items())
        and not set(start).isdisjoint(link.argument or mapping.labels(ends[0]))
        and not set(end).isdisjoint(mapping.labels(ends[1]))
    )


def _spelt(labels: list[str]) -> str:
    return ":".join(sorted(labels)) or "no label"
