"""Which of a debate's texts are worth putting to a model, by their embeddings."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from daemons.signals.remembered import Vectors

_PARTNERS = 2
_ROWS = 512
_LONGER = 1.8
"""A text that is so many times as long as another says more than it does."""
_SLACK = 20
"""Characters, which keep that ratio from parting two short texts."""


class Nearest:
    def __init__(self, vectors: Vectors, lengths: list[int]) -> None:
        self._vectors, self._lengths = vectors, np.array(lengths)

    def mutual(self, least: float) -> Iterator[tuple[int, int]]:
        """Each is among the other's two nearest. That finds a rewording whose cosine alone is ordinary."""
        # Every text is about the debate's topic. Without what they all share, the point itself decides.
        own = self._vectors - self._vectors.mean(axis=0)
        own /= np.linalg.norm(own, axis=1, keepdims=True) + 1e-9
        nearest: list[list[int]] = []
        for rows in self._blocks(np.arange(len(own))):
            scores = own[rows] @ own.T
            scores[np.arange(len(rows)), rows] = -np.inf
            nearest += _best(scores)
        for a, others in enumerate(nearest):
            for b in others:
                near = a < b and a in nearest[b] and self._vectors[a] @ self._vectors[b] >= least
                if near and self._of_like_length(a, b):
                    yield a, b

    def close(self, chosen: list[int], group: NDArray[np.int64], least: float) -> Iterator[tuple[int, int]]:
        """Each of the chosen texts with the nearest two outside its group."""
        for rows in self._blocks(np.array(chosen, np.int64)):
            scores = self._vectors[rows] @ self._vectors.T
            # Few pairs are so near, and only they are worth the other tests.
            row, b = np.divmod(np.flatnonzero(scores >= least), len(self._vectors))
            apart = (group[rows[row]] != group[b]) & self._of_like_length(rows[row], b)
            row, b = row[apart], b[apart]
            best_first = np.lexsort((-_coarsened(scores[row, b]), row))
            kept = best_first[np.arange(len(row)) - np.searchsorted(row, row) < _PARTNERS]
            yield from zip(rows[row[kept]].tolist(), b[kept].tolist(), strict=True)

    def cosine(self, a: int, b: int) -> float:
        return float(self._vectors[a] @ self._vectors[b])

    def _of_like_length(self, a: int | NDArray[np.int64], b: int | NDArray[np.int64]) -> NDArray[np.bool_]:
        return of_like_length(self._lengths[a], self._lengths[b])

    @staticmethod
    def _blocks(rows: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        return [rows[start : start + _ROWS] for start in range(0, len(rows), _ROWS)]


def of_like_length(a: int | NDArray[np.int64], b: int | NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.asarray(np.maximum(a, b) <= _LONGER * np.minimum(a, b) + _SLACK)


def _coarsened(scores: Vectors) -> Vectors:
    """To thousandths, in place. The last digits vary with the processor, and must not pick a partner."""
    scores *= 1000
    np.rint(scores, out=scores)
    return scores


def _best(scores: Vectors) -> list[list[int]]:
    scores, rows = _coarsened(scores), np.arange(len(scores))
    found: list[list[int]] = [[] for _ in rows]
    for _ in range(_PARTNERS):
        columns = scores.argmax(axis=1)
        for row in np.flatnonzero(scores[rows, columns] > -np.inf).tolist():
            found[row].append(int(columns[row]))
        scores[rows, columns] = -np.inf
    return found
