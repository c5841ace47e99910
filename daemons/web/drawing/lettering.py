"""Fits text to a box. The server has no fonts, so widths are generous estimates for Arial."""

import unicodedata

SIZE = 13
LONGEST = 400


def width(text: str) -> float:
    return SIZE * sum(map(_em, text))


def plain(text: str) -> str:
    """On one line, with no control characters, and no longer than a tooltip can be."""
    kept = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text[:LONGEST])
    return " ".join(kept.split()) + ("…" if len(text) >= LONGEST else "")


def wrap(text: str, room: float, most: int) -> list[str]:
    rest, lines = plain(text), list[str]()
    while rest and len(lines) < most:
        end = _fitting(rest, room)
        last = end < len(rest) and len(lines) == most - 1
        if last:
            end = _fitting(rest, room - width("…"))
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > end // 3:
            end = space
        lines.append(rest[:end].rstrip() + ("…" if last else ""))
        rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, room: float) -> int:
    for i, character in enumerate(text):
        room -= width(character)
        if room < 0:
            return max(i, 1)
    return len(text)


def _em(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category == "So":
        return 1.3
    if unicodedata.east_asian_width(character) in "WF" or character in "MW@%…—":
        return 1.02
    if character in " ijlftI.,:;!'’|/":
        return 0.28
    if character in "r()-":
        return 0.34
    if character in "mw" or character.isupper():
        return 0.8
    return 0.56 if character.isascii() else 0.7
