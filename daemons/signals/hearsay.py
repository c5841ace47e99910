"""Whose view a text gives: the frames that report one, and those that lean on it or endorse it."""

import re

from daemons.signals import english
from daemons.signals.lexical import MAX_CHARACTERS, Report, read, report

_WHO = r"(?:[\w'.-]+ ){1,5}?"
_VERB = "|".join(sorted(english.REPORTING))
_NOUN = "view|opinion|argument|position|claim|case|line|contention"
_FRAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<cue>(?:we|I)(?: are| am| were| was|'re| have been| keep being) (?:told|assured)"
        rf"|{_WHO}(?:would have (?:us|you) believe|wants? (?:us|you) to (?:believe|think)"
        rf"|(?:telling|assur(?:es?|ed|ing)) us)) (?:that )?(?P<view>.+)",
        rf"(?P<cue>{_WHO}(?:warn(?:s|ed)?|promis(?:es?|ed)|stat(?:es|ed)|complain(?:s|ed)?))"
        r" that (?P<view>.+)",
        rf"(?P<cue>(?:their|your|his|her|(?:{_WHO})?[\w-]+'s?) (?:{_NOUN}) is) that (?P<view>.+)",
        rf"(?P<cue>in (?:their|your|his|her|(?:{_WHO})?[\w-]+'s?) (?:view|opinion)),? (?P<view>.+)",
        rf"(?P<view>.+), (?P<cue>(?:or )?so {_WHO}(?:{_VERB})|(?:says?|claims?|according to) [^,]{{1,40}}?"
        rf"|{_WHO}(?:says?|said|claims?|insists?))\.?",
    )
]
_ADVERB = re.compile(r"(?P<before>.+ )(?P<cue>allegedly|supposedly|purportedly) (?P<after>.+)", re.IGNORECASE)
_DISOWNING = re.compile(
    r"(?P<who>.{1,60}?)(?: (?:did|do|does|is|am|was|has|have)|'m|'ve)?(?: not|n't| never) "
    r"(?:say|said|saying|claim(?:ed|ing)?|suggest(?:ed|ing)?|argu(?:e|ed|ing)) (?:that )?(?P<view>.+)",
    re.IGNORECASE,
)
_AGREEING = re.compile(
    r"\b(?:I|we) (?:\w+ )?(?:agree|accept|concede|grant|also|too)\b|\b(?:is|are|'re) right\b", re.IGNORECASE
)
_OWN = frozenset(("i", "we", "my", "our"))
_ENDORSED = re.compile(
    r"^(?:just )?(?:as|like) |\b(?:rightly|correctly|right (?:to|in|when))\b"
    r"|\b(?:and|so) (?:I|we) agree\b|\band (?:he|she|they|you|that)(?: is| are|'s|'re) (?:right|true)\b",
    re.IGNORECASE,
)


def framed(text: str) -> Report | None:
    """The view that a text puts in another's mouth, whatever the speaker makes of it."""
    if len(text) > MAX_CHARACTERS:
        return None
    plain = _plain(text)
    if found := report(plain):
        return found
    for place, frame in enumerate(_FRAMES):
        if (match := frame.fullmatch(plain)) and read(match["view"]).stands_alone:
            cue = read(match["cue"]).words
            # In the first frame, "we" are the ones who are told.
            if english.NEGATIONS.isdisjoint(cue) and (place == 0 or _OWN.isdisjoint(cue)):
                return Report(match["cue"], match["view"])
    if match := _ADVERB.fullmatch(plain):
        return Report(match["cue"], match["before"] + match["after"])
    return None


def hearsay(text: str, speaker: str) -> Report | None:
    """A view that the speaker reports and does not stand behind. "Studies suggest…" is none."""
    if not (reported := framed(text)) or agrees(text):
        return None
    cue = read(reported.cue).words
    vouched = not english.EVIDENCE.isdisjoint(cue) or cue[:1] == ("our",) or _names(reported.cue, speaker)
    return None if vouched else reported


def agrees(text: str) -> bool:
    """The speaker says in so many words that they share another's view."""
    return bool(_ENDORSED.search(text.strip()) or _AGREEING.search(text))


def disowned(text: str, speaker: str) -> str | None:
    """The view of which a speaker says "I never said that…"."""
    found = _DISOWNING.fullmatch(_plain(text))
    own = found and (found["who"].casefold() in ("i", "we") or _names(found["who"], speaker))
    return found["view"] if found and own and read(found["view"]).stands_alone else None


def transcribed(text: str, name: str) -> Report | None:
    """ "Ada: my plan works", as "Ada's plan works"."""
    label, colon, view = _plain(text).partition(": ")
    if not colon or read(label).words != read(name).words:
        return None
    named = re.sub(r"\b(?:I|([Mm]y))\b", lambda word: label + ("'s" if word[1] else ""), view)
    return Report(label + ":", named)


def _names(cue: str, speaker: str) -> bool:
    """Transcripts often put a speaker's own name for "I"."""
    name = read(speaker).words
    return bool(name) and read(cue).words[: len(name)] == name


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").split())
