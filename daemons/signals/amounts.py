"""One spelling for each amount in an English text, so that amounts compare by value and unit."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from text_to_num import alpha2digit

_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLES |= {"trillion": 10**12, "k": 10**3, "mn": 10**6, "bn": 10**9}
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yen", "₹": "rupee"}
_CURRENCIES |= {"usd": "dollar", "gbp": "pound", "eur": "euro"}
_SPELLINGS = _CURRENCIES | {"km": "kilometre", "kilometer": "kilometre", "meter": "metre", "m": "metre"}
_SPELLINGS |= {"kg": "kilogram", "kilo": "kilogram", "g": "gram", "liter": "litre", "ton": "tonne"}
_SPELLINGS |= {"hr": "hour", "min": "minute", "cm": "centimetre", "centimeter": "centimetre", "pp": "point"}
_SIZES: dict[str, dict[str, int | Decimal]] = {
    "second": {"minute": 60, "hour": 3600, "day": 86400, "week": 604800, "fortnight": 1209600},
    "month": {"year": 12, "decade": 120, "century": 1200},
    "metre": {"kilometre": 1000, "centimetre": Decimal("0.01")},
    "gram": {"kilogram": 1000, "tonne": 10**6},
}
_IN_BASE = {unit: (base, size) for base, units in _SIZES.items() for unit, size in units.items()}
MONEY = frozenset(_CURRENCIES.values())
UNITS = frozenset((*_SIZES, *_IN_BASE, *MONEY, "percent", "point", "cent", "mile", "litre", "degree"))

_NUMBER = r"(?<![\w.,:])(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+|,\d{1,2})?(?![.,:]?\d)"
_BIG = "(?:dozen|hundred|thousand|[mb]illion|trillion)"
_MONEY = r"[$£€¥₹]|\b(?:usd|gbp|eur)"
_SHARES = {"half": "50", "a quarter": "25", "one quarter": "25", "three quarters": "75"}
_IN_WORDS = re.compile(
    rf"\b(?:(?P<whole>[\w-]+) and a half\b|half an? (?=hour|day|year|{_BIG})"
    rf"|(?P<share>{'|'.join(_SHARES)})(?= of\b)|(?P<one>a) (?={_BIG}\b))",
    re.IGNORECASE,
)
_MULTIPLIED = re.compile(
    rf"(?:(?P<money>{_MONEY}) ?)?(?P<number>{_NUMBER})"
    rf"(?P<times>(?: ?{_BIG}\b)+|(?:k| ?[mb]n|(?(money)m|(?!)))\b)?",
    re.IGNORECASE,
)
_VAGUE = re.compile(rf"\b({_BIG}s)\b", re.IGNORECASE)
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII)


def respelt(text: str) -> str:
    """In digits and in full: both "1.5 million" and "one and a half million" become "1500000"."""
    parts = _VAGUE.split(_MULTIPLIED.sub(_in_full, _IN_WORDS.sub(_in_digits, text)))
    parts[::2] = [alpha2digit(part, "en", 0) for part in parts[::2]]
    # Once more, for "2 dozen" and "$5", where the number was a word.
    return _MULTIPLIED.sub(_in_full, "".join(parts))


def with_units(words: Sequence[str]) -> Iterator[str]:
    """The words, with each unit that follows a number in one spelling."""
    for before, word in zip(("", *words), words, strict=False):
        singular = word.removesuffix("s")
        unit = _SPELLINGS.get(singular, "century" if word == "centuries" else singular)
        yield unit if unit in UNITS and is_number(before) else word


def amount(number: str, after: str) -> str:
    """A number with its unit, if the next word is one: "2 kilometre" and "2000 metre" give the same."""
    if after not in UNITS or not _DECIMAL.fullmatch(number):
        return number
    base, size = _IN_BASE.get(after, (after, 1))
    return f"{_plainly(Decimal(number) * size)} {base}"


def is_number(word: str) -> bool:
    return any(character.isdigit() for character in word)


def is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and word[:2] in ("18", "19", "20")


def _in_digits(found: re.Match[str]) -> str:
    if found["whole"]:
        whole = alpha2digit(found["whole"], "en", 0)
        return f"{whole}.5" if whole.isdecimal() else found[0]
    if found["share"]:
        return f"{_SHARES[found['share'].lower()]} percent"
    return "one " if found["one"] else "0.5 "


def _in_full(found: re.Match[str]) -> str:
    value = Decimal(re.sub(r",(?=\d{3})", "", found["number"]).replace(",", "."))
    for word in (found["times"] or "").lower().split():
        value *= _MULTIPLES.get(word, _MULTIPLES["million"])
    return _plainly(value) + (f" {_CURRENCIES[found['money'].lower()]}" if found["money"] else "")


def _plainly(value: Decimal) -> str:
    written = f"{value:f}"
    return written.rstrip("0").rstrip(".") if "." in written else written
