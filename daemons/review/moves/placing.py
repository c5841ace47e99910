"""The moves that say where a claim stands: under another parent, beside its twin, or off the map."""

from daemons.errors import BadInput, wrong_value
from daemons.model.change import AddEdge, Operation, RemoveEdge
from daemons.model.fragment import Edge, Ref, edge
from daemons.model.parsing.values import identifier
from daemons.model.vocabulary import ARGUMENT_TARGETS, RETIRED
from daemons.review.moves.rewiring import (
    SIDES,
    add_argument,
    aim_anew,
    aimed_at,
    is_beneath,
    is_in_undercut,
    name_argument,
    premises_of,
)
from daemons.review.moves.spec import Mending, MoveSpec, Parameter, one_of
from daemons.review.moves.target import Target

_CHOICES = 8
_SIDE = one_of("side", tuple(SIDES))


def _move(mending: Mending) -> list[Operation]:
    reader, claim, parent = mending.reader, mending.claim, mending.other_claim("to")
    if is_beneath(reader, parent, claim):
        raise wrong_value("to", f"{mending.quote(parent)} is beneath this claim, so that would make a cycle")
    aim = _link_to_move(mending)
    type_ = SIDES.get(mending.given.get("side", ""), aim.type if aim else "")
    if type_ not in SIDES.values():
        raise wrong_value("side", "say whether it is to support or attack its new parent")
    for there, premises in aimed_at(reader, parent).items():
        if claim in premises and (there != aim or there.type == type_):
            role = "a reason for" if there.type == "SUPPORTS" else "an objection to"
            raise wrong_value("to", f"it is {role} {mending.quote(parent)} already")
    if aim and premises_of(reader, [aim.start])[aim.start] == {claim}:
        if is_in_undercut(reader, parent, aim.start):
            raise wrong_value("to", f"{mending.quote(parent)} would come along, so that would make a cycle")
        return aim_anew(reader, aim, type_, parent)
    # It leaves the other premises of a linked argument where they are, with their undercuts.
    leaving = reader.edges([Edge("PREMISE_OF", claim, aim.start)] if aim else [])
    return [
        *(RemoveEdge(link, props) for link, props in leaving.items()),
        *add_argument(name_argument(reader, [claim], type_, parent), [claim], type_, parent),
    ]


def _link_to_move(mending: Mending) -> Edge | None:
    """None for a thesis, which has no parent to leave."""
    uses = Target(mending.reader, (mending.claim.id,)).uses(*ARGUMENT_TARGETS)
    if "link" in mending.given:
        fitting = [aim for aim in uses if str(aim) == mending.given["link"]]
    elif len(uses) > 1:
        gone = mending.reader.retired_among(aim.end for aim in uses)
        fitting = [aim for aim in uses if aim.end not in gone]
    else:
        return next(iter(uses), None)
    if len(fitting) == 1:
        return fitting[0]
    if not uses:
        raise wrong_value("link", "the claim has no parent, so leave this out")
    why = "it is none of the claim's own" if "link" in mending.given else "the claim stands in several places"
    raise wrong_value("link", f"{why}; choose one, such as {', '.join(map(str, uses[:_CHOICES]))}")


def same_links(first: Ref, second: Ref) -> list[Edge]:
    """The link as it is written, then the other way round."""
    low, high = sorted((first.id, second.id))
    return [edge(low, "SAME_AS", high), edge(high, "SAME_AS", low)]


def _same(mending: Mending) -> list[Operation]:
    links = same_links(mending.claim, mending.other_claim("other"))
    if mending.reader.edges(links):
        raise wrong_value("other", "the two are marked as the same already")
    return [AddEdge(links[0])]


def _retire(mending: Mending) -> list[Operation]:
    return retire(mending, mending.claim, mending.reason.strip() or "No reason is given yet")


def retire(mending: Mending, claim: Ref, why: str) -> list[Operation]:
    if not isinstance((mending.reader.node(claim) or {}).get(RETIRED, ""), str):
        raise BadInput(f"{mending.quote(claim)} has a property “{RETIRED}” of your own already")
    return mending.setting(claim, {RETIRED: why})


MOVES = (
    MoveSpec(
        "move",
        "Put it under another claim",
        _move,
        (
            Parameter("to", "ID", "its new parent", identifier, required=True, names="claim"),
            Parameter("side", "SIDE", "support or attack, if not as it is now", _SIDE, choices=tuple(SIDES)),
            Parameter("link", "LINK", "where it is taken from, if it has several parents", names="link"),
        ),
        reaches_far=True,
        may_join=True,
    ),
    MoveSpec(
        "same",
        "Mark it and another as one point, and keep both",
        _same,
        (Parameter("other", "ID", "the claim that says the same", identifier, required=True, names="claim"),),
        reaches_far=True,
        may_join=True,
    ),
    MoveSpec(
        "retire", "Take it off the map, with what hangs only on it", _retire, removes=True, reaches_far=True
    ),
)
