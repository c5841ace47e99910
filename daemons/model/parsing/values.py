"""One value as people write it, turned into what the graph holds. Each raises `ValueError` with the cause."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from daemons.model.addresses import page_of
from daemons.model.dates import iso
from daemons.model.dois import spellings
from daemons.model.parsing.faults import shown, suggestion
from daemons.model.vocabulary import KINDS, LISTS, LONGEST_PASSAGE, PROPERTIES, RESIDUES

LONGEST_ID = 500
LONGEST_TEXT = 100_000
FLAGS = ("neutral", "placeholder", "retracted", "sorry", "contested", "common_ground", "speaks_as_of")
DATES = ("published", "as_of", "valid_until", "reviewed_at", "retraction_date", "reinstated")
_INTEGER_LIMIT = 2**63  # Neo4j stores no larger one.
_SURROGATE = re.compile("[\ud800-\udfff]")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Cleaner = Callable[[Any], Any]


def url(value: object) -> str:
    typed = text(value).strip()
    if not page_of(typed) or any(letter.isspace() for letter in typed):
        raise ValueError(f"{shown(typed)} is no web address, such as https://example.org/report")
    return typed if "://" in typed else f"https://{typed}"


def doi(value: object) -> str:
    if not (found := spellings(text(value))):
        raise ValueError(f"{shown(value)} is no DOI, such as 10.1000/182")
    return found[0]


def absent(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def listed(value: Any) -> list[Any]:
    """One value may stand for a list."""
    return value if isinstance(value, list) else [] if absent(value) else [value]


def text(value: object, longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str):
        raise ValueError("it is missing" if value is None else f"expected text, found {shown(value)}")
    if not value or value.isspace():
        raise ValueError("it is blank")
    if len(value) > longest:
        raise ValueError(f"it has {len(value):,} characters, and the limit is {longest:,}")
    if not value.isascii() and (half := _SURROGATE.search(value)):
        raise ValueError(f"it holds half of a character (the lone surrogate {half[0]!r})")
    return value


def identifier(value: object, longest: int = LONGEST_ID) -> str:
    if type(value) is not str and (number := _whole(value)) is not None:
        value = str(number)
    return text(value, longest)


def passage(value: object) -> str:
    return text(value, LONGEST_PASSAGE)


DETAIL_CLEANERS: dict[str, Cleaner] = {"CITES": passage, "USES_CONCEPT": identifier}


def vote(value: object) -> object:
    if isinstance(value, str):
        return text(value)
    if isinstance(value, int) and -_INTEGER_LIMIT <= value < _INTEGER_LIMIT:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise ValueError(f"a vote's value is a number, a text, true or false; found {shown(value)}")


def _whole(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value if type(value) is int else None


def _boolean(value: object) -> bool:
    if isinstance(value, str | int) and (word := str(value).strip().lower()) in _BOOLEANS:
        return _BOOLEANS[word]
    raise ValueError(f"expected true or false, found {shown(value)}")


def _identifiers(value: object) -> list[str]:
    return [identifier(item) for item in (value if isinstance(value, list) else [value])]


def _kind(value: object) -> str:
    if (kind := text(value).strip().lower()) in KINDS:
        return kind
    raise ValueError(f"{shown(value)} is not a kind; {suggestion(kind, KINDS)}")


def _terminus(value: object) -> str:
    given = text(value)
    return residue if (residue := given.strip().lower()) in RESIDUES else given


def _days(value: object) -> int:
    typed = isinstance(value, str) and re.fullmatch(r"\s*\d{1,18}\s*", value)
    days = int(typed[0]) if typed else _whole(value)
    if days is None or not 0 < days < _INTEGER_LIMIT:
        raise ValueError(f"expected a whole number of days above 0, found {shown(value)}")
    return days


_iso = lru_cache(maxsize=16384)(iso)


def _date(value: object) -> str:
    return _iso(identifier(value))


_NOT_PLAIN_TEXT: dict[str, Cleaner] = {
    "kind": _kind,
    "terminus": _terminus,
    "horizon_days": _days,
    "superseded_by": lambda value: identifier(value, LONGEST_TEXT),
    **dict.fromkeys(LISTS, _identifiers),
    **dict.fromkeys(FLAGS, _boolean),
    **dict.fromkeys(DATES, _date),
}

CLEANERS: dict[str, dict[str, Cleaner]] = {
    label: {key: _NOT_PLAIN_TEXT.get(key, text) for key in keys} for label, keys in PROPERTIES.items()
}
"""By label and property."""
