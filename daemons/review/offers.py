"""One finding in full: its moves made ready, what each would do, and its history."""

import shlex
from collections.abc import Sequence
from datetime import date
from typing import Annotated, cast

from pydantic import Field
from typing_extensions import TypedDict

from daemons.errors import BadInput, Refused
from daemons.model.change import Operation
from daemons.model.finding import Finding, Move, Status
from daemons.model.fragment import Ref
from daemons.model.record import Record
from daemons.model.vocabulary import CLAIM
from daemons.review import ledger, strengths
from daemons.review.moves import MOVES, offered_move, planned
from daemons.review.moves.spec import Parameter
from daemons.review.strengths import Strength
from daemons.review.views import RecordView, in_words, record_view
from daemons.store.reader import Reader

_HISTORY = 50


class ParameterView(TypedDict):
    key: str
    placeholder: str
    hint: str
    required: bool
    usual: bool
    repeats: bool
    choices: tuple[str, ...]


class Offer(TypedDict):
    move: str
    meaning: str
    arguments: list[list[str]]
    parameters: list[ParameterView]
    needs_reason: bool
    command: str
    change: list[str]
    strength: list[Strength]


class HistoryEntry(TypedDict):
    seq: int
    at: str
    kind: str
    actor: str | None
    reason: str | None


class FullView(RecordView):
    origins: dict[str, str]
    undecided: bool
    undoable: bool
    strength: list[Strength]
    offers: Annotated[list[Offer], Field(description="Each move, with its arguments and what it would do.")]
    history: list[HistoryEntry]


class Trial(TypedDict):
    id: str
    change: list[str]
    strength: list[Strength]


def full_view(reader: Reader, record: Record, today: date) -> FullView:
    finding = record.finding
    live = record.is_undecided or record.status == Status.CONFIRMED
    offers = [
        _offer(reader, finding, move, today) for move in finding.seen.moves if live and move.name in MOVES
    ]
    return {
        **record_view(record),
        "origins": _origins(reader, finding),
        "undecided": record.is_undecided,
        "undoable": bool(ledger.standing(reader, record.id)),
        "strength": _strengths(reader, finding, finding.seen.change if live else ()),
        "offers": offers,
        "history": _history(reader, record.id),
    }


def trial(
    reader: Reader, record: Record, move: str | None, arguments: Sequence[tuple[str, str]], today: date
) -> Trial:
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


def _history(reader: Reader, subject: str) -> list[HistoryEntry]:
    """Oldest first."""
    events = reader.records("history", subject=subject, limit=_HISTORY)[::-1]
    return [cast(HistoryEntry, {key: one.get(key) for key in HistoryEntry.__annotations__}) for one in events]


def _origins(reader: Reader, finding: Finding) -> dict[str, str]:
    """The file and place of each of its claims that was imported."""
    claims = reader.nodes(Ref(CLAIM, id_) for id_ in finding.seen.about)
    return {ref.id: str(props["origin"]) for ref, props in claims.items() if "origin" in props}


def _offer(reader: Reader, finding: Finding, move: Move, today: date) -> Offer:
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


def _parameter_view(parameter: Parameter) -> ParameterView:
    return cast(ParameterView, {key: getattr(parameter, key) for key in ParameterView.__annotations__})


def _strengths(reader: Reader, finding: Finding, change: Sequence[Operation]) -> list[Strength]:
    try:
        return strengths.preview(reader, change, finding.seen.about)
    except (Refused, BadInput):
        # The graph has moved on. Deciding will say how, and close the finding.
        return []


def _moves(row: Strength) -> bool:
    before, after = row["before"], row["after"]
    return before is not None and after is not None and abs(before - after) >= 0.0005
