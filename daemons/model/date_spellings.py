"""Dates as people type them, turned into ISO 8601 or refused with the cause."""

import re
from datetime import date, datetime

from dateutil.parser import parse

from daemons.model.dates import last_day

_LONGEST = 64
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.] ?(\d\d?)(?:[-/.] ?(\d\d?)(?:[Tt ] ?(\d.*))?)?)?|(\d{4})(\d\d)(\d\d)", re.ASCII
)
_FULL_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_ADVICE = "write it as YYYY-MM-DD, YYYY-MM or YYYY"
# A part that comes out differently under these two defaults was not in the text.
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-28"))


def iso(text: str) -> str:
    """The ISO spelling. A year or a month alone stays so. Raises `ValueError` with the cause."""
    text = " ".join(text.split())
    if len(text) > _LONGEST:
        raise ValueError(f"it is too long for a date; {_ADVICE}")
    if found := _YEAR_FIRST.fullmatch(text):
        readings = {_year_first(found)}
    elif _FULL_YEAR.search(text):
        readings = {_reading(text, day_first) for day_first in (False, True)}
    else:
        raise ValueError(f"{text!r} is not a date with a four-digit year; {_ADVICE}")
    dates = sorted(reading for reading in readings if reading)
    if not dates:
        raise ValueError(f"{text!r} is not a possible date; {_ADVICE}")
    if len(dates) > 1:
        raise ValueError(f"{text!r} is ambiguous; write {' or '.join(dates)}")
    return dates[0]


def _year_first(found: re.Match[str]) -> str | None:
    day = "-".join(part.zfill(2) for part in found.group(1, 2, 3, 5, 6, 7) if part)
    if found[4] and last_day(moment := f"{day}T{found[4].upper()}"):
        return moment
    if not last_day(day):
        return None
    return _reading(found[0], day_first=False) if found[4] else day


def _reading(text: str, day_first: bool) -> str | None:
    try:
        one, other = (parse(text, default=day, dayfirst=day_first, ignoretz=True) for day in _DEFAULTS)
    except (ValueError, ArithmeticError):
        return None
    return _given_parts(one.date(), other.date()) if f"{one.year:04}" in text else None


def _given_parts(one: date, other: date) -> str | None:
    if one == other:
        return one.isoformat()
    return one.isoformat()[:7] if (one.year, one.month) == (other.year, other.month) else None
