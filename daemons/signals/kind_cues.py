"""The words by which an English claim shows that it prescribes or evaluates."""

import re
from typing import NamedTuple

from daemons.signals import english
from daemons.signals.lexical import MAX_CHARACTERS, Reading, report

_EVALUATING = """
    unfair unfairly unjust immoral unethical cruel evil wicked barbaric acceptable unacceptable
    reasonable unreasonable appropriate inappropriate justified unjustified excellent brilliant fantastic
    wonderful admirable terrible awful appalling dreadful horrible horrendous shocking disgusting disgrace
    disgraceful shameful scandalous outrageous ridiculous absurd ludicrous stupid silly foolish
    important vital crucial imperative paramount unnecessary irresponsible reckless dishonest hypocritical
    greedy unscrupulous abusive deceptive misleading sensible unwise helpful useful useless pointless
    worthless worthwhile valuable beneficial inadequate insufficient excessive disproportionate burdensome
    harmful preferable desirable deserve deserves unconscionable intolerable indefensible
"""
_PREDICATES = """
    good bad better worse best worst great wrong fair ethical moral wise critical essential necessary
    worth entitled mistake disaster shambles scandal shame
"""
"""These evaluate in "the plan is bad", but seldom in "bad weather"."""
_BE = r"(?:is|are|be|been|isn't|aren't|seems?|\w+'s|\w+'re)"
_PATTERNS = {
    "policy": (
        r"should(?:n'?t)?|ought|must(?:n't)?(?! (?:have|admit|say)\b)|(?<!the )(?<!\bi )needs? to",
        r"we (?:\w+ )?(?:need|have to(?! say))|(?:has|have|we've) got to|(?:is|it's) (?:high )?time to",
        r"(?:i|we) (?:\w+ )?(?:urge|recommend|suggest|propose)|^please",
    ),
    "value": (
        *_EVALUATING.split(),
        rf"{_BE} (?:\w+ ){{0,3}}?(?:{'|'.join(_PREDICATES.split())}|too \w+|right to)",
        r"(?:has|have) (?:a|the|no|every) (?:right|duty)|makes? (?:no )?sense|no excuse",
    ),
}
_CUES = {kind: re.compile(rf"\b(?:{'|'.join(patterns)})\b") for kind, patterns in _PATTERNS.items()}
_POINTING = frozenset(("this", "these", "those", "he", "she", "him", "they", "them"))


class Cue(NamedTuple):
    kind: str
    words: str


def cue(text: str) -> Cue | None:
    """The first words that prescribe or, failing those, evaluate. It is cheap: every claim is asked."""
    if len(text) > MAX_CHARACTERS:
        return None
    plain = " ".join(text.lower().replace("’", "'").split())
    for kind, pattern in _CUES.items():
        if found := pattern.search(plain):
            return Cue(kind, found[0])
    return None


def speaks_for_itself(text: str, reading: Reading, least_words: int) -> bool:
    """Whether a reader could support the claim as it stands: no question, fragment or report of a view."""
    said = set(reading.words) - english.FUNCTION_WORDS - english.EMPTY_WORDS
    return reading.stands_alone and len(said) >= least_words and not _points(reading) and not report(text)


def _points(reading: Reading) -> bool:
    """Whether it points at something before it has named anything that could be meant."""
    for word in reading.words:
        if word in _POINTING:
            return True
        if word not in english.FUNCTION_WORDS and word not in english.EMPTY_WORDS:
            return False
    return False
