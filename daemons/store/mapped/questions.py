"""Answers to one question, where the mapping says that only one of them can be true."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import combinations
from typing import TypeVar

from daemons.model.vocabulary import CLAIM
from daemons.store.mapped.stored import Ids, Link, Stored

T = TypeVar("T", bound=Hashable)


def rivals(answers: Iterable[tuple[str, T]]) -> set[tuple[str, str]]:
    """From each answer with its question. A pair comes once, with the lesser id first."""
    by_question = defaultdict(set)
    for answer, question in answers:
        by_question[question].add(answer)
    return {pair for group in by_question.values() for pair in combinations(sorted(group), 2)}


def contradictions(stored: Stored, starts: Ids, ends: Ids) -> Iterator[Link]:
    """These have no key, since nothing is stored for them."""
    if not stored.mapping.exclusive_answers:
        return
    links = stored.links("ANSWERS", (CLAIM, CLAIM), ends if starts is None else starts)
    if starts is not None or ends is not None:
        links = stored.links("ANSWERS", (CLAIM, CLAIM), ends={link.end for link in links})
    for a, b in sorted(rivals((link.start, link.end) for link in links)):
        if (starts is None or a in starts) and (ends is None or b in ends):
            yield Link("", a, b, {})
