"""Each claim's partners that say what it says: by words and embedding, and by `nli` where that is on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from daemons.model.finding import Signal
from daemons.rules.shared.candidate_pairs import Likeness, Pair, alike, embedding_signal, words_signal
from daemons.rules.spec import Scene
from daemons.signals.contrast import clash, narrows
from daemons.signals.lexical import overlap
from daemons.signals.nli import Nli, Texts

NOT_THE_SAME = """Two claims are not the same if they differ in a number or date, a name, a negation, a
direction (“increases”, “reduces”, or swapped ends) or a reservation (“only looks good on paper”). If `nli`
reads each as entailing the other, only two numbers, two names or swapped ends still part them. Claims of
different kinds, premises of one argument, and claims of which one attacks or contradicts the other are never
joined. A close match reaches `close_cosine` and `close_words`, has at most one content word more, and makes
no change between “is”, “should”, “will” and “if”."""
"""For the explanations of both rules."""
WEAKER = "It may cost more: both reuse rules also hold the weaker direction to it."

_JUDGED = 2
"""So many of a claim's nearest partners are put to the model, which bounds its work."""
_CONTRADICTED = 0.5


class Match(NamedTuple):
    pair: Pair
    likeness: Likeness
    entailment: tuple[float, float] | None = None
    """Of the partner by the claim, and of the claim by the partner. `None` if no model was asked."""


def ranked(scene: Scene, pairs: Iterable[Pair], least: Likeness) -> Iterable[list[Match]]:
    """Each claim's matches, the best first."""
    text, ids, nli = scene.graph.text, scene.graph.claims.ids, scene.signals.nli
    texts = {pair: (text[pair.claim], text[pair.partner]) for pair in pairs}
    found = (_near if nli else alike)(scene, texts.values(), least)
    matches = [Match(pair, found[both]) for pair, both in texts.items() if both in found]
    by_claim = defaultdict(list)
    for match in sorted(matches, key=lambda m: (-m.likeness.cosine, -m.likeness.words, ids[m.pair.partner])):
        by_claim[match.pair.claim].append(match)
    if not nli:
        return by_claim.values()
    return _entailed(scene, nli, [matches[:_JUDGED] for matches in by_claim.values()])


def signals_of(scene: Scene, match: Match) -> tuple[Signal, ...]:
    signals = (
        embedding_signal(scene, "same_meaning", match.likeness.cosine),
        words_signal(match.likeness.words),
    )
    if match.entailment is None or scene.signals.nli is None:
        return signals
    weaker, stronger = sorted(match.entailment)
    detail = f"the model reads one as entailing the other ({stronger:.2f}; the other way, {weaker:.2f})"
    return *signals, Signal("nli", "entailment", stronger, detail, scene.signals.nli.key)


def _near(scene: Scene, pairs: Iterable[Texts], least: Likeness) -> dict[Texts, Likeness]:
    read = scene.signals.lexical.read
    worded = [(a, b) for a, b in dict.fromkeys(pairs) if not clash(read(a), read(b))]
    return {
        (a, b): Likeness(cosine, overlap(read(a), read(b)))
        for (a, b), cosine in zip(worded, scene.signals.embedding.cosines(worded), strict=True)
        if cosine >= least.cosine
    }


def _entailed(scene: Scene, nli: Nli, shortlists: list[list[Match]]) -> Iterator[list[Match]]:
    text, read = scene.graph.text, scene.signals.lexical.read
    texts = {m.pair: (text[m.pair.claim], text[m.pair.partner]) for matches in shortlists for m in matches}
    # Copies need no model to tell that they say one thing.
    reworded = {(a, b) for a, b in texts.values() if read(a).words != read(b).words}
    judged = nli.both_ways(reworded, lambda found: found.contradiction < _CONTRADICTED)
    for matches in shortlists:
        kept = []
        for match in matches:
            if (both := texts[match.pair]) not in reworded:
                kept.append(match)
            elif both in judged:
                there, back = (found.entailment for found in judged[both])
                if _says_the_same(scene, both, match.likeness, there, back):
                    kept.append(match._replace(entailment=(there, back)))
        yield kept


def _says_the_same(scene: Scene, texts: Texts, likeness: Likeness, there: float, back: float) -> bool:
    settings = scene.settings.reuse
    if min(there, back) >= settings.entailment:
        return True
    # One way only, a text may merely be the narrower of two. Then the words must raise no doubt.
    least = settings.entailment if likeness.cosine >= settings.close_cosine else settings.one_way_entailment
    return max(there, back) >= least and not narrows(*map(scene.signals.lexical.read, texts))
