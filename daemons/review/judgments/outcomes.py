"""After commitment: appendices, observations, settlement and disputes."""

from datetime import datetime

from daemons.errors import BadInput, Input, Refused
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine, Person
from daemons.model.dates import iso, last_day
from daemons.model.events import timestamp
from daemons.model.fragment import Props
from daemons.review.judgments import record
from daemons.review.judgments.integrity import find_intact
from daemons.review.judgments.people import NameVariants, is_named, person_acting
from daemons.review.judgments.record import (
    AWAITING,
    CLOSED,
    COMMITTED,
    INVALIDATED,
    SETTLED,
    Judgment,
    worded,
)
from daemons.review.judgments.sources import source_named
from daemons.store.reader import Reader

OUTCOMES = ("true", "false", "inconclusive", "invalidated")
OBSERVED = "outcome.observed"


def append(tx: Transaction, id_: str, text: str) -> Judgment:
    judgment = find_intact(tx.reader, id_)
    judgment.require(COMMITTED, AWAITING, *CLOSED, to="it takes no appendix yet; edit it")
    source = "person" if isinstance(tx.actor, Person) else "agent"
    record.enter(tx, judgment, "evidence.appended", worded("text", text), {"source": source})
    return judgment


def open_window(tx: Transaction, judgment: Judgment) -> Judgment:
    if judgment.state != COMMITTED or judgment.props["opens"] > tx.today.isoformat():
        return judgment
    tx.log("judgment.opened", judgment.id, {}, by=Machine("scheduler"))
    return record.update(tx, judgment, {"state": AWAITING})


def reporting_source(reader: Reader, judgment: Judgment, name: str, reporter: str) -> Props:
    """Refuses a source that was not bound, and anyone but its controller."""
    if (role := _role(judgment, name)) is None:
        raise Refused(f"{judgment.id} is bound to {_bound(judgment)}, so {name!r} cannot report its outcome")
    source = source_named(reader, name) or {}
    if "controller" not in source:
        raise Refused(f"nobody reports for {name}: the daemons' next run reads the log")
    if not is_named(reporter, source["controller"]):
        raise Refused(f"only {source['controller']}, who controls {source['name']!r}, can report for it")
    return source | {"role": role}


def available_from(text: str, now: datetime) -> str:
    """A time with no zone is local. A day alone is its last moment so far, which accuses nobody unfairly."""
    try:
        spelt = iso(text)
        if "T" in spelt:
            moment = datetime.fromisoformat(spelt)
            return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo))
    except (ValueError, OverflowError) as error:
        raise BadInput(Input("available_at"), f": {error}") from error
    end = datetime.combine(last_day(spelt) or now.date(), datetime.max.time(), now.tzinfo)
    return timestamp(end if spelt > now.date().isoformat() else min(end, now))


def observe(tx: Transaction, id_: str, source: str, value: str, available_at: str | None = None) -> Judgment:
    """`available_at` is when the outcome could first be known; now, if it is not given."""
    reporter, judgment = person_acting(tx, "report an outcome"), find_intact(tx.reader, id_)
    if not judgment.props.get("disputed_by"):
        judgment.require(COMMITTED, AWAITING, to="no outcome can be reported")
    role, available = reporting_source(tx.reader, judgment, source, reporter)["role"], available_at or tx.at
    if available > tx.at:
        raise BadInput(Input("available_at"), " is in the future")
    judgment = open_window(tx, judgment)
    # That the outcome was known too early is worth recording at any time.
    if judgment.state == COMMITTED and available >= judgment.props["committed_at"]:
        raise Refused(f"the window of {judgment.id} does not open until {judgment.props['opens']}")
    record.enter(tx, judgment, OBSERVED, worded("value", value), {"source": role, "available_at": available})
    return judgment


