"""Keeps people's text short, and from acting on a terminal."""

import re
from collections.abc import Sequence

_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: object) -> str:
    """The text with its control characters and direction overrides spelt out."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def one_line(text: object, width: int | None = None) -> str:
    """Inert, and without the line breaks that would let it pass for our own output."""
    line = inert(" ".join(str(text).split()))
    return line if width is None or len(line) <= width else line[: width - 1].rstrip() + "…"


def listed_briefly(items: Sequence[str], limit: int) -> str:
    """As in "a, b, c and 2 more"."""
    named = ", ".join(items[:limit])
    return f"{named} and {len(items) - limit:,} more" if len(items) > limit else named


def first_few(items: Sequence[str], limit: int, hint: str = "") -> list[str]:
    """At most `limit` of them, and then how many are left out. The `hint` says where to find those."""
    if len(items) <= limit:
        return list(items)
    return [*items[:limit], f"and {len(items) - limit:,} more{hint}"]
