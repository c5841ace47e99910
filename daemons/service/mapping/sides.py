"""Finds the property by which links, or argument nodes, say whether they are for or against."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from daemons.model.fragment import Props
from daemons.service.mapping.hints import first_fit, sounds_like, words_in
from daemons.settings.mapping import ABSENT

FOR, AGAINST = "SUPPORTS", "ATTACKS"
_WORDS = {
    AGAINST: "con cons contra against attack oppos object rebut refut disput disagree deny denie counter "
    "challeng undermin undercut conflict weaken negat neg minus reject disconfirm disprov contradict ca",
    FOR: "pro pros for support agree assert affirm favo confirm endors strengthen posit pos plus backs "
    "corrobor entail justif inference ra",
}
_SIGNS = {"+": FOR, "+1": FOR, "yes": FOR, "-": AGAINST, "−": AGAINST, "-1": AGAINST, "no": AGAINST}
_OTHER = {FOR: AGAINST, AGAINST: FOR}
_SIDE_KEYS = "stance side polarity valence procon sentiment"
"""Whatever their values are, they give the side."""
_SORT_KEYS = "type kind label title role relation effect direction category position"
_SIGNED_KEYS = f"{_SIDE_KEYS} weight strength sign value effect direction"
_OTHER_KEYS = "status state review note comment by author user daemon daemons scheme id uid uuid"
"""A link that is disputed, or was made by Con, may well be a support."""
_MOST_VALUES, _MOST_WORDS, _SHOWN = 30, 2, 6


class Sided(NamedTuple):
    key: str
    values: dict[str | None, list[Any]]
    """By side. Those under `None` give none that we know."""

    @property
    def is_settled(self) -> bool:
        """An unknown word may be the one for an attack, and a `where` cannot list every weight."""
        few = sum(map(len, self.values.values())) <= _MOST_VALUES
        weights = any(type(one) is float and abs(one) != 1 for one in self.values.get(AGAINST, ()))
        return few and not weights and (AGAINST in self.values or None not in self.values)

    def unsettled(self, name: str) -> str:
        held = [repr(one) for side in (AGAINST, FOR, None) for one in self.values.get(side, ())[:_SHOWN]]
        return (
            f"{self.key!r} seems to say whether each {name} is for or against ({', '.join(held):.200}), "
            "and the mapping does not go by it."
        )


def sided(sample: Iterable[Props], taken_as: str | None = None) -> Sided | None:
    """`taken_as` is the side that they would have by their name alone."""
    held: dict[str, dict[str, Any]] = {}
    for props in sample:
        for key, value in props.items():
            if isinstance(value, str | int | float) and value != ABSENT and not sounds_like(key, _OTHER_KEYS):
                held.setdefault(key, {})[repr(value)] = value
    for key in sorted(held, key=lambda key: (not sounds_like(key, _SIDE_KEYS), key)):
        values: dict[str | None, list[Any]] = {}
        for _, value in sorted(held[key].items()):
            values.setdefault(_side(key, value), []).append(value)
        if values.keys() != {taken_as or ""} and _tells(key, values, taken_as):
            return Sided(key, values)
    return None


def _tells(key: str, values: dict[str | None, list[Any]], taken_as: str | None) -> bool:
    if sounds_like(key, _SIDE_KEYS):
        return True
    every = [one for some in values.values() for one in some]
    if not any(isinstance(one, str) for one in every):
        # A weight is positive on an attack too.
        flags = all(isinstance(one, bool) for one in every)
        return _OTHER[taken_as or FOR] in values if flags else AGAINST in values and taken_as != AGAINST
    if len(every) > _MOST_VALUES or any(len(words_in(str(one))) > _MOST_WORDS + 1 for one in every):
        return False
    differs = _OTHER[taken_as] in values if taken_as else values.keys() != {None}
    return differs and (sounds_like(key, _SORT_KEYS) or None not in values or len(values) > len(_OTHER))


def _side(key: str, value: str | float) -> str | None:
    if isinstance(value, bool):
        named = _said(key)
        return named and (named if value else _OTHER[named])
    if isinstance(value, str):
        sign = _SIGNS.get(value.strip().lower())
        if sign and value.strip().isalpha():
            return _side(key, sign == FOR) or (sign if sounds_like(key, _SIDE_KEYS) else None)
        return sign or _said(value)
    return (FOR if value > 0 else AGAINST) if value and sounds_like(key, _SIGNED_KEYS) else None


def _said(name: str) -> str | None:
    """That something does not support a claim makes it no attack."""
    words = [word for word in words_in(name) if word != "is"]
    if len(words) > _MOST_WORDS or {"not", "no", "non"} & {*words}:
        return None
    return first_fit(name, _WORDS)
