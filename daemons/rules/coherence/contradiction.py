"""`unnoticed-contradiction`: two claims that cannot both hold, and that nothing in the graph sets at odds."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from daemons.model.debates import branches, sides
from daemons.model.finding import Move, Observation, Signal
from daemons.model.vocabulary import CLAIM_LINKS
from daemons.model.witness import Unlinked
from daemons.rules.shared.authors import canonical
from daemons.rules.shared.candidate_pairs import (
    COMPARED,
    Pair,
    embedding_signal,
    judgeable,
    parsed,
    unreadable,
)
from daemons.rules.shared.second_opinion import second_opinion
from daemons.rules.shared.wording import quoted, speakers
from daemons.rules.spec import Rule, Scene, Setting, Threshold, Unchecked
from daemons.signals import english
from daemons.signals.denial import Denial, denial, may_deny, word_for_word
from daemons.signals.lexical import ParsedText
from daemons.signals.word_index import WordIndex, sharing_words

_COSINE = Threshold("same_subject", "coherence.cosine", 0.76)
_CONTRADICTION = Threshold("contradiction", "coherence.contradiction", 0.9, nli=True)
_OTHER_WORDS = Setting("coherence.other_words", 2)
_SHARED_WORDS = Setting("coherence.shared_words", 0.6, "the share of words that makes two claims candidates")
_COPIES_TRIED = 20
_KINDS = {"negation": "a negation", "antonym": "opposite words", "number": "an amount"}


class Clash(NamedTuple):
    pair: Pair
    denial: Denial


def unnoticed_contradiction(scene: Scene) -> Iterator[Observation | Unchecked]:
    text, settings = scene.graph.text, scene.settings
    clashes = {(text[c.pair.claim], text[c.pair.partner]): c for c in _clashes(scene)}
    cosine = (
        dict(zip(clashes, scene.signals.embedding.cosines(list(clashes)), strict=True)) if clashes else {}
    )
    near = [texts for texts in clashes if cosine[texts] >= _COSINE.least(settings)]
    confirmed: dict[tuple[str, str], tuple[Signal, ...]] = dict.fromkeys(near, ())
    if nli := scene.signals.nli:
        judged = nli.both_ways(near, lambda found: found.contradiction >= _CONTRADICTION.least(settings))
        confirmed = {
            t: (_nli_signal(min(i.contradiction for i in two), nli.key),) for t, two in judged.items()
        }
    raised: set[int] = set()
    # A claim that was said in five ways, and denied in five, is not twenty-five findings.
    for texts in sorted(confirmed, key=lambda texts: (-cosine[texts], texts)):
        if raised.isdisjoint((clash := clashes[texts]).pair):
            raised.update(clash.pair)
            on_one_subject = embedding_signal(scene, "same_subject", cosine[texts])
            yield _flag(scene, clash, (on_one_subject, _words_signal(clash.denial), *confirmed[texts]))
    yield from unreadable(scene)


def _clashes(scene: Scene) -> Iterator[Clash]:
    context = _Context(scene)
    for these, those, denied in _denials(scene):
        if context.noticed(these, those):
            continue
        pairs = (Pair(*both) for both in product(these[:_COPIES_TRIED], those[:_COPIES_TRIED]))
        if pair := next((pair for pair in pairs if context.allows(pair, denied)), None):
            yield Clash(Pair(*sorted(pair, key=scene.graph.claims.ids.__getitem__)), denied)


def _denials(scene: Scene) -> Iterator[tuple[list[int], list[int], Denial]]:
    """The copies of two wordings, one of which denies the other."""
    copies: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for claim in sorted(range(len(scene.graph.claims)), key=scene.graph.claims.ids.__getitem__):
        if judgeable(scene, claim):
            copies[parsed(scene, claim).words].append(claim)
    wordings = list(copies.values())
    readings = [parsed(scene, claims[0]) for claims in wordings]
    index, least, in_focus = WordIndex(readings), _SHARED_WORDS.value(scene.settings), scene.in_focus()
    wanted = {place for place, claims in enumerate(wordings) if in_focus[claims].any()}
    reached, found = set[int](), dict[tuple[int, int], Denial]()
    # A claim's denials compete for its one finding, so each that turns up has its own looked for.
    while wanted:
        reached |= wanted
        if len(wanted) < len(readings):
            wanted = _in_denials(readings, list(wanted), least)
        pairs = {
            (min(a, b), max(a, b))
            for a in wanted
            if may_deny(readings[a])
            for b in index.near(readings[a], least)
            if a != b
        }
        found |= {(a, b): denied for a, b in pairs if (denied := denial(readings[a], readings[b]))}
        if len(wanted) == len(readings):
            break
        wanted = {place for pair in found for place in pair} - reached
    for a, b in sorted(found):
        yield wordings[a], wordings[b], found[a, b]


def _in_denials(readings: list[ParsedText], chosen: list[int], least: float) -> set[int]:
    """At least both sides of each denial that one of the chosen is in, whether or not the index finds it."""
    sharing = sharing_words(readings, [readings[place] for place in chosen], least)
    if sharing is None:
        return set(range(len(readings)))
    pairs = (sorted((a, chosen[b])) for a, b in sharing if a != chosen[b])
    return {place for a, b in pairs if denial(readings[a], readings[b]) for place in (a, b)}


class _Context:
    """What the graph says of two claims, apart from their words."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._graph = scene, scene.graph
        self._person: list[int] = canonical(scene.graph).tolist()
        self._branch, self._side = branches(scene.graph), sides(scene.graph)

    def noticed(self, these: list[int], those: list[int]) -> bool:
        """Someone has linked them, or their copies, or claims marked as the same."""
        few, many = sorted((self._with_twins(these), self._with_twins(those)), key=len)
        return any(not many.isdisjoint(self._linked(claim)) for claim in few)

    def allows(self, pair: Pair, denied: Denial) -> bool:
        graph, (a, b) = self._graph, (parsed(self._scene, claim) for claim in pair)
        mine, yours = (self._people(graph["ASSERTS"].into(claim)) for claim in pair)
        quoted = [self._people(graph["ATTRIBUTED_TO"].out(claim)) for claim in pair]
        dates = [graph.claims.get(claim, "as_of") for claim in pair]
        # A rendering that reverses its author is `strawman`'s. Facts of two dates can both be right.
        if quoted[0] & yours or quoted[1] & mine or (None not in dates and dates[0] != dates[1]):
            return False
        if mine and yours and not mine & yours and english.SPEAKERS.intersection(a.words):
            return False
        # The two sides of a debate are expected to contradict each other.
        one, other = pair
        opposed = self._branch[one] == self._branch[other] and self._side[one] * self._side[other] < 0
        if opposed and not mine & yours:
            return False
        # People seldom deny their own words, so a near miss by one speaker is a distinction being drawn.
        if mine & yours or not self._scene.signals.nli:
            return word_for_word(a, b, denied)
        return sum(denied.leftover) <= _OTHER_WORDS.value(self._scene.settings)

    def _people(self, authors: list[int]) -> set[int]:
        return {self._person[author] for author in authors}

    def _with_twins(self, claims: list[int]) -> set[int]:
        same = self._graph["SAME_AS"]
        return {twin for claim in claims for twin in (claim, *same.out(claim), *same.into(claim))}

    def _linked(self, claim: int) -> Iterator[int]:
        graph = self._graph
        for type_ in CLAIM_LINKS:
            yield from (*graph[type_].out(claim), *graph[type_].into(claim))
        for type_ in ("SUPPORTS", "ATTACKS"):
            yield from (c for a in graph["PREMISE_OF"].out(claim) for c in graph[type_].out(a))
            yield from (c for a in graph[type_].into(claim) for c in graph["PREMISE_OF"].into(a))


