"""Chooses which findings get the free places in a daemon's backlog."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from daemons.model.finding import Finding, Status, heaviest_first
from daemons.review import lookup
from daemons.settings.running import Brakes
from daemons.store.reader import Reader

_LAPSED = (Status.EXPIRED, Status.INVALIDATED, Status.RESOLVED, Status.WITHDRAWN)


@dataclass(frozen=True)
class Backlog:
    """What one daemon has raised so far."""

    statuses: dict[str, str]
    taken: Counter[str]
    """The places that each rule holds."""

    @classmethod
    def of(cls, reader: Reader, daemon: str, now: str) -> "Backlog":
        queue = lookup.waiting(reader, now, daemon)
        taken = Counter(record.props["rule"] for record in queue if not record.props.get("urgent"))
        return cls(dict(reader.value("finding_statuses", daemon=daemon)), taken)

    @cached_property
    def open(self) -> set[str]:
        return {id_ for id_, status in self.statuses.items() if status == Status.OPEN}

    def is_due(self, finding: Finding) -> bool:
        status = self.statuses.get(finding.id)
        # A move that was applied, or taken back, has not mended a fault that can still be seen.
        unmended = (
            bool(finding.seen.moves)
            and not finding.seen.change
            and status in (Status.ACCEPTED, Status.UNDONE)
        )
        return status is None or status in _LAPSED or unmended

    def admitted(self, candidates: Sequence[Finding], brakes: Brakes) -> list[Finding]:
        expired = {id_ for id_, status in self.statuses.items() if status == Status.EXPIRED}
        return admitted(candidates, self.taken, brakes.max_open, expired)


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
