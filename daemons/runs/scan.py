"""Runs a plan's rules, and gathers what they saw."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from daemons.errors import Refused
from daemons.model.finding import Finding
from daemons.model.fragment import Props
from daemons.model.record import Record
from daemons.progress import Progress, unwatched
from daemons.rules.scan import Result
from daemons.rules.scan import scan as apply_rules
from daemons.rules.spec import Agenda, Commit, Daemon, Scene
from daemons.runs.plan import Ending, Plan, Purpose
from daemons.runs.worker import Crashed, OutOfTime, Saved


@dataclass(frozen=True)
class ScanResult:
    """What one run saw. Each later step gives a copy that also says what that step did."""

    by_rule: Sequence[Result] = ()
    covered: Collection[str] | None = None
    """The debates that were scanned, as the ids of their claims. `None` stands for the whole graph."""
    on_whole_graph: Collection[str] = ()
    """The rules that scanned all of it nevertheless."""
    findings: Mapping[str, Finding] = field(default_factory=dict)
    unchecked: Sequence[str] = ()
    blocked: Sequence[str] = ()
    lacking: Sequence[str] = ()
    """What the graph lacks, if that leaves every rule unable to find anything."""
    unfinished: Collection[str] = ()
    """The rules that were blocked, paused, left out or cut short."""
    complete: bool = False
    withheld: Collection[str] = ()
    """The ids of the findings that may stay open, but are not to be raised."""
    vetoed: Mapping[str, str] = field(default_factory=dict)
    """What was seen, and left out of `findings` on Claude's word, with the reason."""
    marks: Mapping[str, Props] = field(default_factory=dict)
    wrote: Counter[str] = field(default_factory=Counter)
    held_back: int = 0
    stopped: Ending | None = None
    """Set by a step that could not finish. All that follows then is the record."""

    @property
    def agenda(self) -> Agenda:
        return next((result.agenda for result in self.by_rule if result.agenda), Agenda())

    def covers(self, record: Record) -> bool:
        """Whether the scan would have seen this finding. Only then may its absence close it."""
        rule, about = record.props["rule"], record.props["about"]
        is_scanned = (
            self.covered is None or rule in self.on_whole_graph or any(c in self.covered for c in about)
        )
        return is_scanned and self.agenda.unread.isdisjoint(about) and rule not in self.unfinished


def scan(
    plan: Plan,
    daemon: Daemon,
    items: Iterable[Commit | Result | Saved],
    covered: Collection[str] | None = None,
    commit: Callable[[Commit], int] | None = None,
    progress: Progress = unwatched,
) -> ScanResult:
    """`items` come from the rules as they run. `commit` writes one, and counts what was new in it."""
    results: list[Result] = []
    wrote, saved, complete = Counter[str](), False, True
    try:
        for item in items:
            if isinstance(item, Result):
                results.append(item)
            elif isinstance(item, Saved):
                saved |= item.total > 0
                progress(*item)
            elif commit:
                wrote += Counter(committed=commit(item))
    except (Crashed, Refused) as error:
        return ScanResult(wrote=wrote, stopped=Ending.of(error))
    except OutOfTime:
        if not saved and not wrote:
            limit = f"its time limit of {plan.time_limit:g} s"
            return ScanResult(stopped=Ending("failed", f"it was stopped at {limit}"))
        complete = False
    unfinished = {result.rule for result in results if result.blocked}.union(
        plan.rules_paused, plan.rules_left_out
    )
    return ScanResult(
        by_rule=results,
        covered=covered,
        on_whole_graph={rule.name for rule in plan.rules_of(daemon) if not rule.keeps_to_focus},
        findings={id_: finding for result in results for id_, finding in result.findings.items()},
        unchecked=[f"{result.rule}: {line}" for result in results for line in result.unchecked],
        blocked=[f"{result.rule}: {result.blocked}" for result in results if result.blocked],
        lacking=_lacking(results) if complete else (),
        unfinished=unfinished if complete else {rule.name for rule in daemon.rules},
        complete=complete,
        wrote=wrote,
    )


def _lacking(results: Sequence[Result]) -> list[str]:
    unable = all(result.lacking for result in results)
    return list(dict.fromkeys(result.lacking[0] for result in results)) if unable else []


DryRun = Callable[[Daemon, Scene], tuple[Plan, ScanResult]]


def dry_run(daemon: Daemon, scene: Scene, purpose: Purpose = "check") -> tuple[Plan, ScanResult]:
    """Plans and scans in this process, with no database and no limits."""
    plan = Plan.of(daemon, scene.settings, datetime.now(UTC), purpose)
    return plan, scan(plan, daemon, apply_rules(plan.daemon, plan.rules_of(daemon), scene))
