"""Judgments as plain data. An internal record's words are given only with a logged read."""

from datetime import date
from typing import Annotated, cast

from pydantic import Field
from typing_extensions import TypedDict

from daemons.errors import BadInput, Refused, Stale
from daemons.gate.transaction import Transaction
from daemons.model.fragment import Props
from daemons.review.judgments import drafts, record
from daemons.review.judgments.forecasts import Forecast, tally
from daemons.review.judgments.integrity import faults_of
from daemons.review.judgments.outcomes import why_not_reviewer
from daemons.review.judgments.people import person_acting
from daemons.review.judgments.record import DRAFT, STATES, Judgment
from daemons.store.reader import Reader

FILTERS = (*STATES, "disputed")
_ACTS = {
    "judgment.created": "drafted it",
    "judgment.edited": "edited the draft",
    "judgment.committed": "committed it",
    "judgment.opened": "found its window open",
    "evidence.appended": "appended",
    "outcome.observed": "reported",
    "judgment.settled": "settled it as",
    "judgment.reviewed": "heard the dispute, and settled the judgment as",
    "judgment.erased": "erased its texts, as their retention had ended",
}


class JudgmentView(TypedDict):
    id: str
    state: str
    public: bool
    subject: str | None
    claim: str | None
    opens: str | None
    closes: str | None
    outcome: str | None
    cause: Annotated[str | None, Field(description="Why the product invalidated it.")]
    disputed_by: str | None
    created_at: str | None
    settled_at: str | None
    proposition: Annotated[
        str | None, Field(description="Of an internal record, given only when it is read in full.")
    ]


class AdvisedJudgment(JudgmentView):
    """With what stands between a draft and its commitment."""

    missing: list[str]
    obstacles: list[str]


class Step(TypedDict):
    seq: int
    at: str
    kind: str
    actor: str | None
    act: str
    available_at: str | None
    text: str | None


class SoFar(TypedDict):
    rejected: int
    decided: int


class FullJudgment(AdvisedJudgment):
    rationale: str | None
    falsified_if: str | None
    confidence: float | None
    source: str | None
    fallback: str | None
    committed_at: str | None
    digest: str | None
    settled_by: str | None
    version: int | None
    erased_at: str | None
    faults: Annotated[list[str], Field(description="What was changed behind the product's back.")]
    timeline: list[Step]
    revision: Annotated[
        int, Field(description="Send it with a settlement or a dispute, to act only on this.")
    ]
    why_not_reviewer: Annotated[str | None, Field(description="Why the token's holder may not settle it.")]
    so_far: SoFar | None


def summary(judgment: Judgment) -> JudgmentView:
    stored = {key: judgment.props.get(key) for key in JudgmentView.__annotations__}
    public = stored["public"] is True
    shown = stored | {"id": judgment.id, "state": judgment.state, "public": public}
    return cast(JudgmentView, shown if public else shown | {"proposition": None})


def state_in_words(view: JudgmentView) -> str:
    state = f"settled {view['outcome']}" if view["outcome"] else view["state"]
    return state + (f", and disputed by {view['disputed_by']}" if view["disputed_by"] else "")


def state_as_sentence(view: JudgmentView) -> str:
    state = {DRAFT: "a draft", record.AWAITING: "awaiting its outcome"}.get(view["state"])
    cause = (
        f". It is invalidated since {view['cause']}" if view["disputed_by"] else f", since {view['cause']}"
    )
    return f"{view['id']} is {state or state_in_words(view)}{cause if view['cause'] else ''}."


def listed(reader: Reader, state: str | None = None, claim: str | None = None) -> list[JudgmentView]:
    """Newest first."""
    if (state := (state or "").strip().lower() or None) not in (None, *FILTERS):
        raise BadInput(f"there is no state {state!r}; choose from {', '.join(FILTERS)}")
    views = (summary(judgment) for judgment in record.everything(reader))
    wanted = (
        view
        for view in views
        if (state in (None, view["state"]) or (state == "disputed" and view["disputed_by"]))
        and claim in (None, view["claim"])
    )
    return sorted(wanted, key=lambda view: (str(view["created_at"]), view["id"]), reverse=True)


