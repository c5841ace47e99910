"""The lexical signal: what the words of an English claim show, with no model."""

import re
import sys
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import snowballstemmer

from daemons.signals import amounts, english
from daemons.signals.amounts import is_number

MAX_CHARACTERS = 2000
"""Longer claims are not judged: the model would read only their beginning."""

# A name keeps its symbols: C++ is not C#, nor A+ A-.
_MARKED = r"[^\W_]+[+#]+(?!\w)|\b[A-Z]{1,2}[-*](?![\w*-])|(?<!\S)\.[A-Z]{2,}"
_TOKEN = re.compile(rf"{_MARKED}|(?<!\w)-?\d+(?:[.,:]\d+)*|[^\W_]+|[$£€¥₹<>≤≥≠]")
_SPELT_OUT = (
    (r"\b(?:can't|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b|(?:(?<=\bdo)|(?<=\bis)|(?<=\bdoes)|(?<=\bare)|(?<=ould))nt\b", " not"),
    (r"\b(it|that|there|he|she)'s\b", r"\1 is"),
    (r"'re\b", " are"),
    (r"'(?:s|ve|ll|d|m)\b", ""),
    (r"%|\bper cent\b", " percent"),
    (r"\bpercent(?:age)?[ -](?=points?\b)", ""),
    (r"\bno[ -]one\b", "nobody"),
    (r"\bUnited States(?: of America)?|\bUSA\b|\bU\.S\.(?:A\.)?", "US"),
    (r"\bUnited Kingdom|\bU\.K\.", "UK"),
    (r"\bEuropean Union", "EU"),
    (r"\bnot only\b", "beyond"),
    (r"^(?:no|yes), ", ""),
    (r"\b(?:(?:have|has)(?: got)?|got) to\b", "must"),
)
_SPELLINGS = [(re.compile(pattern, re.IGNORECASE), spelling) for pattern, spelling in _SPELT_OUT]
# "It is or is not so" is how a transcript often puts a question.
_EITHER = re.compile(
    rf"(?:(?<!whether )\bor|/) ?(?:(?:{'|'.join(sorted(english.AUXILIARIES))}) )?not\b", re.IGNORECASE
)
_GAP = re.compile(r"\bx{3,}\b|\[(?:\.\.\.|inaudible|deleted|removed)\]", re.IGNORECASE)
_REPORT = re.compile(
    rf"^(?:(?P<who>(?:[\w'.-]+,? ){{1,6}}?)(?P<verb>{'|'.join(sorted(english.REPORTING))}|tells? us|told us)"
    r"[:,]? (?:that )?|(?P<cue>according to [^,]{1,60}|supposedly|allegedly),? )(?P<view>.+)",
    re.IGNORECASE,
)
_OWN_VOICE = frozenset(("i", "we", "my", "our"))


@dataclass(frozen=True, slots=True)
class ParsedText:
    words: tuple[str, ...]
    """Every word, in lower case, with contractions spelt out."""
    stems: frozenset[str]
    """The stems of the content words."""
    names: tuple[str, ...]
    """Words with a capital that is not the first of a sentence."""
    capital: bool
    """Whether the first word has a capital, and so may be a name."""
    asks: bool
    stands_alone: bool
    """False for a question, a fragment that leans on its context, and a text too long to judge."""


@dataclass(frozen=True, slots=True)
class Report:
    """A claim of the form "they say that…"."""

    cue: str
    view: str


class Lexical:
    """Reads each text once."""

    def __init__(self) -> None:
        self.read = cache(read)


def read(text: str) -> ParsedText:
    if len(text) > MAX_CHARACTERS:
        return ParsedText((), frozenset(), (), capital=False, asks=False, stands_alone=False)
    plain = _plain(text)
    for pattern, spelling in _SPELLINGS:
        plain = pattern.sub(spelling, plain)
    plain = amounts.respelt(plain)
    tokens = [token.casefold() for token in _TOKEN.findall(plain)]
    words = tuple(map(sys.intern, amounts.with_units(tokens)))
    content = [word for word in words if word not in english.FUNCTION_WORDS]
    asks = _asks(plain, words)
    alone = len(words) > 1 and not (asks or _GAP.search(plain) or _leans(words, content))
    return ParsedText(words, frozenset(map(stem, content)), _names(plain), plain[:1].isupper(), asks, alone)


def report(text: str) -> Report | None:
    """The view that a text only reports. "I think that…" reports nothing."""
    found = _REPORT.match(_plain(text))
    if not found or not read(found["view"]).stands_alone:
        return None
    if found["cue"]:
        return Report(found["cue"], found["view"])
    who = read(found["who"]).words
    noun = not who or who[-1] in ("the", "a", "this", "to")
    if noun or who[-1] in _OWN_VOICE or who[0] in ("i", "we") or english.NEGATIONS.intersection(who):
        return None
    return Report(found["who"] + found["verb"], found["view"])


def overlap(a: ParsedText, b: ParsedText) -> float:
    """The share of the two texts' content words that both have."""
    return 2 * len(a.stems & b.stems) / (len(a.stems) + len(b.stems) or 1)


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer keeps state between calls, so threads must not share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def quantities(parsed: ParsedText) -> list[str]:
    """Numbers with their units, and dates, in one spelling and no order."""
    words = parsed.words
    found = [word for word in words if word in english.AMOUNTS_AND_DATES or word in "<>≤≥≠"]
    for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False):
        if is_number(word) and not (word == "1" and before in ("the", "any", "this", "that", "which")):
            found.append(amounts.amount(word, after))
        elif word in ("a", "an", "per") and after in amounts.UNITS:
            found.append(amounts.amount("1", after))
    return sorted(found)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").replace("−", "-").split())


def _names(text: str) -> tuple[str, ...]:
    names = [name.casefold() for name in re.findall(_MARKED, text)]
    if not any(word.islower() and word not in english.FUNCTION_WORDS for word in text.split()):
        return tuple(names)  # In a headline, capitals mark nothing.
    for sentence in re.split(r"[.!?:;] ", text):
        for place, word in enumerate(_TOKEN.findall(sentence)):
            marked = word.isupper() and word not in ("A", "I") if place == 0 else word[0].isupper()
            if marked and (word in ("US", "A", "May") or word.casefold() not in english.FUNCTION_WORDS):
                names.append(word.casefold())
    return tuple(dict.fromkeys(names))


def _asks(text: str, words: tuple[str, ...]) -> bool:
    if text.rstrip("\"'”)!. ").endswith("?") or _EITHER.search(text):
        return True
    if len(words) < 2:
        return False
    if words[0] in ("what", "why", "how", "who", "where", "when"):
        return words[1] in english.AUXILIARIES
    inverted = words[0] in english.AUXILIARIES and words[0] not in ("being", "having", "be", "may", "have")
    return words[0] == "whether" or (inverted and words[1] != "not")


def _leans(words: tuple[str, ...], content: list[str]) -> bool:
    said = len(set(content) - english.EMPTY_WORDS)
    # "It is unfair to tax food" and "it is clear that…" supply their own subject.
    dummy = words[0] == "it" and not {"to", "that"}.isdisjoint(words[1:])
    pointed = words[0] in english.POINTERS and not dummy
    trailing = words[-1] in ("it", "that", "this", "them", "so")
    return said < (4 if pointed else 3 if trailing else 2)
