"""The file in which rejections and confirmations travel: sorted, with a line for each, so that it merges."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from daemons.errors import BadInput
from daemons.model.change import Operation
from daemons.model.codec import decode, digest, encode
from daemons.model.finding import Finding, Move, Observation, Signal
from daemons.model.fragment import Edge, Ref, edge
from daemons.model.parsing import strict_json
from daemons.model.parsing.faults import Faults
from daemons.model.parsing.text import decode_loosely, read_start
from daemons.model.vocabulary import ENDS
from daemons.model.witness import Fact

FORMAT, VERSION = "graph-daemons decisions", 1
_LARGEST = 100_000_000
_TYPES = {cls.__name__: cls for cls in (*get_args(Operation), *get_args(Fact))}


@dataclass(frozen=True)
class Carried:
    finding_id: str
    verdict: Literal["rejected", "confirmed"]
    daemon: str
    rule: str
    by: str
    at: str
    reason: str
    finding: Finding | None
    """`None` for a rejection that outlived a purge."""
    texts: list[str]


class _Seen(BaseModel, extra="forbid"):
    hash: str
    about: list[str] = Field(min_length=1)
    witness: list[Any] = []
    change: list[Any] = []
    signals: list[tuple[str, str, float]] = []
    moves: list[tuple[str, tuple[tuple[str, str], ...]]] = []


class _Entry(BaseModel, extra="forbid"):
    finding: str = Field(pattern="^[0-9a-f]{12}$")
    decision: Literal["rejected", "confirmed"]
    daemon: str = Field(pattern=r"^[^:\s]+$")
    rule: str = Field(min_length=1)
    by: str = Field(pattern=r"\S", max_length=200)
    at: str = Field(pattern=r"^\d{4}-\d\d-\d\dT[\d:.]+Z$")
    reason: str = Field("", max_length=10_000)
    texts: list[str] = []
    summary: str = ""
    seen: _Seen | None = None


def holds_decisions(path: Path) -> bool:
    """A pipe is not looked into, since that would use it up."""
    try:
        if path.suffix.lower() not in (".json", ".decisions", "") or not path.is_file():
            return False
        return f'"{FORMAT}"' in decode_loosely(read_start(path, 200))
    except OSError:
        return False


def dumps(decisions: Iterable[Carried]) -> str:
    entries = (_entry(decision) for decision in sorted(decisions, key=lambda decision: decision.finding_id))
    lines = (json.dumps(entry.model_dump(exclude_defaults=True), ensure_ascii=False) for entry in entries)
    head = f'{{"format": "{FORMAT}", "version": {VERSION}, "decisions": ['
    return "\n".join(filter(None, (head, ",\n".join(lines), "]}\n")))


def read_decisions(path: Path) -> list[Carried]:
    try:
        content = read_start(path, _LARGEST + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    if len(content) > _LARGEST:
        raise BadInput(f"{path}: it is larger than {_LARGEST // 10**6} MB")
    data, faults, found = strict_json.parse(content, str(path)), Faults(str(path)), []
    if (
        not isinstance(data, dict)
        or data.get("format") != FORMAT
        or not isinstance(data.get("decisions"), list)
    ):
        raise BadInput(f"{path}: not a file of decisions. `daemons export --decisions` writes one")
    if data.get("version") != VERSION:
        raise BadInput(f"{path}: it has version {data.get('version')!r}, and this release reads {VERSION}")
    for place, given in enumerate(data["decisions"]):
        try:
            found.append(_carried(_Entry.model_validate(given)))
        except ValidationError as error:
            fault = error.errors()[0]
            faults.add(".".join([f"decisions[{place}]", *map(str, fault["loc"])]), fault["msg"])
        except (ValueError, TypeError, LookupError, AttributeError):
            faults.add(f"decisions[{place}]", "it was edited, and is no longer the finding that it names")
    faults.raise_any()
    return found


def _entry(one: Carried) -> _Entry:
    entry = _Entry.model_construct(
        finding=one.finding_id, decision=one.verdict, daemon=one.daemon, rule=one.rule, by=one.by, at=one.at
    )
    entry.reason, entry.texts = one.reason, one.texts
    if one.finding:
        seen, entry.summary = one.finding.seen, one.finding.seen.summary
        entry.seen = _Seen(
            hash=one.finding.content_hash,
            about=list(seen.about),
            witness=list(map(_packed, seen.witness)),
            change=list(map(_packed, seen.change)),
            signals=[(signal.mechanism, signal.name, signal.value) for signal in seen.signals],
            moves=[(move.name, move.arguments) for move in seen.moves],
        )
    return entry


def _carried(entry: _Entry) -> Carried:
    finding = None
    if seen := entry.seen:
        observation = Observation(
            about=tuple(seen.about),
            summary=entry.summary or entry.rule,
            witness=tuple(map(_unpacked, seen.witness)),
            change=tuple(map(_unpacked, seen.change)),
            signals=tuple(Signal(*signal, "as it was when this was decided") for signal in seen.signals),
            moves=tuple(Move(*move) for move in seen.moves),
        )
        finding = Finding(entry.daemon, entry.rule, observation, seen.hash)
        named = all(isinstance(node, Ref) and isinstance(node.id, str) for node in finding.nodes())
        if finding.id != entry.finding or len(entry.texts) != len(seen.about) or not named:
            raise ValueError
    said = entry.daemon, entry.rule, entry.by, entry.at, entry.reason
    return Carried(entry.finding, entry.decision, *said, finding, entry.texts)


def likeness(finding: Finding, texts: Iterable[str]) -> str:
    """What a finding is without its claims' ids, which a rewording makes differ between graph and file."""
    facts = sorted(json.dumps(_packed(fact, ids=False)) for fact in finding.seen.witness)
    return digest(json.dumps([finding.daemon, finding.rule, sorted(texts), facts]))


def _packed(value: Any, ids: bool = True) -> Any:
    """A fact or an operation as `{name: fields}`, a node as `{label: id}`, and an edge as `{type: ends}`."""
    if isinstance(value, Ref):
        return {value.label: value.id if ids or value.label not in ("Claim", "Argument") else ""}
    if isinstance(value, Edge):
        return {value.type: [_packed(end, ids)[end.label] for end in value[1:]]}
    if is_dataclass(value):
        return {type(value).__name__: [_packed(getattr(value, member.name), ids) for member in fields(value)]}
    return {"each": [_packed(item, ids) for item in value]} if isinstance(value, tuple) else encode(value)


def _unpacked(data: Any) -> Any:
    if not isinstance(data, dict) or "is" in data:
        return decode(data)
    ((name, parts),) = data.items()
    if name in ENDS:
        return edge(parts[0], name, parts[1])
    if name == "each":
        return tuple(map(_unpacked, parts))
    return _TYPES[name](*map(_unpacked, parts)) if name in _TYPES else Ref(name, parts)
