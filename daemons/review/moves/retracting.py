"""The moves that remove a person's link."""

from daemons.errors import wrong_value
from daemons.model.change import Operation, RemoveEdge, RemoveNode
from daemons.model.finding import Move
from daemons.model.fragment import Edge, Fragment, Ref, ends_of
from daemons.model.parsing.values import identifier
from daemons.model.vocabulary import ARGUMENT, ARGUMENT_TARGETS, CLAIM_LINKS, STANCES
from daemons.review.moves.spec import Mending, MoveSpec, Parameter
from daemons.review.moves.target import Target
from daemons.store.reader import Reader


def _uncite(mending: Mending) -> list[Operation]:
    links = [link for link in mending.target.links if link.type == "CITES"]
    cited = dict.fromkeys(link.end.id for link in links)
    if wrong := [id_ for id_ in mending.given["source"] if id_ not in cited]:
        raise wrong_value(
            "source", f"{wrong[0]!r} is none of those cited here; choose from {', '.join(cited)}"
        )
    return _removal(mending.reader, {link for link in links if link.end.id in mending.given["source"]})


def _retract(mending: Mending) -> list[Operation]:
    target = mending.target
    # An id may hold a colon, so a link is looked up by its spelling, not taken apart.
    links = {str(link): link for link in target.links}
    offered = {value for move in target.suggested if move.name == "retract" for _, value in move.arguments}
    if offered - links.keys():
        around = mending.reader.neighbourhood(target.subjects).edges
        links |= {str(link): link for link in around if str(link) in offered}
    if wrong := [name for name in mending.given["link"] if name not in links]:
        raise wrong_value(
            "link",
            f"{wrong[0]!r} is not one of this {'claim' if target.is_claim else 'finding'}'s links. They "
            f"are written START:TYPE:END, as in {min(offered or links, default='a1:SUPPORTS:c1')}",
        )
    return _removal(mending.reader, {links[name] for name in mending.given["link"]})


def _may_retract(target: Target, move: Move) -> bool:
    types, host = {part for _, link in move.arguments for part in link.split(":")[1:-1]}, target.reader.host
    return types.isdisjoint(STANCES) and not ("ASSERTS" in types and host and host.needs_author())


def _removable_links(target: Target) -> list[Edge]:
    between_claims = [link for link in target.links if link.type in CLAIM_LINKS]
    for_or_against = target.links_to(target.claim, "SUPPORTS", "ATTACKS")
    return [*target.links_from(target.claim, "PREMISE_OF"), *between_claims, *for_or_against]


def _removal(reader: Reader, links: set[Edge]) -> list[Operation]:
    """An argument goes with its target or its last premise, and takes its undercutters along."""
    around, gone = reader.fragment(ends_of(links), links), set[Ref]()
    while emptied := _emptied(around, links) - gone:
        gone |= emptied
        links = links | {link for link in around.edges if link.start in gone or link.end in gone}
        more = reader.fragment({link.start for link in links if link.type == "UNDERCUTS"} - gone)
        around = Fragment(around.nodes | more.nodes, around.edges | more.edges)
    return [
        *(RemoveEdge(link, around.edges[link]) for link in sorted(links) if link in around.edges),
        *(RemoveNode(argument, around.nodes[argument]) for argument in sorted(gone)),
    ]


def _emptied(around: Fragment, links: set[Edge]) -> set[Ref]:
    aimless = {link.start for link in links if link.type in ARGUMENT_TARGETS}
    losing = {link.end for link in links if link.type == "PREMISE_OF"}
    held = {link.end for link in around.edges if link.type == "PREMISE_OF" and link not in links}
    return {ref for ref in aimless | (losing - held) if ref.label == ARGUMENT and ref in around.nodes}


MOVES = (
    MoveSpec(
        "uncite",
        "Stop citing it",
        _uncite,
        (Parameter("source", "ID", "a source that it cites", identifier, True, repeats=True, names="cited"),),
        removes=True,
        on_claim="Stop citing a source",
        for_each=("source", Target.cited),
    ),
    MoveSpec(
        "retract",
        "Remove these links",
        _retract,
        (
            Parameter(
                "link", "LINK", "a link, as `show` offers it", required=True, repeats=True, names="link"
            ),
        ),
        removes=True,
        on_claim="Remove a link",
        for_each=("link", _removable_links),
        is_possible=_may_retract,
    ),
)
