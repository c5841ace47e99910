"""Which texts are worth comparing: those that share rare words. The work for one text is bounded."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import chain, pairwise

import numpy as np
import scipy

from daemons.signals.lexical import ParsedText, overlap, stem

_FEW = 40
"""So many texts can all be compared with one. A key that more texts have picks out nothing."""
_KEYS = 6
_NEIGHBOURS = 12
_ROWS = 1000
_FEW_PAIRS = 2000


class WordIndex:
    """Over distinct readings, whose order breaks ties."""

    def __init__(self, readings: Sequence[ParsedText]) -> None:
        self._readings = readings

    @cached_property
    def _having(self) -> dict[Hashable, list[int]]:
        """Made at the first question, since a scan of a few debates often has none."""
        having = defaultdict(list)
        for place, parsed in enumerate(self._readings if len(self._readings) > _FEW else ()):
            for key in _keys(parsed):
                having[key].append(place)
        return having

    def near(self, parsed: ParsedText, least: float) -> list[int]:
        """The places of the texts that share at least this share of content words with it."""
        places = self._sharing_rare_keys(parsed) if self._having else range(len(self._readings))
        return [place for place in places if overlap(parsed, self._readings[place]) >= least]

    def _sharing_rare_keys(self, parsed: ParsedText) -> list[int]:
        lists = sorted(filter(None, map(self._having.get, _keys(parsed))), key=len)
        # A list of one may hold only the text itself, so it does not use up a key.
        single = sum(len(places) == 1 for places in lists)
        shared = Counter(chain.from_iterable(places[:_FEW] for places in lists[: single + _KEYS]))
        best = nsmallest(_NEIGHBOURS, shared, key=lambda place: (-shared[place], place))
        return list(
            dict.fromkeys(
                self._having.get(parsed.words, []) + self._having.get(parsed.stems, [])[:_NEIGHBOURS] + best
            )
        )


def sharing_words(
    many: Sequence[ParsedText], few: Sequence[ParsedText], least: float
) -> list[tuple[int, int]] | None:
    """The places of every two, one from each side, whose `overlap` reaches `least`.

    Gives `None` where they are so many, as among texts of one pattern, that an index of all is quicker.
    """
    column = {word: place for place, word in enumerate({word for parsed in few for word in parsed.stems})}

    def matrix(readings: Sequence[ParsedText]) -> "scipy.sparse.csr_array":
        rows = [[column[word] for word in parsed.stems if word in column] for parsed in readings]
        columns, starts = list(chain.from_iterable(rows)), np.cumsum([0, *map(len, rows)])
        return scipy.sparse.csr_array(
            (np.ones(len(columns)), columns, starts), shape=(len(rows), len(column))
        )

    sizes, other_sizes = (np.array([len(parsed.stems) for parsed in side]) for side in (many, few))
    others, pairs = matrix(few).T, list[tuple[int, int]]()
    for start in range(0, len(many) if column else 0, _ROWS):
        shared = (matrix(many[start : start + _ROWS]) @ others).tocoo()
        enough = 2 * shared.data / (sizes[start + shared.row] + other_sizes[shared.col]) >= least
        if len(pairs) + enough.sum() > max(len(many), _FEW_PAIRS):
            return None
        pairs += zip((start + shared.row[enough]).tolist(), shared.col[enough].tolist(), strict=True)
    return pairs


def _keys(parsed: ParsedText) -> Iterator[Hashable]:
    """The whole text, its stems together and apart, and pairs of neighbours, which are rarer."""
    stems = list(dict.fromkeys(s for s in map(stem, parsed.words) if s in parsed.stems))
    yield parsed.words
    yield parsed.stems
    yield from stems
    yield from map(" ".join, pairwise(stems))
