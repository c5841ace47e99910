"""What a person can do with a finding short of deciding it: `snooze`, `assign` and `note`."""

import re
from datetime import date, datetime, time, timedelta

from daemons.errors import BadInput, Refused, wrong_value
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import updates
from daemons.model.dates import iso
from daemons.model.events import timestamp
from daemons.model.finding import Status
from daemons.model.fragment import Props
from daemons.model.record import Record
from daemons.review.decisions import Outcome, require_undecided

_DAYS = {"d": 1, "w": 7}


def snooze(tx: Transaction, record: Record, until: str, reason: str) -> Outcome:
    """Frees the finding's place until that day begins. Today's date wakes it."""
    day = _day(until, tx.today)
    require_undecided(tx.reader, record)
    if record.status != Status.OPEN:
        raise Refused(f"{record.id} is {record.status}, and only an open finding can be snoozed")
    wakes = timestamp(datetime.combine(day, time(), tx.now.tzinfo))
    if day == tx.today and not record.is_snoozed(tx.at):
        raise wrong_value("until", "name a day after today")
    tx.apply(updates(record.ref, record.props, {"snoozed_until": wakes}), Tier.DECIDE)
    tx.log("finding.snoozed", record.id, _origin(record) | {"until": day.isoformat()}, reason)
    said = f"is out of the queue until {day}" if day > tx.today else "is back in the queue"
    return Outcome(record.id, record.status, f"{record.id} {said}.")


def assign(tx: Transaction, record: Record, name: str, reason: str) -> Outcome:
    """Anyone may still decide it."""
    require_undecided(tx.reader, record, Status.CONFIRMED)
    name = " ".join(name.split())
    if change := updates(record.ref, record.props, {"assignee": name or None}):
        tx.apply(change, Tier.DECIDE)
        tx.log("finding.assigned", record.id, _origin(record) | {"to": name or "nobody"}, reason)
    return Outcome(record.id, record.status, f"{record.id} is assigned to {name or 'nobody'}.")


def note(tx: Transaction, record: Record, text: str) -> Outcome:
    if not text.strip():
        raise BadInput("a note needs some text", field="reason")
    tx.log("finding.noted", record.id, _origin(record), text)
    return Outcome(record.id, record.status, f"Noted on {record.id}.")


def _origin(record: Record) -> Props:
    return {key: record.props[key] for key in ("daemon", "rule")}


def _day(text: str, today: date) -> date:
    if span := re.fullmatch(r"\s*(\d{1,4})\s*([dw])\s*", text.lower()):
        return today + timedelta(days=int(span[1]) * _DAYS[span[2]])
    try:
        # A month or a year alone means its first day.
        day = date.fromisoformat(f"{iso(text)[:10]}-01-01"[:10])
    except ValueError as error:
        raise wrong_value("until", f"{error}, or a span such as 3d or 2w") from error
    if day < today:
        raise wrong_value("until", f"{day} has passed already")
    return day
