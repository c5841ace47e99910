"""The embedding's reading of a claim's kind: a linear probe, fitted at run time to the shipped examples."""

import tomllib
from collections.abc import Iterable
from importlib.resources import files

import numpy as np

from daemons.signals.embedding import Embedder
from daemons.signals.remembered import rounded

_JUDGING = ("value", "policy")
_RIDGE = 1.0
_SLOPE = 4.0
"""Spreads the scores over 0 to 1. It changes no claim's rank."""
_AT_ONCE = 5000


def examples() -> dict[str, bool]:
    """Each sentence, and whether it is a value or policy claim."""
    table = tomllib.loads(files(__package__).joinpath("kind_examples.toml").read_text(encoding="utf-8"))
    return {text: kind in _JUDGING for kind, lines in table.items() for text in lines.splitlines()}


class KindProbe:
    """Ridge regression, which has one exact solution, so every run reads a claim alike."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder, labelled = embedder, examples()
        vector = embedder.vectors(labelled)
        points = np.array([vector[text] for text in labelled], dtype=np.float64)
        targets = np.where(list(labelled.values()), 1.0, -1.0)
        centre, centred = points.mean(axis=0), points - points.mean(axis=0)
        # Scaled to the spread of this model's vectors, which some models keep in a narrow cone.
        ridge = _RIDGE * centred.var(axis=0).sum() * np.eye(len(points))
        self._weights = centred.T @ np.linalg.solve(centred @ centred.T + ridge, targets)
        self._bias = targets.mean() - centre @ self._weights

    def scores(self, texts: Iterable[str]) -> dict[str, float]:
        """From 0, a description, to 1, a value or policy claim."""
        distinct, scores = sorted(set(texts)), {}
        for start in range(0, len(distinct), _AT_ONCE):
            for text, vector in self._embedder.vectors(distinct[start : start + _AT_ONCE]).items():
                scores[text] = rounded(1 / (1 + np.exp(-_SLOPE * (vector @ self._weights + self._bias))))
        return scores
