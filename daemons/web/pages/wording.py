"""Times, counts and names as the pages put them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from urllib.parse import quote, urlencode

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60))
_LINKS_TO = {
    "SUPPORTS": "Support for",
    "ATTACKS": "Attack on",
    "ASSERTS": "Assertion of",
    "AGREES_WITH": "Agreement with",
    "DISPUTES": "Dispute of",
    "VOTED": "Vote on",
    "REPHRASES": "Rephrasing of",
    "CONTRADICTS": "Contradiction of",
}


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
    return {"Url": "URL", "Doi": "DOI", "Nli": "NLI", "Llm": "LLM"}.get(words, words)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def acted_on(arguments: Iterable[tuple[str, str]], texts: Mapping[str, str]) -> list[tuple[str, str, int]]:
    """What a move is about, by the claims' texts where it can be: a name, a quotation, and how many alike."""
    named = Counter(_named(key, value, texts) for key, value in arguments)
    return [(name, text, count) for (name, text), count in named.items()]


def _named(key: str, value: str, texts: Mapping[str, str]) -> tuple[str, str]:
    if key == "claim" and value in texts:
        return "Claim", texts[value]
    # An id may hold a colon, so a link is matched against the known ids, not taken apart.
    for claim, text in texts.items() if key == "link" else ():
        if value.startswith(f"{claim}:PREMISE_OF:"):
            return "Premise", text
        for type_, name in _LINKS_TO.items():
            if value.endswith(f":{type_}:{claim}"):
                return name, text
    return f"{heading(key)} {value}", ""


def address(path: str, **query: object) -> str:
    """Empty values are left out."""
    given = urlencode({key: value for key, value in query.items() if value})
    return quote(path) + (f"?{given}" if given else "")
