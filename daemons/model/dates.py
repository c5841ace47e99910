"""Dates as the graph holds them: ISO 8601, where a year or a month alone is allowed."""

import re
from datetime import date

from dateutil.parser import isoparse
from dateutil.relativedelta import relativedelta

_SPAN = {4: relativedelta(month=12, day=31), 7: relativedelta(day=31)}
_ISO = re.compile(r"\d{4}(-\d\d(-\d\d([T ].+)?)?)?")


def last_day(value: object) -> date | None:
    """The last day that a value can mean, so that nothing is called old too soon. `None` if it is no date."""
    text = str(value)
    if not _ISO.fullmatch(text):
        return None
    try:
        day: date = isoparse(text).date() + _SPAN.get(len(text), relativedelta())
    except (ValueError, OverflowError):
        return None
    return day
