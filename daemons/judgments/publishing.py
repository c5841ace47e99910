"""The export for others: public records only, people under pseudonyms, and signatures to check."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from daemons.errors import BadInput, Refused
from daemons.gate.transaction import Transaction
from daemons.judgments import record, views
from daemons.judgments.integrity import faults_of
from daemons.judgments.people import person_acting
from daemons.judgments.record import Judgment
from daemons.judgments.sources import all_sources
from daemons.model.actor import folded
from daemons.model.commitment import CLEAR, fault_in, text_salt
from daemons.model.events import seal
from daemons.model.vocabulary import JUDGMENT_TEXTS
from daemons.review.views import View
from daemons.store.reader import Reader

VERSION = 1
_SHORTEST_PART = 3


class Pseudonyms:
    """They hold within one export."""

    def __init__(self, names: Iterable[str]) -> None:
        self._numbers: dict[str, int] = {}
        self._owner: dict[str, str] = {}
        for name in (name for name in names if not name.startswith("daemon:")):
            # In a text, a person is often called by one part of their name.
            for part in (name, *(word for word in name.split() if len(word) >= _SHORTEST_PART)):
                self._owner.setdefault(part.casefold(), name)
        longest_first = "|".join(map(re.escape, sorted(self._owner, key=len, reverse=True)))
        self._mention = re.compile(rf"(?<!\w)(?:{longest_first or '(?!)'})(?!\w)", re.IGNORECASE)

    def of(self, name: str) -> str:
        if name.startswith("daemon:"):
            return name
        return f"person-{self._numbers.setdefault(folded(name), len(self._numbers) + 1)}"

    def within(self, text: str | None) -> str | None:
        return text and self._mention.sub(lambda m: self.of(self._owner.get(m[0].casefold(), m[0])), text)


def export(tx: Transaction) -> View:
    person_acting(tx, "export judgments")
    held = record.everything(tx.reader)
    public = [one for one in held if one.state != record.DRAFT and one.props.get("public") is True]
    # An edit behind our back could be what made a record public.
    if broken := next((f"{one.id} {fault}" for one in public for fault in faults_of(tx.reader, one)), None):
        raise Refused(f"{broken}, so nothing was exported. See `daemons log verify`.")
    actors = (str(event.get("actor")) for one in held for event in record.events_of(tx.reader, one.id))
    names = Pseudonyms([*actors, *(source["controller"] for source in all_sources(tx.reader))])
    tx.log("judgment.exported", "judgments", {"records": [one.id for one in public]})
    return {"version": VERSION, "judgments": [_published(tx.reader, one, names) for one in public]}


def _published(reader: Reader, judgment: Judgment, names: Pseudonyms) -> View:
    props, (committed,) = judgment.props, record.events_of(reader, judgment.id, "judgment.committed")
    shown: View = {"id": judgment.id, "state": judgment.state, "subject": names.of(props["subject"])}
    shown |= {
        key: props.get(key) for key in (*CLEAR, "created_at", "outcome", "cause", "settled_at", "version")
    }
    shown |= {key: names.within(props.get(key)) for key in (*JUDGMENT_TEXTS, "source", "fallback")}
    # With its salt, a text from which a name was taken out would give the name away to a guess.
    salts = {
        key: text_salt(props["salt"], key)
        for key in JUDGMENT_TEXTS
        if key in props and shown[key] == props[key]
    }
    commitment = {key: committed["payload"][key] for key in ("terms", "digest", "key", "signature")}
    steps = views.timeline(reader, judgment)
    timeline = [
        step | {"actor": names.of(step["actor"]), "text": names.within(step["text"])} for step in steps
    ]
    return shown | {
        "disputed": "disputed_by" in props,
        "commitment": commitment,
        "salts": salts,
        "timeline": timeline,
    }


def verify_export(data: Any, file: str) -> View:
    """`unproved` lists the texts that are shown without a salt, and so could say anything."""
    try:
        if data["version"] != VERSION:
            raise BadInput(
                f"{file}: it has version {data['version']!r:.20}, and this release reads {VERSION}"
            )
        records = list(data["judgments"])
        faults = [f"{one['id']} {fault}" for one in records for fault in _faults(one)]
        unproved = [
            f"{one['id']} {key}"
            for one in records
            for key in JUDGMENT_TEXTS
            if one[key] and key not in one["salts"]
        ]
    except (KeyError, TypeError, AttributeError) as error:
        raise BadInput(f"{file}: not a file written by `daemons judgment export`") from error
    return {"ok": not faults, "records": len(records), "faults": faults, "unproved": unproved}


def _faults(shown: View) -> Iterator[str]:
    if fault := fault_in(shown["commitment"], shown["id"]):
        yield fault
        return
    terms = shown["commitment"]["terms"]
    edited = [key for key in CLEAR if shown[key] != terms[key]]
    edited += [key for key, salt in shown["salts"].items() if seal(salt, shown[key]) != terms[key]]
    yield from (f"shows a {key} that was not the one committed" for key in edited)
