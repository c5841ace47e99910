"""Times, counts, names and people's text as the pages and their pictures put them."""

from datetime import datetime
from urllib.parse import quote, urlencode

from daemons.terminal import inert

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def relative(at: str, now: datetime) -> str:
    seconds = (datetime.fromisoformat(at) - now).total_seconds()
    for unit, length in _UNITS:
        if abs(seconds) >= length:
            span = counted(round(abs(seconds) / length), unit)
            return f"in {span}" if seconds > 0 else f"{span} ago"
    return "in a moment" if seconds > 0 else "just now"


def heading(name: str) -> str:
    """`circular-support` and `valid_until` as words."""
    words = sentence(name.replace("-", " ").replace("_", " "))
    return {"Url": "URL", "Doi": "DOI", "Nli": "NLI", "Llm": "LLM", "Second llm": "Second LLM"}.get(
        words, words
    )


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def address(path: str, **query: object) -> str:
    """Empty values are left out."""
    given = urlencode({key: value for key, value in query.items() if value})
    return quote(path) + (f"?{given}" if given else "")


def harmless(value: object) -> object:
    """Spells out control characters and direction overrides, as in a terminal. Markup is ours, and passes."""
    return inert(value.replace("\r\n", "\n")) if type(value) is str else value
