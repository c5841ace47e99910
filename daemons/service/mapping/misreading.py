"""What a mapping would read wrongly or lose, seen in a sample. `init` warns of it, and `doctor` fails."""

from collections.abc import Iterator

from daemons.model.fragment import Props
from daemons.model.vocabulary import ARGUMENT, CLAIM, ENDS
from daemons.service.mapping.sides import AGAINST, FOR, sided
from daemons.settings.mapping import QUESTION_LINKS, Mapping, NodeNames
from daemons.store.mapped.names import our_id
from daemons.store.queries import statement
from daemons.store.survey import Survey

_FOR_BOTH = "for SUPPORTS and for ATTACKS"


def misreadings(seen: Survey, mapping: Mapping | None) -> Iterator[str]:
    names = mapping or Mapping(argument=NodeNames())
    if mapping is None and has_number_ids(seen):
        yield "some ids are whole numbers, which are read only with a mapping. `daemons init` drafts one."
    yield from _link_sides(seen, names)
    for label in names.labels(ARGUMENT) if names.argument else ():
        selector, id_ = names.selector(ARGUMENT), names.node(ARGUMENT).id
        sample = [props for props in seen.nodes.get(label, ()) if not selector.misses(props)]
        if lacking := sum(our_id(props.get(id_)) is None for props in sample):
            yield (
                f"{label} needs an id: {lacking:,} of {len(sample):,} have no text or whole number in "
                f"{id_!r}, so their supports and attacks are not seen. This gives them one: "
                + statement("survey/id_advice", label=label, key=id_).strip()
            )
        yield from _argument_sides(seen, names, label, sample)


def has_number_ids(seen: Survey) -> bool:
    ours = {label for ends in ENDS.values() for label in ends}
    return any(type(props.get("id")) is int for label in ours for props in seen.nodes.get(label, ()))


def _link_sides(seen: Survey, mapping: Mapping) -> Iterator[str]:
    argued = {*mapping.labels(CLAIM), *(mapping.labels(ARGUMENT) if mapping.argument else ())}
    for type_, sample in seen.links.items():
        read_as = [ours for ours in (*ENDS, *QUESTION_LINKS) if type_ in mapping.link(ours).type]
        sides = [ours for ours in read_as if ours in (FOR, AGAINST)]
        if read_as and not sides and read_as != ["PREMISE_OF"]:
            continue
        links = (one.props for one in sample if argued & {*one.start} and argued & {*one.end})
        # A premise's link may hold the side too, and no mapping can go by that.
        found = sided(links, sides[0] if len(sides) == 1 else FOR if read_as and not sides else None)
        if found and not any(found.key in mapping.link(ours).where or mapping.side(ours) for ours in read_as):
            yield f"{found.unsettled(type_)} List its values in `where`, {_FOR_BOTH}."


def _argument_sides(seen: Survey, mapping: Mapping, label: str, sample: list[Props]) -> Iterator[str]:
    """Where links of both sides leave such nodes, the links have said it."""
    leaving = {
        type_ for type_, links in seen.links.items() if any(label in one.start + one.end for one in links)
    }
    used = [ours for ours in (FOR, AGAINST) if leaving & {*mapping.link(ours).type}]
    if len(used) == 1 and not mapping.side(used[0]) and not mapping.link(used[0]).where:
        undercuts = leaving & {*mapping.link("UNDERCUTS").type}
        if not undercuts and (found := sided(sample, used[0])):
            yield f"{found.unsettled(label)} List its values in `argument_where`, {_FOR_BOTH}."
