"""Chooses which findings get the free places in a daemon's backlog."""

from collections import Counter
from collections.abc import Collection, Sequence

from daemons.model.finding import Finding, heaviest_first


def admitted(
    candidates: Sequence[Finding], open_by_rule: Counter[str], max_open: int, expired: Collection[str]
) -> list[Finding]:
    """Half the places are shared evenly among the rules, so that none is starved. The rest go by weight.

    Whatever has expired once goes behind all that was never shown.
    """
    room = max_open - open_by_rule.total()
    if room <= 0 or not candidates:
        return []
    share = max(1, max_open // (2 * len({finding.rule for finding in candidates} | set(open_by_rule))))
    held = Counter(open_by_rule)
    ranked = []
    for finding in sorted(heaviest_first(candidates), key=lambda finding: finding.id in expired):
        ranked.append(((finding.id in expired, min(held[finding.rule], share)), finding))
        held[finding.rule] += 1
    return [finding for _, finding in sorted(ranked, key=lambda pair: pair[0])[:room]]