def advised(reader: Reader, judgment: Judgment, today: date) -> AdvisedJudgment:
    is_draft = judgment.state == DRAFT
    return {
        **summary(judgment),
        "missing": drafts.missing(judgment) if is_draft else [],
        "obstacles": drafts.obstacles(reader, judgment, today) if is_draft else [],
    }


def read(tx: Transaction, id_: str) -> FullJudgment:
    """One record in full."""
    name, judgment = person_acting(tx, "read a record in full"), record.find(tx.reader, id_)
    if judgment.props.get("public") is not True:
        tx.log("judgment.read", judgment.id, {})
    faults = faults_of(tx.reader, judgment)
    forecast = None if faults else Forecast.made_in(judgment)
    counts = forecast and tally(tx.reader, judgment, forecast)
    stored = {key: judgment.props.get(key) for key in FullJudgment.__annotations__}
    return {
        **cast(FullJudgment, stored),
        **advised(tx.reader, judgment, tx.today),
        "proposition": stored["proposition"],
        "faults": faults,
        "timeline": timeline(tx.reader, judgment),
        "revision": revision(tx.reader, judgment),
        "why_not_reviewer": why_not_reviewer(tx.reader, judgment, name),
        "so_far": SoFar(rejected=counts[0], decided=counts[1]) if counts else None,
    }


def revision(reader: Reader, judgment: Judgment) -> int:
    """The event of the last act on it. Time opening its window is none."""
    acts = (event for event in record.events_of(reader, judgment.id) if event["kind"] != "judgment.opened")
    return max((event["seq"] for event in acts), default=0)


def require_revision(reader: Reader, id_: str, seen: int | None) -> None:
    if seen is not None and (now := revision(reader, judgment := record.find(reader, id_))) != seen:
        last = [
            f": {step['actor']} {step['act']}" for step in timeline(reader, judgment) if step["seq"] == now
        ]
        raise Stale(f"{judgment.id} has changed since you saw it{''.join(last)}. Look at it again")


def require_no_settlement_replaced(tx: Transaction, id_: str) -> None:
    """For a settler who gave no revision, and so may have seen neither the settlement nor its dispute."""
    judgment = record.find(tx.reader, id_)
    disputer = judgment.props.get("disputed_by")
    # Whoever may not hear the dispute at all is told that instead.
    if disputer and not why_not_reviewer(tx.reader, judgment, str(tx.actor)):
        raise Refused(
            f"{judgment.props.get('settled_by')} has settled {judgment.id}, and {disputer} disputes that. "
            f"To replace the settlement, read the record and name its revision, "
            f"{revision(tx.reader, judgment)} (in a command, with --if-revision)"
        )


def timeline(reader: Reader, judgment: Judgment) -> list[Step]:
    entries = record.entries(reader, judgment.id)
    return [
        Step(
            seq=event["seq"],
            at=event["at"],
            kind=event["kind"],
            actor=event.get("actor"),
            act=_act(event["kind"], event["payload"]),
            available_at=event["payload"].get("available_at"),
            text=entries.get(record.entry_id(judgment.id, event["seq"]), {}).get("text"),
        )
        for event in record.events_of(reader, judgment.id)
    ]


def _act(kind: str, payload: Props) -> str:
    if payload.get("contested"):
        return "disputed the settlement"
    if "status" in payload:
        cause = f", since {payload['cause']}" if payload["cause"] else ""
        return f"{_ACTS.get(kind, kind)} {payload['outcome'] or payload['status']}{cause}"
    return _ACTS.get(kind, kind) + ", with a key that is not their first" * bool(payload.get("later_key"))
