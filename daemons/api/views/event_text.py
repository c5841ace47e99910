"""An event in words."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, NotRequired, cast

from pydantic import Field, JsonValue
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict

from daemons.model.actor import Person, parse_actor
from daemons.model.chain import payload_of
from daemons.model.codec import decode
from daemons.model.fragment import Ref
from daemons.model.vocabulary import AUTHOR, CLAIM, SOURCE
from daemons.review import lookup, views
from daemons.review.change_text import items_in_words
from daemons.store.reader import Reader
from daemons.terminal import listed_briefly, one_line
from daemons.workspace import Workspace

_SENTENCES = {
    "agent.added": "added {subject}",
    "agent.revoked": "revoked {subject}",
    "author.neutral": "marked {author} as neutral",
    "claim.edited": "edited {subject} with the move {move}",
    "claim.restored": "undid the move {move} on {subject}",
    "finding.assigned": "assigned {subject} to {to}",
    "daemon.paused": "paused {subject}",
    "decision.carried": "took in the rejection of {subject} by {decided_by}, from {file}",
    "daemon.rules": "chose the rules of {subject}; left off: {rules_off}",
    "daemon.asked": "asked {subject} to run now",
    "rule.paused": "paused its rule {rule}",
    "finding.accepted": "accepted {subject}",
    "finding.confirmed": "confirmed {subject}",
    "finding.expired": "let {subject} expire",
    "finding.invalidated": "closed {subject} as out of date",
    "finding.raised": "raised {subject}",
    "finding.rejected": "rejected {subject}",
    "finding.reopened": "reopened {subject}",
    "finding.resolved": "closed {subject} as resolved",
    "finding.stands": "keeps {subject} open",
    "finding.stands-confirmed": "lists {subject} as confirmed again",
    "finding.withdrawn": "withdrew {subject}",
    "status.restored": "put back the status of {subject}, which was set by hand",
    "verdict.previewed": "previewed a decision in Neo4j Browser",
    "verdict.refused": "refused a verdict from Neo4j Browser",
    "daemon.resumed": "resumed {subject}",
    "finding.marked": "marked {subject}: {second_opinion}",
    "finding.noted": "left a note on {subject}",
    "finding.snoozed": "snoozed {subject} until {until}",
    "finding.undone": "undid a decision on {subject}",
    "graph.migrated": "migrated the graph from schema version {before} to {after}",
    "graph.purged": "purged {daemons}: {counts}",
    "import.abandoned": "gave up the import of {paths}",
    "import.batch": "imported a batch: {all}",
    "import.undone": "undid the import {subject}",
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
    "judgment.reviewed": "heard the dispute about {subject}, and settled it as {result}",
    "judgment.settled": "settled {subject} as {result}",
    "key.registered": "registered the signing key {key}",
    "outcome.observed": "reported the outcome of {subject}",
    "source.registered": "registered an outcome source",
    "log.erased": "erased the {fields} of events {events}",
    "log.reanchored": "took the log as it stands for the true one",
    "purge.batch": "removed output of {subject}: {all}",
    "question.answered": "asked {model} about {subject}, and the answer was {verdict}",
    "question.reopened": "had the model asked again about {subject}",
    "question.unusable": "asked {model} about {subject}, and got no usable answer",
    "run.committed": "saved {operations} changes",
    "run.differed": "found that a full pass differs from its runs after edits, in {count} findings",
    "run.finished": "finished a run ({outcome})",
    "source.reinstated": "cleared the retraction of source {source}, from {file}",
    "source.retracted": "marked source {source} as retracted, from {file}",
    "source.updated": "gave source {source} its notice of retraction, from {file}",
    "sources.checked": "checked {count} sources",
    "words.erased": "erased words from stored records: {all}",
    "write.refused": "had a write refused",
}
KINDS = sorted({*_SENTENCES, *(kind.partition(".")[0] for kind in _SENTENCES)})
"""Each kind of event, after its family."""
_WITH_CHANGES = ("finding.accepted", "finding.undone", "claim.edited", "claim.restored", "import.undone")
_LISTED, _CHANGES, _WIDTH = 6, 3, 70
_NAMED = {"source": SOURCE, "author": AUTHOR}
"""The keys of a payload that hold a node's id."""
_A_FINDING, _PAUSED_ITSELF = "a finding on", "paused itself"


class Event(TypedDict):
    seq: int
    at: str
    kind: str
    subject: str
    actor: str | None
    reason: str | None
    hash: str | None
    via: NotRequired[str]
    """The service that acted for the actor."""
    payload: NotRequired[SkipJsonSchema[dict[str, JsonValue] | None]]
    text: Annotated[str, Field(description="What its actor did, in words.")]
    about: Annotated[str | None, Field(description="The words that stand for its subject in the text.")]
    edit: Annotated[str | None, Field(description="The id of the edit that it made or undid.")]


class Events(TypedDict):
    events: list[Event]
    next_before: int | None
    next_after: NotRequired[int]


