"""A draft or a judgment as the graph keeps it, with the entries that have been appended to it."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from daemons.errors import BadInput, Input, NotFound, Refused
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Person
from daemons.model.chain import payload_of
from daemons.model.change import AddNode, updates
from daemons.model.events import seal
from daemons.model.fragment import Props, Ref
from daemons.store.reader import Reader

DRAFT, COMMITTED, AWAITING = "draft", "committed", "awaiting-outcome"
SETTLED, INVALIDATED = "settled", "invalidated"
CLOSED = (SETTLED, "inconclusive", INVALIDATED)
STATES = (DRAFT, COMMITTED, AWAITING, *CLOSED)
MAX_TEXT = 10_000
_SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class Judgment:
    ref: Ref
    props: Props

    @classmethod
    def of(cls, label: str, props: Props) -> "Judgment":
        return cls(Ref(label, props["id"]), {key: value for key, value in props.items() if key != "id"})

    @property
    def id(self) -> str:
        return self.ref.id

    @property
    def state(self) -> str:
        return DRAFT if self.ref.label == "Draft" else str(self.props.get("state"))

    def require(self, *states: str, to: str) -> None:
        if self.state not in states:
            raise Refused(f"{self.id} is {'a draft' if self.state == DRAFT else self.state}, so {to}")


def find(reader: Reader, id_: str) -> Judgment:
    """By its id, or the start of it."""
    digits = id_.strip().lower().removeprefix("j-")
    found = everything(reader, f"j-{digits}") if len(digits) >= _SHORTEST_PREFIX else []
    if not found:
        raise NotFound(f"there is no judgment {id_!r}. `daemons judgment list` shows them.")
    if len(found) > 1:
        raise BadInput(f"{id_!r} could be {' or '.join(one.id for one in found[:5])}")
    return found[0]


def everything(reader: Reader, prefix: str = "j-") -> list[Judgment]:
    return [
        Judgment.of(label, props)
        for label in ("Draft", "Judgment")
        for props in reader.records("records_by_prefix", label=label, prefixes=[prefix])
    ]


def events_of(reader: Reader, id_: str, kind: str | None = None) -> list[Props]:
    """Oldest first, each with its payload read. Reads are left out unless they are the kind asked for."""
    found = reader.records("judgment_events", subject=id_, kind=kind)
    return [event | {"payload": payload_of(event)} for event in found]


def entries(reader: Reader, id_: str = "") -> dict[str, Props]:
    found = reader.records("records_by_prefix", label="Entry", prefixes=[f"entry:{id_}"])
    return {props.pop("id"): props for props in found}


def entry_id(judgment: str, event: int) -> str:
    return f"entry:{judgment}:{event:012}"


def _tier_of(tx: Transaction) -> Tier:
    return Tier.JUDGE if isinstance(tx.actor, Person) else Tier.ASSIST


def update(tx: Transaction, judgment: Judgment, wanted: Props) -> Judgment:
    tx.apply(updates(judgment.ref, judgment.props, wanted), _tier_of(tx))
    return Judgment(judgment.ref, {k: v for k, v in (judgment.props | wanted).items() if v is not None})


def enter(tx: Transaction, judgment: Judgment, kind: str, text: str, payload: Mapping[str, Any]) -> None:
    """Logs an act. Its words go in a node of their own, so that erasing them leaves the log whole."""
    salt = secrets.token_hex(16)
    event = tx.log(kind, judgment.id, {**payload, "digest": seal(salt, text)})
    entry = {"judgment": judgment.id, "name": kind, "text": text, "salt": salt, "at": tx.at}
    tx.apply([AddNode(Ref("Entry", entry_id(judgment.id, event)), entry)], _tier_of(tx))


def worded(field: str, text: str) -> str:
    if not (text := text.strip()) or len(text) > MAX_TEXT:
        raise BadInput(Input(field), f" needs a text of 1 to {MAX_TEXT:,} characters")
    return text
