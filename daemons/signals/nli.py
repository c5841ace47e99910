"""The `nli` signal: whether one text entails or contradicts another. Each pair is judged once."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from daemons.progress import Progress
from daemons.signals.remembered import Remembered, Vectors, rounded
from daemons.signals.vector_cache import VectorCache

Texts = tuple[str, str]


class Inference(NamedTuple):
    """What the first text does to the second. The rest of the probability is "neither"."""

    entailment: float
    contradiction: float


class Nli:
    def __init__(
        self, classify: Callable[[Sequence[Texts]], Vectors], cache: VectorCache, progress: Progress
    ) -> None:
        self.key = cache.model_key
        self._remembered = Remembered(
            lambda pairs: classify([tuple(json.loads(pair)) for pair in pairs]),
            cache,
            progress,
            "Comparing claims",
            saved_together=64,
        )

    def judge(self, pairs: Iterable[Texts]) -> dict[Texts, Inference]:
        """A pair costs as much as embedding a dozen claims, so ask only what cheaper signals leave open."""
        spelt = {pair: json.dumps(pair) for pair in pairs}
        held = self._remembered.of(spelt.values())
        return {pair: Inference(*map(rounded, held[text])) for pair, text in spelt.items()}

    def both_ways(
        self, pairs: Iterable[Texts], go_on: Callable[[Inference], bool]
    ) -> dict[Texts, tuple[Inference, Inference]]:
        """Those pairs that `go_on` allows in each direction. One refusal spares the other judgment."""
        # One order for a pair, whichever way it was given, so that the same judgment is spared each time.
        # The shorter text goes first, as it is the less likely to entail the other.
        ordered = {(a, b): (a, b) if (len(a), a) <= (len(b), b) else (b, a) for a, b in pairs}
        found = self.judge(ordered.values())
        found |= self.judge([(b, a) for (a, b), there in found.items() if go_on(there)])
        return {
            (a, b): (found[a, b], found[b, a])
            for (a, b), first in ordered.items()
            if go_on(found[first]) and go_on(found[first[::-1]])
        }