def describe_events(reader: Reader, events: Sequence[Mapping[str, Any]], with_payloads: bool) -> list[Event]:
    """Each claim, finding, source and author that the graph still has is given in its words."""
    named = [_nodes_named(event) for event in events]
    words = items_in_words(reader, list({ref for refs in named for ref in refs.values()}), _WIDTH)
    findings = lookup.first_texts(reader, list({str(event.get("subject")) for event in events}))
    described = []
    for event, refs in zip(events, named, strict=True):
        names = {key: f"“{words[ref]}”" for key, ref in refs.items() if ref in words}
        if "subject" not in refs and event.get("subject") in findings:
            names["subject"] = f"{_A_FINDING} “{one_line(findings[event['subject']], _WIDTH)}”"
        shown = {key: event.get(key) for key in ("seq", "at", "kind", "subject", "actor", "reason", "hash")}
        payload = payload_of(event)
        if with_payloads:
            shown["payload"] = payload if "payload" in event else None
        if via := payload.get("via"):
            shown["via"] = via
        shown |= {"text": _in_words(event, names), "about": names.get("subject"), "edit": payload.get("edit")}
        described.append(cast("Event", shown))
    return described


def describer(space: Workspace) -> Callable[[Mapping[str, Any]], Event]:
    """For a webhook, which takes one event at a time."""
    return lambda event: space.database.read(lambda reader: describe_events(reader, [event], True))[0]


def kinds_saying(word: str) -> list[str]:
    """The kinds of a daemon's event whose text may have this word, though nothing stored does."""
    shared = f"{_A_FINDING} {_PAUSED_ITSELF} and more none nothing"
    return [kind for kind, sentence in _SENTENCES.items() if word in f"{sentence} {shared}".lower()]


def _nodes_named(event: Mapping[str, Any]) -> dict[str, Ref]:
    payload = payload_of(event)
    refs = {key: Ref(label, str(payload[key])) for key, label in _NAMED.items() if key in payload}
    if str(event.get("kind")).startswith("claim."):
        refs["subject"] = Ref(CLAIM, str(event.get("subject")))
    return refs


def _in_words(event: Mapping[str, Any], names: dict[str, str]) -> str:
    """What its actor did, with the rule and the change where there is one."""
    said, payload = act_in_words(event, **{"subject": str(event.get("subject"))} | names), payload_of(event)
    if str(event.get("kind")).startswith("finding.") and "rule" in payload:
        said += f" ({payload['rule']})"
    if "via" in payload:
        said += f", through {payload['via']}"
    changes = changes_of(event)
    more = f" And {len(changes) - _CHANGES:,} more." * (len(changes) > _CHANGES)
    return f"{said}. {' '.join(changes[:_CHANGES])}{more}" if changes else said


def act_in_words(event: Mapping[str, Any], subject: str, **names: str) -> str:
    """A kind with no sentence, or with an erased payload, is given by its name."""
    kind, payload = str(event.get("kind")), payload_of(event)
    values = {key: _plain(value) for key, value in payload.items()} | names
    if "status" in payload:
        values["result"] = payload.get("outcome") or payload["status"]
    try:
        return _sentence(event, payload).format_map(values | {"subject": subject, "all": _plain(payload)})
    except KeyError:
        return f"acted on {subject} ({kind.replace('.', ' ')})"


def changes_of(event: Mapping[str, Any]) -> list[str]:
    """An event that kept no words gives ids."""
    payload = payload_of(event)
    if str(event.get("kind")) not in _WITH_CHANGES:
        return []
    try:
        return list(map(str, payload.get("words") or map(views.in_words, decode(payload.get("change", [])))))
    except (KeyError, TypeError):
        return []


def _sentence(event: Mapping[str, Any], payload: Mapping[str, Any]) -> str:
    match str(event.get("kind")):
        case "finding.accepted" if "suggested_by" in payload:
            return "mended {subject} with the move {move}, as {suggested_by} suggested"
        case "finding.accepted" if "move" in payload:
            return "mended {subject} with the move {move}"
        case "finding.rejected" | "finding.confirmed" if "file" in payload:
            return "took in the decision of {decided_by} on {subject}, from {file}"
        case "judgment.reviewed" if payload.get("contested"):
            return "disputed the settlement of {subject}"
        case "daemon.paused" if payload.get("cause") == "rejections" and not _is_machine(event):
            return "made the rejection at which {subject} paused itself"
        case "daemon.paused" if _is_machine(event):
            return _PAUSED_ITSELF
        case kind:
            return _SENTENCES[kind]


def _is_machine(event: Mapping[str, Any]) -> bool:
    return not isinstance(parse_actor(str(event.get("actor"))), Person)


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {one}" for key, one in value.items() if one) or "nothing"
    if isinstance(value, list):
        return listed_briefly(list(map(str, value)), _LISTED) or "none"
    return str(value)
