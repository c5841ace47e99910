"""Moves: ready-made edits that a person makes to mend a flag. Each turns arguments into a change."""

from collections.abc import Sequence
from datetime import date

from daemons.errors import BadInput
from daemons.model.actor import FLAGGED
from daemons.model.change import Operation
from daemons.model.finding import Finding
from daemons.review.moves import arguing, backing, correcting, marking, retracting
from daemons.review.moves.spec import Mending, MoveSpec, checked
from daemons.store.reader import Reader

MOVES: dict[str, MoveSpec] = {
    move.name: move for module in (backing, arguing, marking, retracting, correcting) for move in module.MOVES
}


def offered_move(finding: Finding, name: str) -> MoveSpec:
    offered = list(dict.fromkeys(move.name for move in finding.seen.moves if move.name in MOVES))
    name = name.strip().lower().replace("_", "-")
    if name == "settle" and (named := [dict(m.arguments) for m in finding.seen.moves if m.name == name]):
        raise BadInput(f"a judgment is settled on its record: daemons judgment settle {named[0]['judgment']}")
    if name not in offered:
        choices = f"it offers {', '.join(offered)}" if offered else "it offers none, so accept it without one"
        what = f"claim {finding.seen.about[0]}" if finding.rule == FLAGGED else finding.id
        raise BadInput(f"{what} has no move {name!r}; {choices}", field="move")
    return MOVES[name]


def planned(
    reader: Reader, finding: Finding, move: MoveSpec, arguments: Sequence[tuple[str, str]], today: date
) -> list[Operation]:
    """The change that a move would make now. Raises `BadInput` naming an argument that is wrong."""
    given = checked(move.name, move.parameters_for(finding.rule), arguments)
    if not (change := move.build(Mending(reader, finding, given, today))):
        field = next(iter(given), None)
        raise BadInput(f"{move.name} would change nothing: the graph says this already", field=field)
    return change
