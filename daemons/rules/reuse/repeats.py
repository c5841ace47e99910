"""The points that a debate makes more than once, each with all its wordings. Both rules start from these."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np
import scipy

from daemons.model.debates import debates
from daemons.model.graph import Indexes, Mask
from daemons.rules.reuse.placement import Placement
from daemons.rules.shared.candidate_pairs import Pair, judgeable, parsed
from daemons.rules.shared.paraphrases import (
    SAME_COSINE,
    SAME_WORDS,
    Match,
    least_cosine,
    matches,
    words_allow,
)
from daemons.rules.spec import Scene
from daemons.signals.nearest import Nearest
from daemons.signals.word_index import WordIndex

LARGEST = 20_000
"""In a debate of more wordings, comparing every two embeddings takes too long, and words alone choose."""
_TRIED = 12
"""How many of a text's copies, or of a group's claims, are tried against another's."""


class Repeat(NamedTuple):
    claims: list[int]
    """In the order of their ids. Of claims that are marked as the same already, one stands for all."""
    matches: list[Match]


def repeats(scene: Scene, placement: Placement, among: Mask) -> list[Repeat]:
    graph, groups = scene.graph, _Groups(scene, placement)
    copies: dict[int, dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
    debate = debates(graph).tolist()
    for claim in sorted(np.flatnonzero(among).tolist(), key=graph.claims.ids.__getitem__):
        if judgeable(scene, claim) and not _copies_its_conclusion(scene, claim):
            copies[debate[claim]][parsed(scene, claim).words].append(claim)
    wordings = [list(texts.values()) for texts in copies.values() if sum(map(len, texts.values())) > 1]
    searches = [_Search(scene, placement, groups, texts) for texts in wordings]
    if embedded := [graph.text[claims[0]] for texts in wordings if len(texts) <= LARGEST for claims in texts]:
        # In one call for all debates, so that progress is of the whole and texts of like length share a
        # batch.
        for _ in scene.signals.embedding.batches(embedded, 5000):
            pass
    groups.join(pair for texts in wordings for claims in texts for pair in _copies(placement, claims))
    grown = groups.join(pair for search in searches for pair in search.first())
    # Many wordings of one point fall into small groups at first, so each that grew looks further.
    while grown:
        grown = groups.join(pair for search in searches for pair in search.beyond(grown))
    return groups.found()


def _copies_its_conclusion(scene: Scene, claim: int) -> bool:
    """That is `restated-conclusion`'s, and need not be decided twice."""
    graph, words = scene.graph, parsed(scene, claim).words
    above = (
        target for argument in graph["PREMISE_OF"].out(claim) for target in graph["SUPPORTS"].out(argument)
    )
    return any(parsed(scene, target).words == words for target in above)


def _copies(placement: Placement, claims: list[int]) -> Iterator[Pair]:
    for place, claim in enumerate(claims):
        earlier = claims[: min(place, _TRIED)]
        yield from (
            Pair(other, claim) for other in earlier if placement.point[other] != placement.point[claim]
        )


class _Groups:
    """Claims that say one thing and may be joined."""

    def __init__(self, scene: Scene, placement: Placement) -> None:
        self._scene, self._placement = scene, placement
        self._sets = scipy.cluster.hierarchy.DisjointSet(placement.point)
        self._members: dict[int, dict[int, int]] = {}
        self._matches: dict[int, list[Match]] = {}

    def of(self, claim: int) -> int:
        return int(self._sets[self._placement.point[claim]])

    def join(self, pairs: Iterable[Pair]) -> set[int]:
        """Joins those that say one thing, the nearest first. Gives the groups that grew."""
        text, ids = self._scene.graph.text, self._scene.graph.claims.ids
        texts = {pair: (text[pair.claim], text[pair.partner]) for pair in pairs}
        roles, same = self._placement.roles, []
        for siblings in (True, False):
            chosen = [pair for pair in texts if roles[pair.claim].isdisjoint(roles[pair.partner]) != siblings]
            found = matches(self._scene, (texts[pair] for pair in chosen), siblings=siblings)
            same += [(found[texts[pair]], pair) for pair in chosen if texts[pair] in found]
        same.sort(key=lambda one: (-one[0].cosine, sorted(ids[claim] for claim in one[1])))
        joined = [pair.claim for match, pair in same if self._merge(pair, match)]
        return set(map(self.of, joined))

    def found(self) -> list[Repeat]:
        ids = self._scene.graph.claims.ids
        return [
            Repeat(sorted(members.values(), key=ids.__getitem__), self._matches[group])
            for group, members in self._members.items()
        ]

    def _may_be_one(self, a: int, b: int) -> bool:
        """A loose wording may match two claims that differ, and must not join them."""
        text = self._scene.graph.text
        return self._placement.may_be_one(a, b) and words_allow(self._scene, (text[a], text[b]))

    def _merge(self, pair: Pair, match: Match) -> bool:
        a, b = map(self.of, pair)
        if a == b:
            return False
        point = self._placement.point
        these, those = (self._members.get(self.of(claim), {point[claim]: claim}) for claim in pair)
        samples = product(islice(these.values(), _TRIED), islice(those.values(), _TRIED))
        if not all(self._may_be_one(*both) for both in (pair, *samples)):
            return False
        if self._placement.keeps_apart(these.keys(), those.keys()):
            return False
        self._sets.merge(a, b)
        found = [match, *self._matches.pop(a, ()), *self._matches.pop(b, ())]
        self._members.pop(b if self._sets[a] == a else a, None)
        self._members[self._sets[a]], self._matches[self._sets[a]] = these | those, found
        return True


class _Search:
    """Which of one debate's wordings to compare. No two are offered twice."""

    def __init__(self, scene: Scene, placement: Placement, groups: _Groups, texts: list[list[int]]) -> None:
        self._scene, self._placement, self._groups, self._texts = scene, placement, groups, texts
        self._tried: set[frozenset[int]] = set()

    def first(self) -> Iterator[Pair]:
        if len(self._texts) > LARGEST:
            readings = [parsed(self._scene, claims[0]) for claims in self._texts]
            index, least = WordIndex(readings), SAME_WORDS.value(self._scene.settings)
            yield from self._new((a, b) for a, one in enumerate(readings) for b in index.near(one, least)[:3])
        elif len(self._texts) > 1:
            nearest, everyone = self._nearest(), list(range(len(self._texts)))
            yield from self._new(nearest.mutual(least_cosine(self._scene)))
            yield from self._new(
                nearest.close(everyone, self._group(), SAME_COSINE.least(self._scene.settings))
            )

    def beyond(self, grown: set[int]) -> Iterator[Pair]:
        """For each of these groups, the nearest pair that leads out of it."""
        group = self._group()
        # `grown` is of the whole graph, so going through it for each debate would take quadratic time.
        chosen = [place for place, own in enumerate(group.tolist()) if own in grown]
        if not chosen or len(self._texts) > LARGEST:
            return
        nearest, served = self._nearest(), set()
        leading_out = nearest.close(chosen, group, SAME_COSINE.least(self._scene.settings))
        for a, b in sorted(leading_out, key=lambda both: (-round(nearest.cosine(*both), 3), both)):
            if group[a] not in served and (pairs := list(self._new([(a, b)]))):
                served.add(group[a])
                yield from pairs

    def _nearest(self) -> Nearest:
        texts = [self._scene.graph.text[claims[0]] for claims in self._texts]
        vector = self._scene.signals.embedding.vectors(texts)
        return Nearest(np.stack([vector[text] for text in texts]), list(map(len, texts)))

    def _group(self) -> Indexes:
        return np.array([self._groups.of(claims[0]) for claims in self._texts])

    def _new(self, pairs: Iterable[tuple[int, int]]) -> Iterator[Pair]:
        """Of each two wordings' copies, the first two that may be joined."""
        for a, b in pairs:
            if a != b and (both := frozenset((a, b))) not in self._tried:
                self._tried.add(both)
                copies = product(self._texts[a][:_TRIED], self._texts[b][:_TRIED])
                yield from islice((Pair(*two) for two in copies if self._placement.may_be_one(*two)), 1)


class Survey:
    def __init__(self, scene: Scene, among: Mask) -> None:
        self._scene, self._among, self.placement = scene, among, Placement(scene)

    @cached_property
    def repeats(self) -> list[Repeat]:
        return repeats(self._scene, self.placement, self._among)


def survey(scene: Scene, among: Mask) -> Survey:
    """Of the debates that these claims make up. Rules that share a scene ask for the same one."""
    if __name__ not in scene.shared:
        scene.shared[__name__] = Survey(scene, among)
    surveyed: Survey = scene.shared[__name__]
    return surveyed
