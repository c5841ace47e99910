"""Telling what a stranger's label, type or property stands for by the words in its name."""

import re
from typing import Any

from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, CONCEPT, ENDS, SOURCE

Table = dict[str, Any]
Ends = tuple[str | None, str | None]

ROLES = {
    CLAIM: "claim statement proposition assertion thesis premise conclusion position point idea "
    "objection hypothes inode informationnode clm answer",
    AUTHOR: "author person speaker user participant agent debater actor member people organi",
    SOURCE: "source reference citation document paper article publication evidence evd study src",
    ARGUMENT: "argument arg inference reasoning step rationale ra ca conflict",
    CONCEPT: "concept term notion",
}
QUESTION = "question"
KINDS = {QUESTION: "question issue que", "fact": "evidence evd result observation"}
"""The labels that IBIS and Discourse Graphs give to what we call kinds of claim."""
TO_QUESTIONS = {"INFORMS": "inform", "ANSWERS": "respon answer address resolv position option idea"}
ID_WORDS = "id uid uuid guid key code ref no number slug doi url uri"
# An argument's label may say which side it is on. AIF calls them RA and CA.
SIDES = {"SUPPORTS": "ra inference support pro", "ATTACKS": "ca conflict attack con counter rebut"}
# The first that fits is taken, so "disagrees" must come before "agrees".
TYPES = {
    "USES_CONCEPT": "concept term use uses used using mention invok employ",
    "SAME_CONCEPT": "same synonym equivalent",
    "CONTRADICTS": "contradict exclu incompatib",
    "SAME_AS": "same duplicate equivalent",
    "REPHRASES": "rephras restat paraphras",
    "REUSES": "reuse",
    "MISREPRESENTS": "misrepresent",
    "UNDERCUTS": "undercut attack",
    "ATTACKS": "attack rebut refut oppos object counter challeng against con undermin conflict "
    "disput disagree",
    "SUPPORTS": "support back pro for justif evidence because conclu entail impl ground reason argu base",
    "DISPUTES": "disput disagree reject denie",
    "AGREES_WITH": "agree endors",
    "VOTED": "vote rated rates rating liked likes upvot",
    "ATTRIBUTED_TO": "attribut",
    "OPPOSES": "oppos rival",
    "ASSERTS": "assert author made make said says writ wrote post state claim propos submit creat utter by",
    "CITES": "cite citation sourc refer evidence base support from report",
    "PREMISE_OF": "premise support ground use uses used input from source",
}
PASSIVE = {"by", "has", "because", "on"}
"""In "supported by" or "has objection", the link starts at the conclusion."""
NOUNS = [[word + s] for word in ("pro", "con") for s in ("", "s")]
"""These say nothing of a direction."""
_SHORT = 3


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def rank(name: str, hints: str) -> int | None:
    """The place of the first hint that starts a word of the name. A very short one must be the word."""
    words = [*words_in(name), "".join(words_in(name))]
    for place, hint in enumerate(hints.split()):
        if hint in words or (len(hint) > _SHORT and any(word.startswith(hint) for word in words)):
            return place
    return None


def sounds_like(name: str, hints: str) -> bool:
    return rank(name, hints) is not None


def first_fit(name: str, hints_by_meaning: dict[str, str]) -> str | None:
    return next((meaning for meaning, hints in hints_by_meaning.items() if sounds_like(name, hints)), None)


def role_of(label: str) -> str | None:
    return first_fit(label, ROLES) or (CLAIM if label == "I" else None)


def kind_of_claim(label: str) -> str | None:
    return first_fit(label, KINDS)


def link_named(name: str, ends: Ends) -> tuple[str, Table] | None:
    passive = not PASSIVE.isdisjoint(words_in(name))
    for ours in (type_ for type_, hints in TYPES.items() if sounds_like(name, hints)):
        argued = ours in ("SUPPORTS", "ATTACKS")
        if argued and ends == (CLAIM, CLAIM):
            return ours, {"reversed": True} if passive else {}
        if ends == ENDS[ours]:
            return ours, {}
        # From a claim to an argument, an active verb more likely marks a premise.
        if ends[::-1] == ENDS[ours] and (passive or not argued):
            return ours, {"reversed": True}
    return None
