"""The embedding signal: how near two texts are in meaning. Each claim's vector is computed once."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from daemons.progress import Progress
from daemons.signals.vector_cache import VectorCache, text_hash

Vectors = NDArray[np.float32]

_SAVED_TOGETHER = 250


class Embedder:
    def __init__(
        self, encode: Callable[[Sequence[str]], Vectors], cache: VectorCache, progress: Progress
    ) -> None:
        self.key = cache.model_key
        self._encode, self._cache, self._progress = encode, cache, progress
        self._words: dict[str, Vectors] = {}

    def batches(self, texts: Iterable[str], size: int) -> Iterator[dict[str, bytes]]:
        """The vectors of the distinct texts, by text hash. No batch is computed before it is asked for."""
        by_hash = {text_hash(text): text for text in sorted(set(texts), key=lambda t: (len(t), t))}
        hashes, missing, done = list(by_hash), set(self._cache.missing(by_hash)), 0
        for batch in _slices(hashes, size):
            for part in _slices([hash_ for hash_ in batch if hash_ in missing], _SAVED_TOGETHER):
                self._save({hash_: by_hash[hash_] for hash_ in part})
                done += len(part)
                self._progress("Embedding claims", done, len(missing))
            yield self._cache.get(batch)

    def cosines(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        texts = {text for pair in pairs for text in pair}
        held = {hash_: vector for batch in self.batches(texts, 5000) for hash_, vector in batch.items()}
        vector = {text: np.frombuffer(held[text_hash(text)], dtype="<f4") for text in texts}
        return [_rounded(vector[a] @ vector[b]) for a, b in pairs]

    def nearest_words(self, these: Sequence[str], those: Sequence[str]) -> float:
        """The cosine of the nearest two words, one from each side."""
        if new := sorted({*these, *those} - self._words.keys()):
            self._words.update(zip(new, self._encode(new), strict=True))
        return max(_rounded(self._words[a] @ self._words[b]) for a in these for b in those)

    def _save(self, texts: dict[str, str]) -> None:
        with self._cache.turn():
            if hashes := self._cache.missing(texts):
                vectors = self._encode([texts[hash_] for hash_ in hashes])
                self._cache.put({hash_: v.tobytes() for hash_, v in zip(hashes, vectors, strict=True)})


def _slices(items: list[str], size: int) -> list[list[str]]:
    return [items[i : i + size] for i in range(0, len(items), size)]


def _rounded(cosine: float | Vectors) -> float:
    # The last digits vary with the batch and the processor, and must not choose between two partners.
    return round(float(cosine), 3)
