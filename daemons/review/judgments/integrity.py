"""Holds judgments to their events: signatures in any log, and the records themselves in the live graph."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from daemons.errors import Refused
from daemons.model.actor import folded
from daemons.model.chain import Event, payload_of
from daemons.model.commitment import fault_in, source_digest, terms_of
from daemons.model.events import seal
from daemons.model.fragment import Props
from daemons.model.vocabulary import JUDGMENT_TEXTS
from daemons.review.judgments import record
from daemons.review.judgments.people import REGISTERED
from daemons.review.judgments.record import AWAITING, COMMITTED, Judgment
from daemons.review.judgments.sources import source_named
from daemons.store.reader import Reader

_WORDED = ("evidence.appended", "outcome.observed", "judgment.settled", "judgment.reviewed")


@dataclass
class History:
    """What the events of one judgment say that it must now be."""

    subject: str
    terms: Mapping[str, Any]
    life: Props = field(default_factory=lambda: {"state": COMMITTED, "outcome": None, "disputed_by": None})
    digests: dict[str, str] = field(default_factory=dict)
    erased_before: int = 0

    def take(self, event: Event, payload: Mapping[str, Any]) -> None:
        kind = event["kind"]
        if kind in _WORDED:
            self.digests[record.entry_id(event["subject"], event["seq"])] = payload.get("digest", "")
        if kind == "judgment.opened":
            self.life["state"] = AWAITING
        elif kind == "judgment.erased":
            self.erased_before = event["seq"]
        elif payload.get("contested"):
            self.life["disputed_by"] = event.get("actor")
        elif "status" in payload:
            self.life |= {"state": payload["status"], "outcome": payload.get("outcome"), "disputed_by": None}

    def faults(self, reader: Reader, judgment: Judgment) -> Iterator[str]:
        props, now = judgment.props, terms_of(judgment.id, judgment.props)
        edited = [k for k, v in self.terms.items() if now.get(k) != v and not self._is_erased(k, props)]
        edited += [key for key, value in self.life.items() if props.get(key) != value]
        edited += ["subject"] * (folded(str(props.get("subject"))) != folded(self.subject))
        for role in ("source", "fallback"):
            source = source_named(reader, str(props[role])) if role in props else None
            edited += [role] * ((source and source_digest(source)) != self.terms.get(f"{role}_digest"))
        if edited:
            yield f"was edited after its commitment: {', '.join(dict.fromkeys(edited))}"
        held = record.entries(reader, judgment.id)
        for id_ in sorted(self.digests.keys() | held.keys()):
            entry, erasable = held.get(id_, {}), id_ < record.entry_id(judgment.id, self.erased_before)
            erased = erasable and entry and "text" not in entry
            if not erased and seal(entry.get("salt", ""), entry.get("text", "")) != self.digests.get(id_):
                yield f"has an entry that was edited, added or removed ({id_})"

    def _is_erased(self, key: str, props: Props) -> bool:
        return bool(self.erased_before) and key in JUDGMENT_TEXTS and key not in props


class Replay:
    """A check for `Chain`, which remembers what it has seen."""

    def __init__(self) -> None:
        self.histories: dict[str, History] = {}
        self._newest = 0
        self._keys: set[tuple[str, str]] = set()

    def __call__(self, event: Event) -> Iterator[str]:
        kind, id_, actor = event.get("kind"), str(event.get("subject")), str(event.get("actor"))
        self._newest = max(self._newest, seq) if type(seq := event.get("seq")) is int else self._newest
        if kind == REGISTERED:
            self._keys.add((folded(actor), str(payload_of(event).get("key"))))
        elif kind == "judgment.committed":
            if fault := fault_in(payload := payload_of(event), id_):
                yield fault
                return
            if (folded(actor), payload["key"]) not in self._keys:
                yield "is signed with a key that its subject never registered"
            if id_ in self.histories:
                yield f"commits {id_} a second time"
            self.histories.setdefault(id_, History(actor, payload["terms"]))
        elif id_ in self.histories and type(seq) is int:
            self.histories[id_].take(event, payload_of(event))

    def faults_in_graph(self, reader: Reader) -> list[str]:
        """A record that has moved on since the log was read is left for the next time."""
        held = {one.id: one for one in record.everything(reader) if one.state != record.DRAFT}
        found = []
        for id_ in sorted(held.keys() | self.histories.keys()):
            if id_ not in held:
                said = ["was deleted"]
            elif id_ in self.histories:
                said = list(self.histories[id_].faults(reader, held[id_]))
            else:
                said = ["has no valid commitment in the log"]
            if said and all(event["seq"] <= self._newest for event in record.events_of(reader, id_)):
                found += [f"judgment {id_} {fault}" for fault in said]
        return found


def faults_of(reader: Reader, judgment: Judgment) -> list[str]:
    history = None
    for event in record.events_of(reader, judgment.id):
        if history:
            history.take(event, event["payload"])
        elif event["kind"] == "judgment.committed" and not fault_in(event["payload"], judgment.id):
            history = History(event.get("actor", ""), event["payload"]["terms"])
    if history is None:
        return [] if judgment.state == record.DRAFT else ["has no valid commitment in the log"]
    return list(history.faults(reader, judgment))


def find_intact(reader: Reader, id_: str) -> Judgment:
    """The record, unless someone has changed it behind the product's back."""
    judgment = record.find(reader, id_)
    if faults := faults_of(reader, judgment):
        raise Refused(f"{judgment.id} {faults[0]}. See `daemons log verify`.")
    return judgment
