"""Shares the places in a daemon's backlog among its debates and its rules."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from daemons.model.finding import Finding, Status, heaviest_first
from daemons.model.record import Record
from daemons.review import lookup
from daemons.settings.running import Brakes
from daemons.store.reader import Reader

_LAPSED = (Status.EXPIRED, Status.INVALIDATED, Status.RESOLVED, Status.WITHDRAWN)


@dataclass(frozen=True)
class Backlog:
    """What one daemon has raised so far."""

    statuses: dict[str, str]
    holding: list[Record]
    """Those that take a place, heaviest first."""

    @classmethod
    def of(cls, reader: Reader, daemon: str, now: str) -> "Backlog":
        queue = [record for record in lookup.waiting(reader, now, daemon) if not record.props.get("urgent")]
        return cls(dict(reader.value("finding_statuses", daemon=daemon)), queue)

    @cached_property
    def open(self) -> set[str]:
        return {id_ for id_, status in self.statuses.items() if status == Status.OPEN}

    def is_due(self, finding: Finding) -> bool:
        status = self.statuses.get(finding.id)
        if status is None or status in _LAPSED:
            return True
        # A move that was applied, or taken back, has not mended a fault that can still be seen.
        return (
            bool(finding.seen.moves)
            and not finding.seen.change
            and status in (Status.ACCEPTED, Status.UNDONE)
        )

    def shared(
        self, candidates: Sequence[Finding], seen: Mapping[str, Finding], brakes: Brakes
    ) -> tuple[list[Finding], list[Record]]:
        """The candidates that get a place, and the open findings that give theirs up. `seen` has both."""
        expired = {id_ for id_, status in self.statuses.items() if status == Status.EXPIRED}
        held = [seen.get(record.id, record.finding) for record in self.holding]
        let_in = admitted(candidates, held, brakes.max_open, expired)
        ids = {finding.id for finding in let_in}
        waiting = [one for one in candidates if one.id not in ids and one.id not in expired]
        # What someone has taken on, or has put back, stays.
        loose = [seen[r.id] for r in self.holding if r.id in seen and not _is_someones(r)]
        swaps = displacing(waiting, [*held, *let_in], loose, brakes.max_open)
        out = {finding.id for _, finding in swaps}
        return [*let_in, *(finding for finding, _ in swaps)], [r for r in self.holding if r.id in out]


def _is_someones(record: Record) -> bool:
    moved = not record.props.get("status_by", "daemon:").startswith("daemon:")
    return moved or "assignee" in record.props or "snoozed_until" in record.props


def _share(finding: Finding) -> str:
    """Claims that no argument joins to any other have one share between them."""
    return finding.debate if finding.debate_size > 1 else ""


def _quota(findings: Sequence[Finding], max_open: int) -> int:
    return max(1, max_open // len({_share(finding) for finding in findings}))


def admitted(
    candidates: Sequence[Finding], held: Sequence[Finding], max_open: int, expired: Collection[str]
) -> list[Finding]:
    """Each debate gets an equal share before any gets more. Within that, half the places are shared evenly
    among the rules, so that none is starved, and the rest go by weight.

    Whatever has expired once goes behind all that was never shown.
    """
    room = max_open - len(held)
    if room <= 0 or not candidates:
        return []
    share = max(1, max_open // (2 * len({finding.rule for finding in (*candidates, *held)})))
    by_rule, by_debate = Counter(one.rule for one in held), Counter(_share(one) for one in held)
    quota, ranks = _quota([*candidates, *held], max_open), {}
    ranked = sorted(heaviest_first(candidates), key=lambda finding: finding.id in expired)
    for finding in ranked:
        ranks[finding.id] = finding.id in expired, min(by_rule[finding.rule], share)
        by_rule[finding.rule] += 1
    ranked.sort(key=lambda finding: ranks[finding.id])
    for finding in ranked:
        ranks[finding.id] = finding.id in expired, by_debate[_share(finding)] // quota
        by_debate[_share(finding)] += 1
    return sorted(ranked, key=lambda finding: ranks[finding.id])[:room]


def displacing(
    waiting: Sequence[Finding], held: Sequence[Finding], loose: Sequence[Finding], max_open: int
) -> list[tuple[Finding, Finding]]:
    """A debate below its share takes places from the one that holds most: each newcomer, and who leaves."""
    if not waiting or not loose:
        return []
    quota, count = _quota([*waiting, *held], max_open), Counter(_share(one) for one in held)
    spare = defaultdict(list)
    for finding in heaviest_first(loose):
        spare[_share(finding)].append(finding)
    swaps = []
    for finding in heaviest_first([one for one in waiting if count[_share(one)] < quota]):
        fullest = max((debate for debate in spare if spare[debate]), key=count.__getitem__, default=None)
        if fullest is None or count[fullest] <= quota:
            break
        if count[_share(finding)] < quota:
            swaps.append((finding, spare[fullest].pop()))
            count.update({_share(finding): 1, fullest: -1})
    return swaps
