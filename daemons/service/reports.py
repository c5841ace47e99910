"""What a run did, and the record that it leaves."""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.model.change import AddNode, Operation, RemoveNode
from daemons.model.events import timestamp
from daemons.model.fragment import Ref
from daemons.review import daemon_state
from daemons.settings.running import Brakes

RUNS_KEPT = 100


@dataclass
class Report:
    """`outcome` is `done`, `idle`, `paused`, `partial`, `blocked`, `failed` or `refused`."""

    daemon: str
    started: datetime
    run: str = ""
    outcome: str = "idle"
    reason: str = ""
    wrote: Counter[str] = field(default_factory=Counter)
    seen: int | None = None
    """`None` if the run did not get to weigh its findings."""
    held_back: int = 0
    unchecked: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    paused: bool = False
    """Whether this run's failure paused the daemon."""

    def __post_init__(self) -> None:
        self.run = f"run:{self.started.astimezone(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(4)}"

    @property
    def actor(self) -> Machine:
        return Machine(self.daemon, self.run)

    @property
    def failed(self) -> bool:
        return self.outcome in ("failed", "refused")

    def view(self) -> dict[str, Any]:
        keys = ("daemon", "run", "outcome", "reason", "seen", "held_back", "unchecked", "blocked", "paused")
        return {key: getattr(self, key) for key in keys} | {"wrote": dict(+self.wrote)}


def record(tx: Transaction, report: Report, brakes: Brakes) -> bool:
    """Overwrites the heartbeat, and keeps the run if it wrote or failed. Says if the daemon paused."""
    beat: dict[str, Any] = {
        "last_run_at": tx.at,
        "last_outcome": report.outcome,
        "last_reason": report.reason,
    }
    if report.seen is not None:
        beat |= {"held_back": report.held_back, "unchecked": report.unchecked, "blocked": report.blocked}
    failures = daemon_state.state_of(tx.reader, report.daemon).get("failures", 0)
    if report.failed or report.seen is not None:
        beat["failures"] = failures = failures + 1 if report.failed else 0
    daemon_state.update(tx, report.daemon, beat)
    if report.failed or +report.wrote:
        _keep_run(tx, report)
    if not report.failed or failures < brakes.max_failures:
        return False
    reason = f"{failures} runs in a row failed; the last: {report.reason}"
    return daemon_state.pause(tx, report.daemon, "failures", reason)


def _keep_run(tx: Transaction, report: Report) -> None:
    props = {"daemon": report.daemon, "outcome": report.outcome, "reason": report.reason}
    times = {"started_at": timestamp(report.started), "finished_at": tx.at}
    change: list[Operation] = [
        AddNode(Ref("Run", report.run), props | times | {"name": f"{report.daemon} run"})
    ]
    for old in tx.reader.records("old_runs", daemon=report.daemon, keep=RUNS_KEPT - 1):
        change.append(RemoveNode(Ref("Run", old.pop("id")), old))
    tx.apply(change, Tier.OBSERVE)
    payload = {"run": report.run, "outcome": report.outcome, "wrote": dict(+report.wrote)}
    tx.log("run.finished", report.daemon, payload, report.reason)
