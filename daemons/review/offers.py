"""One finding in full: its moves made ready, what each would do, and its history."""

import shlex
from collections.abc import Sequence
from datetime import date

from daemons.errors import BadInput, Refused
from daemons.model.change import Operation
from daemons.model.finding import Finding, Move, Status
from daemons.model.fragment import Ref
from daemons.model.record import Record
from daemons.model.vocabulary import CLAIM
from daemons.review import ledger, strengths
from daemons.review.moves import MOVES, offered_move, planned
from daemons.review.moves.spec import Parameter
from daemons.review.views import View, in_words, record_view
from daemons.store.reader import Reader

_HISTORY = 50


def full_view(reader: Reader, record: Record, today: date) -> View:
    finding = record.finding
    live = record.is_undecided or record.status == Status.CONFIRMED
    offers = [
        _offer(reader, finding, move, today) for move in finding.seen.moves if live and move.name in MOVES
    ]
    return record_view(record) | {
        "origins": _origins(reader, finding),
        "undecided": record.is_undecided,
        "undoable": bool(ledger.standing(reader, record.id)),
        "strength": _strengths(reader, finding, finding.seen.change if live else ()),
        "offers": offers,
        "history": history(reader, record.id),
    }


def trial(
    reader: Reader, record: Record, move: str | None, arguments: Sequence[tuple[str, str]], today: date
) -> View:
    """What accepting would do, with this move or with none."""
    finding = record.finding
    change = (
        planned(reader, finding, offered_move(finding, move), arguments, today)
        if move
        else finding.seen.change
    )
    return {
        "id": record.id,
        "change": list(map(in_words, change)),
        "strength": _strengths(reader, finding, change),
    }


def history(reader: Reader, subject: str) -> list[View]:
    """Oldest first."""
    events = reader.records("history", subject=subject, limit=_HISTORY)
    return [
        {key: event.get(key) for key in ("seq", "at", "kind", "actor", "reason")} for event in events[::-1]
    ]


def _origins(reader: Reader, finding: Finding) -> dict[str, str]:
    """The file and place of each of its claims that was imported."""
    claims = reader.nodes(Ref(CLAIM, id_) for id_ in finding.seen.about)
    return {ref.id: str(props["origin"]) for ref, props in claims.items() if "origin" in props}


def _offer(reader: Reader, finding: Finding, move: Move, today: date) -> View:
    spec, filled = MOVES[move.name], {key for key, _ in move.arguments}
    unfilled = [one for one in spec.parameters_for(finding.rule) if one.key not in filled]
    asked = [one for one in unfilled if one.required or one.usual]
    try:
        change = planned(reader, finding, spec, (*move.arguments, *spec.sample), today)
    except BadInput:
        change = []
    words = ["daemons", "accept", finding.id, "--as", "NAME", "--move", spec.name]
    for key, value in (*move.arguments, *((one.key, one.placeholder) for one in asked)):
        words += ["--with", f"{key}={value}"]
    return {
        "move": spec.name,
        "meaning": spec.meaning,
        "arguments": [list(pair) for pair in move.arguments],
        "parameters": [_parameter_view(one) for one in unfilled],
        "needs_reason": spec.removes,
        "command": shlex.join(words + ["--reason", "…"] * spec.removes),
        "change": [] if asked else list(map(in_words, change)),
        "strength": [row for row in _strengths(reader, finding, change) if _moves(row)] if change else [],
    }


def _parameter_view(parameter: Parameter) -> View:
    keys = ("key", "placeholder", "hint", "required", "usual", "repeats", "choices")
    return {key: getattr(parameter, key) for key in keys}


def _strengths(reader: Reader, finding: Finding, change: Sequence[Operation]) -> list[View]:
    try:
        return strengths.preview(reader, change, finding.seen.about)
    except (Refused, BadInput):
        # The graph has moved on. Deciding will say how, and close the finding.
        return []


def _moves(row: View) -> bool:
    return None not in (row["before"], row["after"]) and abs(row["before"] - row["after"]) >= 0.0005
