"""An event in words."""

from collections.abc import Mapping
from typing import Any, NotRequired, cast

from pydantic import JsonValue
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict

from daemons.model.chain import payload_of

_SENTENCES = {
    "author.neutral": "marked {author} as neutral",
    "daemon.paused": "paused {subject}",
    "rule.paused": "paused a rule of {subject}",
    "daemon.resumed": "resumed {subject}",
    "finding.marked": "marked {subject}: {second_opinion}",
    "finding.noted": "left a note on {subject}",
    "finding.snoozed": "snoozed {subject} until {until}",
    "finding.undone": "undid {subject}",
    "graph.migrated": "migrated the graph from schema version {before} to {after}",
    "graph.purged": "purged {daemons}: {counts}",
    "import.abandoned": "gave up the import of {paths}",
    "import.batch": "imported a batch: {all}",
    "import.updated": "updated the graph from {file}",
    "import.finished": "finished an import: {added}",
    "import.started": "started to import {paths}",
    "evidence.appended": "appended to {subject}",
    "judgment.committed": "committed {subject}",
    "judgment.created": "drafted {subject}",
    "judgment.edited": "edited the draft {subject}: {fields}",
    "judgment.erased": "erased the texts of {subject}",
    "judgment.exported": "exported the public judgments",
    "judgment.opened": "opened the window of {subject}",
    "judgment.read": "read {subject}",
    "judgment.reviewed": "reviewed the settlement of {subject}",
    "judgment.settled": "closed {subject} as {status}",
    "key.registered": "registered the signing key {key}",
    "outcome.observed": "reported the outcome of {subject}",
    "source.registered": "registered an outcome source",
    "log.erased": "erased the {fields} of events {events}",
    "log.reanchored": "took the log as it stands for the true one",
    "purge.batch": "removed output of {subject}: {all}",
    "question.answered": "asked Claude about {subject}, and the answer was {verdict}",
    "question.unusable": "asked Claude about {subject}, and got no usable answer",
    "run.committed": "saved {operations} changes",
    "run.finished": "finished a run ({outcome})",
    "source.reinstated": "cleared the retraction of source {source}, from {file}",
    "source.retracted": "marked source {source} as retracted, from {file}",
    "source.updated": "gave source {source} its notice of retraction, from {file}",
    "write.refused": "had a write refused",
}
_LISTED = 6


class Event(TypedDict):
    seq: int
    at: str
    kind: str
    subject: str
    actor: str | None
    reason: str | None
    hash: str | None
    payload: NotRequired[SkipJsonSchema[dict[str, JsonValue] | None]]
    text: str


class Events(TypedDict):
    events: list[Event]
    next_before: int | None


def described(event: Mapping[str, Any], with_payload: bool) -> Event:
    shown = {key: event.get(key) for key in ("seq", "at", "kind", "subject", "actor", "reason", "hash")}
    if with_payload:
        shown["payload"] = payload_of(event) if "payload" in event else None
    return cast("Event", shown | {"text": in_words(event)})


def in_words(event: Mapping[str, Any]) -> str:
    """What its actor did. A kind with no sentence, or with an erased payload, is given by name."""
    kind, subject, payload = str(event.get("kind")), event.get("subject"), payload_of(event)
    values = {key: _plain(value) for key, value in payload.items()} | {
        "subject": subject,
        "all": _plain(payload),
    }
    plain = "{kind} {subject}" if not kind.startswith("finding.") else "{verb} {subject}"
    try:
        said = _SENTENCES.get(kind, plain).format_map(values | {"kind": kind, "verb": kind.partition(".")[2]})
    except KeyError:
        said = f"{kind} {subject}"
    if kind.startswith("finding.") and "rule" in payload:
        said += f" ({payload['rule']})"
    return said


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {one}" for key, one in value.items() if one) or "nothing"
    if isinstance(value, list):
        more = f" and {len(value) - _LISTED:,} more" if len(value) > _LISTED else ""
        return ", ".join(map(str, value[:_LISTED])) + more
    return str(value)
