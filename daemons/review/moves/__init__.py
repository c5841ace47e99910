"""Moves: the edits that a person can make to a claim, or to mend a flag. Each turns arguments into a change.

To add one, add its `MoveSpec` to a module's `MOVES`.
"""

from collections.abc import Sequence

from daemons.errors import BadInput
from daemons.model.finding import Move
from daemons.model.fragment import Edge, Ref
from daemons.review.moves import arguing, backing, correcting, dating, marking, placing, replacing, retracting
from daemons.review.moves.spec import MoveSpec
from daemons.review.moves.target import Target

MOVES: dict[str, MoveSpec] = {
    move.name: move
    for module in (backing, arguing, marking, retracting, correcting, placing, replacing, dating)
    for move in module.MOVES
}
_LISTED_FIRST = (
    *("reword", "support", "attack", "cite", "flip", "move", "merge", "same", "split", "retire"),
    *("undercut", "concede", "terminus", "kind"),
)
_ON_A_CLAIM = [MOVES[name] for name in dict.fromkeys((*_LISTED_FIRST, *MOVES)) if MOVES[name].on_claim]
ON_ANY_CLAIM = tuple(Move(spec.name) for spec in _ON_A_CLAIM if not spec.for_each)
_MOST_ALIKE = 12
"""A hub has too many links to offer a move for each. The others can still be named."""


def offered_moves(target: Target) -> dict[Move, Ref | Edge | None]:
    """Those that came with its finding, then those that fit a claim now, each with what it acts on."""
    if target.is_claim and target.is_retired:
        return {}
    chosen = not target.is_claim or len(target.suggested) == 1
    suggested = (move for move in target.suggested if move.arguments or chosen)
    offered: dict[Move, Ref | Edge | None] = {move: None for move in suggested if move.name in MOVES}
    for spec in _ON_A_CLAIM if target.is_claim else ():
        if not spec.for_each:
            offered[Move(spec.name)] = None
            continue
        key, find_items = spec.for_each
        for item in find_items(target)[:_MOST_ALIKE]:
            offered[Move(spec.name, ((key, item.id if isinstance(item, Ref) else str(item)),))] = item
    return {move: item for move, item in offered.items() if MOVES[move.name].is_possible(target, move)}


def find_move(target: Target, name: str) -> MoveSpec:
    """Refuses a move that the target does not offer."""
    name, offered = _spelling(name), list(dict.fromkeys(move.name for move in offered_moves(target)))
    if name in offered:
        return MOVES[name]
    if target.is_retired:
        raise BadInput(f"claim {target.claim.id} is retired. Undo that to edit it again", field="move")
    for move in target.suggested:
        if move.name == name == "settle":
            judgment = dict(move.arguments)["judgment"]
            raise BadInput(f"a judgment is settled on its record: daemons judgment settle {judgment}")
    choices = f"it offers {', '.join(offered)}" if offered else "it offers none, so accept it without one"
    raise BadInput(f"{target} has no move {name!r}; {choices}", field="move")


def requested_move(name: str | None, arguments: Sequence[tuple[str, str]]) -> Move | None:
    if arguments and not name:
        raise BadInput(f"the argument {arguments[0][0]!r} belongs to a move, and none is named")
    return Move(name, tuple(arguments)) if name else None


def new_claim_texts(name: str, arguments: Sequence[tuple[str, str]]) -> list[str]:
    """The words of the claims that a move would add."""
    spec = MOVES.get(_spelling(name))
    keys = {parameter.key for parameter in spec.parameters if parameter.adds_claims} if spec else set()
    return [value for key, value in arguments if key.strip().lower() in keys]


def _spelling(name: str) -> str:
    return name.strip().lower().replace("_", "-")