def _words_signal(denied: Denial) -> Signal:
    others = sum(denied.leftover)
    rest = (
        f"{others} other content word{'s differ' if others > 1 else ' differs'}" if others else "nothing else"
    )
    detail = f"they differ by {_KINDS[denied.kind]} ({denied.words}), and {rest}"
    return Signal("lexical", "denial", 1.0, detail)


def _nli_signal(probability: float, model: str) -> Signal:
    detail = f"the model reads each as contradicting the other (at least {probability:.2f})"
    return Signal("nli", "contradiction", probability, detail, model)


def _flag(scene: Scene, clash: Clash, signals: tuple[Signal, ...]) -> Observation:
    graph, pair = scene.graph, clash.pair
    authors = [(quoted(graph.text[claim]), speakers(graph, [claim])) for claim in pair]
    return Observation(
        about=tuple(graph.claims.ids[claim] for claim in pair),
        summary="These two claims cannot both hold, and nothing in the graph sets them against each other.",
        evidence=tuple(f"{words} is asserted by {names}." for words, names in authors if names),
        witness=(Unlinked(graph.edge(pair.claim, "CONTRADICTS", pair.partner)),),
        signals=signals,
        moves=(Move("contradicts"),),
        weight=float(scene.load[list(pair)].sum()),
    )


_QUESTION = """\
Are c1 and c2 about the same subject, at the same time and in the same sense, and unable both to be true?

Say "no" if they could be about different people, places, periods or cases, or if one is a supposition or \
a question."""

UNNOTICED_CONTRADICTION = Rule(
    "unnoticed-contradiction",
    unnoticed_contradiction,
    focuses=True,
    needs=("embedding", "lexical", "nli"),
    asks=second_opinion(_QUESTION),
    title="Two unlinked claims cannot both hold.",
    explanation=f"""It compares claims that nothing links, nor links their copies. They must be on one subject
    and differ by a negation, an antonym or one amount. With `nli` on, the model must read each as
    contradicting the other, and they may differ in `other_words` further content words. Without it, or
    within one speaker's claims, the rest must match word for word.

    It leaves alone claims on the two sides of one debate, unless one author holds both. So too
    “some” against “some not”, negated conditions, other tenses, years and labels (“gate 4”),
    and claims with different `as_of` dates. Each claim is in at most one finding.

    {COMPARED}""",
    example="“The contract was signed” and “The contract was not signed”, with no link between them.",
    thresholds=(_COSINE, _CONTRADICTION),
    settings=(_OTHER_WORDS, _SHARED_WORDS),
    moves=("contradicts",),
)
