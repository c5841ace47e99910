"""`-> See …`: an entry that stands for a claim made elsewhere."""

import re

from daemons.formats.kialo.outline import Outline

_INSIDE = re.compile(r"(?:->|→) ?See ([0-9]++(?:\.[0-9]++)*+)\.?", re.IGNORECASE)
OUTSIDE = re.compile(r"(?:->|→) ?See (?:[0-9.]++ (?:in |of )?)?discussion #([0-9]+):? ?(.*)", re.IGNORECASE)


def originals(outline: Outline) -> dict[str, str | None]:
    """For each entry's number, that of the entry which holds its text; None if its links lead to none."""
    links = {n: found[1] for n, entry in outline.entries.items() if (found := _INSIDE.fullmatch(entry.text))}
    ends: dict[str, str | None] = {n: n for n in outline.entries if n not in links}
    for start in links:
        chain, number = [], start
        while number in links and number not in ends:
            # A chain that meets itself ends on this None.
            ends[number] = None
            chain.append(number)
            number = links[number]
        ends.update(dict.fromkeys(chain, ends.get(number)))
    return ends
