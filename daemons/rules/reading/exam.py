"""Tests a model on the user's own debates, by planting faults in a copy of a few parts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

from pydantic import BaseModel
from typing_extensions import TypedDict

from daemons.rules.reading.answers import KINDS, Fault, Kind
from daemons.rules.reading.tree import Entry, Link, Tree

PAPERS = 3
"""The briefs of one exam, and so its calls."""
_ONE_IN = 10
"""Of a part's claims, one in so many is flipped, and as many are moved."""
_LEAST_FOUND: dict[Kind, float] = {"wrong-side": 0.6, "wrong-parent": 0.4}
_LEAST_FOUND_IN_ALL = 0.5
"""For the rules whose faults cannot be planted."""
_MOST_FLAGGED, _MOST_FLAGGED_IN_ALL = 0.15, 0.3
"""Of the untouched claims, by one rule and by all. Real maps have faults of their own."""
_LEAST_UNTOUCHED = 3
"""With fewer, as in a very small window, a model that reports every claim could pass."""


class Paper(BaseModel, frozen=True):
    """What is kept of one exam brief: counts by rule, and none of the graph's words."""

    planted: dict[Kind, int]
    found: dict[Kind, int]
    untouched: int
    flagged: dict[Kind, int]


class ExamResult(TypedDict):
    model: str
    score: str | None
    """None until it has sat the exam."""
    failed: list[str]
    """The rules for which it is not believed."""
    words: str


def plant(tree: Tree, claims: Sequence[str], chance: Random) -> tuple[Tree, dict[str, Kind]]:
    """A copy in which some of these claims are flipped or moved, and the fault that each of them now has."""
    entries, planted = dict(tree.entries), dict[str, Kind]()
    simple = [id_ for id_ in claims if is_plantable(entries[id_])]
    chance.shuffle(simple)
    count = max(len(claims) // _ONE_IN, 1)
    for id_ in simple[:count]:
        (link,) = entries[id_].links
        flipped = link._replace(side="attack" if link.side == "support" else "support")
        entries[id_], planted[id_] = replace(entries[id_], links=(flipped,)), "wrong-side"
    # Moving only claims with nothing beneath them makes no cycle, and disturbs no other claim.
    leaves = [id_ for id_ in simple[count:] if not tree.replies[id_]][:count]
    # The model cannot pass unless it leaves some claims alone.
    leaves = leaves if len(claims) > 2 * count else []
    for id_ in leaves:
        (link,) = entries[id_].links
        excluded = {*leaves, *tree.tops, *_relatives(tree, link)}
        if strangers := [other for other in tree.entries if other not in excluded]:
            moved = link._replace(parent=chance.choice(strangers))
            entries[id_], planted[id_] = replace(entries[id_], links=(moved,)), "wrong-parent"
    return Tree(entries.values()), planted


def is_plantable(entry: Entry) -> bool:
    """It is a support or an attack by itself, of one parent, so that a change to that link is a fault."""
    return len(entry.links) == 1 and entry.links[0].side != "undercut" and not entry.links[0].partners


def _relatives(tree: Tree, link: Link) -> set[str]:
    """The parent, the grandparents and the siblings. Under these a claim might well fit."""
    grandparents = {above.parent for above in tree.entries[link.parent].links}
    return {link.parent, *grandparents, *tree.children(link.parent)}


def mark(faults: Iterable[Fault], planted: Mapping[str, Kind], claims: Sequence[str]) -> Paper:
    reported = {(fault.claim, fault.kind) for fault in faults}
    present = {id_: planted[id_] for id_ in claims if id_ in planted}
    return Paper(
        planted=Counter(present.values()),
        found=Counter(kind for id_, kind in present.items() if (id_, kind) in reported),
        untouched=len(claims) - len(present),
        flagged=Counter(kind for id_, kind in reported if id_ not in planted),
    )


class Score:
    def __init__(self, papers: Sequence[Paper]) -> None:
        self._planted = sum((Counter(paper.planted) for paper in papers), Counter[Kind]())
        self._found = sum((Counter(paper.found) for paper in papers), Counter[Kind]())
        self._flagged = sum((Counter(paper.flagged) for paper in papers), Counter[Kind]())
        self._untouched = sum(paper.untouched for paper in papers)
        self._unusable = max(PAPERS - len(papers), 0)

    def passes(self, kind: Kind) -> bool:
        if self._unusable > 1 or self._untouched < _LEAST_UNTOUCHED:
            return False
        # Among few claims, one real fault would pass any share.
        if self._flagged[kind] > max(_MOST_FLAGGED * self._untouched, 1):
            return False
        if self._flagged.total() > max(_MOST_FLAGGED_IN_ALL * self._untouched, 2):
            return False
        if self._planted[kind]:
            return self._found[kind] >= _LEAST_FOUND[kind] * self._planted[kind]
        return self._found.total() >= max(_LEAST_FOUND_IN_ALL * self._planted.total(), 1)

    def __str__(self) -> str:
        flips, moves = (f"{self._found[kind]} of {self._planted[kind]}" for kind in _LEAST_FOUND)
        unusable = f"; {self._unusable} of its {PAPERS} answers could not be used" if self._unusable else ""
        return (
            f"it found {flips} flipped links and {moves} moved claims, and reported "
            f"{self._flagged.total()} faults in {self._untouched} untouched claims{unusable}"
        )


def result(model: str, score: Score | None) -> ExamResult:
    if score is None:
        return {"model": model, "score": None, "failed": [], "words": f"{model} has yet to sit the exam."}
    failed: list[str] = [kind for kind in KINDS if not score.passes(kind)]
    verdict = "failed the exam" if failed else "passed the exam"
    if 0 < len(failed) < len(KINDS):
        verdict += f" for {', '.join(failed)}"
    return {"model": model, "score": str(score), "failed": failed, "words": f"{model} {verdict}: {score}."}
