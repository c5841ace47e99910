"""Keeps people's text from acting on a terminal."""

import re

_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: object) -> str:
    """The text with its control characters and direction overrides spelt out."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def one_line(text: object, width: int | None = None) -> str:
    """Inert, and without the line breaks that would let it pass for our own output."""
    line = inert(" ".join(str(text).split()))
    return line if width is None or len(line) <= width else line[: width - 1].rstrip() + "…"
