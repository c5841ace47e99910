"""Judgments as plain data. An internal record's words are given only with a logged read."""

from datetime import date

from daemons.errors import BadInput
from daemons.gate.transaction import Transaction
from daemons.judgments import drafts, record
from daemons.judgments.forecasts import Forecast, tally
from daemons.judgments.integrity import faults_of
from daemons.judgments.outcomes import why_not_reviewer
from daemons.judgments.people import person_acting
from daemons.judgments.record import DRAFT, STATES, Judgment
from daemons.model.fragment import Props
from daemons.model.vocabulary import JUDGMENT_TEXTS
from daemons.review.views import View
from daemons.store.reader import Reader

_LISTED = (
    "subject",
    "claim",
    "opens",
    "closes",
    "outcome",
    "cause",
    "disputed_by",
    "created_at",
    "settled_at",
)
_IN_FULL = (
    "confidence",
    "source",
    "fallback",
    "committed_at",
    "digest",
    "settled_by",
    "version",
    "erased_at",
)
_ACTS = {
    "judgment.created": "drafted it",
    "judgment.edited": "edited the draft",
    "judgment.committed": "committed it",
    "judgment.opened": "found its window open",
    "evidence.appended": "appended",
    "outcome.observed": "reported",
    "judgment.erased": "erased its texts, as their retention had ended",
}


def summary(judgment: Judgment) -> View:
    props = judgment.props
    shown = {"public": props.get("public") is True, **{key: props.get(key) for key in _LISTED}}
    shown["proposition"] = props.get("proposition") if shown["public"] else None
    return {"id": judgment.id, "state": judgment.state} | shown


def state_in_words(view: View) -> str:
    state = f"settled {view['outcome']}" if view["outcome"] else str(view["state"])
    return state + (f", and disputed by {view['disputed_by']}" if view["disputed_by"] else "")


def standing(view: View) -> str:
    state = {DRAFT: "a draft", record.AWAITING: "awaiting its outcome"}.get(view["state"])
    cause = (
        f". It is invalidated since {view['cause']}" if view["disputed_by"] else f", since {view['cause']}"
    )
    return f"{view['id']} is {state or state_in_words(view)}{cause if view['cause'] else ''}."


def listed(reader: Reader, state: str | None = None, claim: str | None = None) -> list[View]:
    """Newest first."""
    if (state := (state or "").strip().lower() or None) not in (None, *STATES):
        raise BadInput(f"there is no state {state!r}; choose from {', '.join(STATES)}")
    views = (summary(judgment) for judgment in record.everything(reader))
    wanted = (view for view in views if state in (None, view["state"]) and claim in (None, view["claim"]))
    return sorted(wanted, key=lambda view: (str(view["created_at"]), view["id"]), reverse=True)


def advice(reader: Reader, judgment: Judgment, today: date) -> View:
    is_draft = judgment.state == DRAFT
    return {
        "missing": drafts.missing(judgment) if is_draft else [],
        "obstacles": drafts.obstacles(reader, judgment, today) if is_draft else [],
    }


def read(tx: Transaction, id_: str) -> View:
    """One record in full."""
    name, judgment = person_acting(tx, "read a record in full"), record.find(tx.reader, id_)
    if judgment.props.get("public") is not True:
        tx.log("judgment.read", judgment.id, {})
    faults = faults_of(tx.reader, judgment)
    forecast = None if faults else Forecast.made_in(judgment)
    return (
        summary(judgment)
        | {key: judgment.props.get(key) for key in (*JUDGMENT_TEXTS, *_IN_FULL)}
        | advice(tx.reader, judgment, tx.today)
        | {"faults": faults, "timeline": timeline(tx.reader, judgment)}
        | {"why_not_reviewer": why_not_reviewer(tx.reader, judgment, name)}
        | {
            "so_far": forecast
            and dict(zip(("rejected", "decided"), tally(tx.reader, judgment, forecast), strict=True))
        }
    )


def timeline(reader: Reader, judgment: Judgment) -> list[View]:
    entries = record.entries(reader, judgment.id)
    return [
        {key: event.get(key) for key in ("seq", "at", "kind", "actor")}
        | {"act": _act(event["kind"], event["payload"]), "available_at": event["payload"].get("available_at")}
        | {"text": entries.get(record.entry_id(judgment.id, event["seq"]), {}).get("text")}
        for event in record.events_of(reader, judgment.id)
    ]


def _act(kind: str, payload: Props) -> str:
    if payload.get("contested"):
        return "disputed the settlement"
    if "status" in payload:
        verb = "heard the dispute, and found it" if kind == "judgment.reviewed" else "settled it as"
        return f"{verb} {payload['outcome'] or payload['status']}" + (
            f", since {payload['cause']}" if payload["cause"] else ""
        )
    return _ACTS.get(kind, kind) + ", with a key that is not their first" * bool(payload.get("later_key"))
