"""Which setting is the least value of which signal. A judged rule with a new threshold adds a row here."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from daemons.settings import Settings

Values = Mapping[str, float]
"""A finding's signals, by name."""


class Governor(NamedTuple):
    rule: str
    signal: str
    section: str
    keys: tuple[str, ...]
    """A finding below all of these is not raised."""
    applies: Callable[[Settings, Values], bool] = lambda _settings, _values: True
    caveat: str = ""


def _nli(settings: Settings, _: Values) -> bool:
    return settings.nli.enabled


def _no_nli(settings: Settings, _: Values) -> bool:
    return not settings.nli.enabled


def _reported(_: Settings, values: Values) -> bool:
    return bool(values.get("reported_asymmetry"))


def _echo(_: Settings, values: Values) -> bool:
    return not values.get("reported_asymmetry")


_SHARED = "It also governs same-claim between two claims of one author."
_WEAKER = "It may cost more: both reuse rules also hold the weaker direction to it."
_STANCE = "agreement-across-opposition"

GOVERNORS = (
    Governor("unsupported-value", "value_score", "completeness", ("value_score",)),
    Governor("unnoticed-contradiction", "same_subject", "coherence", ("cosine",)),
    Governor("unnoticed-contradiction", "contradiction", "coherence", ("contradiction",), _nli),
    Governor("existing-descent", "same_meaning", "reuse", ("close_cosine",), _no_nli, _SHARED),
    Governor("existing-descent", "shared_words", "reuse", ("close_words",), _no_nli, _SHARED),
    Governor("existing-descent", "same_meaning", "reuse", ("close_cosine", "same_cosine"), _nli, _SHARED),
    Governor("existing-descent", "shared_words", "reuse", ("close_words", "same_words"), _nli, _SHARED),
    Governor("existing-descent", "entailment", "reuse", ("entailment",), _nli, _WEAKER),
    Governor("same-claim", "same_meaning", "reuse", ("nli_cosine",), _nli),
    Governor("same-claim", "shared_words", "reuse", ("nli_words",), _nli),
    Governor("same-claim", "same_meaning", "reuse", ("same_cosine",), _no_nli),
    Governor("same-claim", "shared_words", "reuse", ("same_words",), _no_nli),
    Governor("same-claim", "entailment", "reuse", ("entailment", "one_way_entailment"), _nli, _WEAKER),
    Governor(_STANCE, "near_identical", "stance", ("reported_cosine",), _reported),
    Governor(_STANCE, "near_identical", "stance", ("echo_cosine",), _echo),
    Governor(_STANCE, "shared_words", "stance", ("echo_words",), _echo),
    Governor(_STANCE, "entailment", "stance", ("entailment",), _nli),
    Governor("misrepresentation", "same_subject", "strawman", ("cosine",)),
    Governor("misrepresentation", "contradiction", "strawman", ("contradiction",), _nli),
    Governor("same-author", "near_names", "upkeep", ("name_cosine",)),
)