def settle(tx: Transaction, id_: str, outcome: str, reason: str, source: str | None = None) -> Judgment:
    """Or hears a dispute, which gives the settlement a new version."""
    reviewer, judgment = person_acting(tx, "settle a judgment"), find_intact(tx.reader, id_)
    if (outcome := outcome.strip().lower()) not in OUTCOMES:
        raise BadInput(Input("outcome"), f" is one of {', '.join(OUTCOMES)}")
    # An empty shell variable must not invalidate a record.
    source = None if source is None else worded("source", source)
    if not (disputed := judgment.props.get("disputed_by")):
        judgment.require(
            COMMITTED,
            AWAITING,
            to="it cannot be settled" + ", unless it is disputed" * (judgment.state in CLOSED),
        )
    if why := why_not_reviewer(tx.reader, judgment, reviewer):
        raise Refused(f"{judgment.id}: {why}")
    judgment, observed = open_window(tx, judgment), record.events_of(tx.reader, judgment.id, OBSERVED)
    if cause := _contamination(judgment, observed, source):
        outcome = INVALIDATED
    elif outcome != INVALIDATED:
        _require_grounds(judgment, observed, outcome, source)
    state, value = (SETTLED, outcome) if outcome in ("true", "false") else (outcome, None)
    version = judgment.props["version"] + 1
    payload = {"status": state, "outcome": value, "cause": cause, "version": version}
    payload |= {"evidence": [event["seq"] for event in observed]}
    payload |= (
        {"adjustment": {key: judgment.props.get(key) for key in ("state", "outcome")}} if disputed else {}
    )
    kind = "judgment.reviewed" if disputed else "judgment.settled"
    record.enter(tx, judgment, kind, worded("reason", reason), payload)
    settlement = {"settled_by": reviewer, "settled_at": tx.at, "cause": cause, "disputed_by": None}
    return record.update(tx, judgment, settlement | {"state": state, "outcome": value, "version": version})


def dispute(tx: Transaction, id_: str, reason: str) -> Judgment:
    name, judgment = person_acting(tx, "dispute a settlement"), find_intact(tx.reader, id_)
    judgment.require(*CLOSED, to="there is no settlement to dispute")
    if earlier := judgment.props.get("disputed_by"):
        raise Refused(
            f"{earlier} has disputed {judgment.id} already. Add to it with `daemons judgment append`."
        )
    payload = {
        "contested": True,
        "decided_by": judgment.props["settled_by"],
        "version": judgment.props["version"],
    }
    record.enter(tx, judgment, "judgment.reviewed", worded("reason", reason), payload)
    return record.update(tx, judgment, {"disputed_by": name})


def why_not_reviewer(reader: Reader, judgment: Judgment, name: str) -> str | None:
    variants, props = NameVariants(reader, name), judgment.props
    if props.get("subject") in variants:
        return f"its subject, {props['subject']}, cannot settle it under any name"
    for source in (
        source_named(reader, props[role]) or {} for role in ("source", "fallback") if role in props
    ):
        if source.get("controller") in variants:
            return f"{source['controller']} controls its source {source['name']!r}, and cannot settle it"
    if props.get("disputed_by") in variants:
        return f"{props['disputed_by']} cannot hear their own dispute"
    if props.get("disputed_by") and props.get("settled_by") in variants:
        return f"{props['settled_by']} made the settlement that is disputed, and cannot hear the dispute"
    return None


def _contamination(judgment: Judgment, observed: list[Props], source: str | None) -> str | None:
    if source is not None and _role(judgment, source) is None:
        return "it was settled on a source that was not bound at commitment"
    if any(event["payload"]["available_at"] < judgment.props["committed_at"] for event in observed):
        return "its outcome was available before the commitment"
    return None


def _require_grounds(judgment: Judgment, observed: list[Props], outcome: str, source: str | None) -> None:
    if judgment.state == COMMITTED:
        raise Refused(f"the window of {judgment.id} does not open until {judgment.props['opens']}")
    if outcome == "inconclusive":
        return
    reports = [
        e["payload"] for e in observed if source is None or e["payload"]["source"] == _role(judgment, source)
    ]
    if not reports:
        raise Refused(
            f"{source or _bound(judgment)} has reported nothing, so {judgment.id} is at most inconclusive"
        )
    if reports[-1].get("holds", outcome) != outcome:
        raise Refused(f"the log's decisions make {judgment.id} {reports[-1]['holds']}")


def _role(judgment: Judgment, source: str) -> str | None:
    return next((role for role in ("source", "fallback") if is_named(source, judgment.props.get(role))), None)


def _bound(judgment: Judgment) -> str:
    return " or ".join(
        repr(judgment.props[role]) for role in ("source", "fallback") if role in judgment.props
    )
