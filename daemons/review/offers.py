"""One finding in full: its moves made ready, what each would do, and its history."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Annotated, cast

from pydantic import Field
from typing_extensions import TypedDict

from daemons.errors import BadInput, Refused, Stale
from daemons.gate.findings import live_graph
from daemons.gate.gate import Gate
from daemons.gate.tiers import Tier, stamped
from daemons.model.actor import FLAGGED
from daemons.model.chain import payload_of
from daemons.model.change import Operation
from daemons.model.finding import Finding, Move, Status
from daemons.model.fragment import Props, Ref
from daemons.model.record import Record
from daemons.model.vocabulary import CLAIM
from daemons.review import decisions, ledger, strengths
from daemons.review.backgrounds import Background, backgrounds
from daemons.review.change_text import change_in_words, objects_in_words
from daemons.review.event_text import act_in_words, changes_of
from daemons.review.life import left_to_do, moved_on
from daemons.review.moves import MOVES, offered_move, planned
from daemons.review.moves.free import MEANINGS, with_live_moves
from daemons.review.moves.spec import Parameter
from daemons.review.strengths import Strength
from daemons.review.versions import effect_of, last_act, version_of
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
    prose: bool
    choices: tuple[str, ...]


class Offer(TypedDict):
    move: str
    meaning: str
    arguments: list[list[str]]
    acts_on: Annotated[str, Field(description="What its arguments name, in words, if no finding shows it.")]
    parameters: list[ParameterView]
    needs_reason: bool
    command: str
    change: list[str]
    change_in_words: list[str]
    strength: list[Strength]
    version: str


class HistoryEntry(TypedDict):
    seq: int
    at: str
    kind: str
    actor: str | None
    reason: str | None
    act: Annotated[str, Field(description="What its actor did, in words.")]
    change_in_words: list[str]
    edit: Annotated[str | None, Field(description="The id of the edit that it made or undid.")]


class FullView(RecordView):
    version: Annotated[str, Field(description="Send it with a decision, to act only on what is shown here.")]
    origins: dict[str, str]
    backgrounds: dict[str, Background]
    change_in_words: list[str]
    decided: Annotated[str | None, Field(description="The newest decision that stands, in words.")]
    undecided: bool
    undoable: bool
    strength: list[Strength]
    offers: Annotated[list[Offer], Field(description="Each move, with its arguments and what it would do.")]
    history: list[HistoryEntry]


class Trial(TypedDict):
    id: str
    change: list[str]
    change_in_words: list[str]
    strength: list[Strength]
    version: str


def full_view(reader: Reader, record: Record, today: date) -> FullView:
    finding, standing = record.finding, ledger.standing(reader, record.id)
    live = record.is_undecided or record.status == Status.CONFIRMED
    strength = _strengths(reader, finding, left_to_do(reader, finding) if live else ())
    return {
        **record_view(record),
        "version": version_of(standing, strength),
        "origins": _origins(reader, finding),
        "backgrounds": backgrounds(reader, finding.seen.about),
        "change_in_words": change_in_words(reader, finding.seen.change),
        "decided": last_act(standing[-1]) if standing else None,
        "undecided": record.is_undecided,
        "undoable": bool(standing),
        "strength": strength,
        "offers": _offers(reader, finding, today, standing) if live else [],
        "history": history(reader, record.id),
    }


def trial(
    reader: Reader,
    gate: Gate,
    record: Record,
    move: str | None,
    arguments: Sequence[tuple[str, str]],
    today: date,
) -> Trial:
    """Refuses whatever accepting would."""
    finding = record.finding
    decisions.require_undecided(reader, record, *[Status.CONFIRMED] * bool(move))
    if closing := moved_on(record, live_graph(reader, [finding]), today):
        raise Stale(f"{record.id} can no longer be decided, since {closing.reason}")
    if move:
        finding = with_live_moves(reader, finding)
        change: Sequence[Operation] = planned(reader, finding, offered_move(finding, move), arguments, today)
        ledger.require_reversible(reader, change)
        gate.vet(reader, change, Tier.MOVE)
    elif change := left_to_do(reader, finding):
        gate.vet(reader, stamped(change, record.provenance | {"accepted_by": "a person"}), Tier.ACCEPT)
    strength = _strengths(reader, finding, change)
    return {
        "id": record.id,
        "change": list(map(in_words, change)),
        "change_in_words": change_in_words(reader, change),
        "strength": strength,
        "version": version_of(ledger.standing(reader, record.id), strength),
    }


def effects(
    reader: Reader, finding: Finding, move: str | None, arguments: Sequence[tuple[str, str]], today: date
) -> Iterator[str]:
    """The digest of each set of strengths that a person may have been shown for this decision."""
    if move:
        spec = offered_move(finding := with_live_moves(reader, finding), move)
        for offered in (one for one in finding.seen.moves if one.name == spec.name):
            yield effect_of(_strengths(reader, finding, _sampled(reader, finding, offered, today)))
        yield effect_of(_strengths(reader, finding, planned(reader, finding, spec, arguments, today)))
    yield effect_of(_strengths(reader, finding, left_to_do(reader, finding)))


def history(reader: Reader, subject: str) -> list[HistoryEntry]:
    """Oldest first."""
    return [
        cast(
            HistoryEntry,
            {key: event.get(key) for key in HistoryEntry.__annotations__}
            | {
                "act": act_in_words(event, "it"),
                "change_in_words": changes_of(event),
                "edit": payload_of(event).get("edit"),
            },
        )
        for event in reader.records("history", subject=subject, limit=_HISTORY)[::-1]
    ]


def _origins(reader: Reader, finding: Finding) -> dict[str, str]:
    """The file and place of each of its claims that was imported."""
    claims = reader.nodes(Ref(CLAIM, id_) for id_ in finding.seen.about)
    return {ref.id: str(props["origin"]) for ref, props in claims.items() if "origin" in props}


def _sampled(reader: Reader, finding: Finding, move: Move, today: date) -> list[Operation]:
    spec = MOVES[move.name]
    try:
        return planned(reader, finding, spec, (*move.arguments, *spec.sample), today)
    except BadInput:
        return []


def _offers(reader: Reader, finding: Finding, today: date, standing: list[Props]) -> list[Offer]:
    if finding.rule == FLAGGED:
        return free_offers(
            reader, with_live_moves(reader, finding), ["accept", finding.id], version_of(standing)
        )
    return [
        _tried(reader, finding, move, today, standing) for move in finding.seen.moves if move.name in MOVES
    ]


def _tried(reader: Reader, finding: Finding, move: Move, today: date, standing: list[Props]) -> Offer:
    change = _sampled(reader, finding, move, today)
    strength = _strengths(reader, finding, change)
    offer = _offer(finding, move, ["accept", finding.id], version_of(standing, strength))
    if not any(one["required"] or one["usual"] for one in offer["parameters"]):
        offer |= {"change": list(map(in_words, change)), "change_in_words": change_in_words(reader, change)}
    return offer | {"strength": [row for row in strength if _moves(row)]}


def free_offers(reader: Reader, finding: Finding, command: list[str], version: str) -> list[Offer]:
    """There are too many to try each, so they say only what they act on."""
    offers = [_offer(finding, move, command, version) for move in finding.seen.moves]
    for offer, words in zip(offers, objects_in_words(reader, finding), strict=True):
        offer["meaning"], offer["acts_on"] = MEANINGS.get(offer["move"], offer["meaning"]), words
        # What the move acts on is settled, so other ways of naming it would only confuse.
        if offer["arguments"] or offer["move"] == "attack":
            other_ways = ("objection", "conclusion", *["premise"] * (offer["move"] == "flip"))
            offer["parameters"] = [one for one in offer["parameters"] if one["key"] not in other_ways]
    return offers


def _offer(finding: Finding, move: Move, command: list[str], version: str) -> Offer:
    spec, filled = MOVES[move.name], {key for key, _ in move.arguments}
    unfilled = [one for one in spec.parameters_for(finding.rule) if one.key not in filled]
    asked = [one for one in unfilled if one.required or one.usual]
    words = ["daemons", *command, "--as", "NAME", "--move", spec.name]
    for key, value in (*move.arguments, *((one.key, one.placeholder) for one in asked)):
        words += ["--with", f"{key}={value}"]
    return {
        "move": spec.name,
        "acts_on": "",
        "meaning": spec.meaning,
        "arguments": [list(pair) for pair in move.arguments],
        "parameters": [_parameter_view(one) for one in unfilled],
        "needs_reason": spec.needs_reason(finding.rule),
        "command": shlex.join(words + ["--reason", "…"] * spec.needs_reason(finding.rule)),
        "change": [],
        "change_in_words": [],
        "strength": [],
        "version": version,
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
