"""The rejection brake, and lifting any brake."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt

from typing_extensions import TypedDict

from daemons.gate.transaction import Transaction
from daemons.model.codec import canonical, digest
from daemons.model.finding import Status
from daemons.model.fragment import Props
from daemons.review import daemon_state, lookup
from daemons.review.daemon_state import ACTIVE, state_of
from daemons.review.life import Transition, transition
from daemons.settings.running import Brakes
from daemons.store.reader import Reader


class RuleRejections(TypedDict):
    rejected: int
    decided: int


class RejectionPoint(TypedDict):
    """A decision, and how the rate of rejection and its bound stood after it."""

    at: str
    rule: str
    rejected: bool
    rate: float
    lower_bound: float


def wilson_lower_bound(rejected: int, decided: int, z: float) -> float:
    if not decided:
        return 0.0
    rate = rejected / decided
    spread = z * sqrt(rate * (1 - rate) / decided + z * z / (4 * decided * decided))
    return max(0.0, (rate + z * z / (2 * decided) - spread) / (1 + z * z / decided))


@dataclass(frozen=True)
class Window:
    """A daemon's latest decisions since it was last resumed, oldest first."""

    decisions: Sequence[Props]
    brakes: Brakes

    @classmethod
    def of(cls, reader: Reader, daemon: str, brakes: Brakes, rule: str | None = None) -> "Window":
        since = state_of(reader, daemon).get("resumed_at_event", 0)
        newest = reader.records(
            "recent_decisions", daemon=daemon, rule=rule, since=since, window=brakes.window
        )
        return cls(newest[::-1], brakes)

    @property
    def rejected(self) -> int:
        return sum(decision["counts_as"] == "reject" for decision in self.decisions)

    @property
    def lower_bound(self) -> float:
        return wilson_lower_bound(self.rejected, len(self.decisions), self.brakes.z)

    @property
    def trips(self) -> bool:
        return len(self.decisions) >= self.brakes.min_decisions and self.lower_bound > self.brakes.threshold

    def series(self) -> list[RejectionPoint]:
        return [
            {
                "at": decision["at"],
                "rule": decision["rule"],
                "rejected": decision["counts_as"] == "reject",
                "rate": then.rejected / count,
                "lower_bound": then.lower_bound,
            }
            for count, decision in enumerate(self.decisions, 1)
            for then in [Window(self.decisions[:count], self.brakes)]
        ]

    def by_rule(self) -> dict[str, RuleRejections]:
        decided = Counter(decision["rule"] for decision in self.decisions)
        rejected = Counter(d["rule"] for d in self.decisions if d["counts_as"] == "reject")
        return {rule: {"rejected": rejected[rule], "decided": decided[rule]} for rule in sorted(decided)}


def weigh_rejection(tx: Transaction, daemon: str, brakes: Brakes, rule: str | None = None) -> str | None:
    """Pauses the daemon, or only this rule, if the rejections call for it, and then says why."""
    window = Window.of(tx.reader, daemon, brakes, rule)
    if not window.trips:
        return None
    rules = ", ".join(f"{rule} {n['rejected']} of {n['decided']}" for rule, n in window.by_rule().items())
    reason = f"{window.rejected} of its last {len(window.decisions)} decided findings were rejected ({rules})"
    if rule:
        return reason if daemon_state.pause_rule(tx, daemon, rule, reason) else None
    return reason if daemon_state.pause(tx, daemon, "rejections", reason) else None


def version_of(state: Props) -> str:
    """Names what holds a daemon back, so that a person lifts only the pause that they saw."""
    holds = [state.get(key) or None for key in ("paused_at", "rules_paused", "rules_off")]
    return digest(canonical(holds))[:8]


def resume(
    tx: Transaction, daemon: str, reason: str, without: Sequence[str] = (), again: Sequence[str] = ()
) -> int:
    """Lifts every pause and starts the window afresh, if it is held back. Counts the findings withdrawn."""
    state = state_of(tx.reader, daemon)
    if state["state"] == ACTIVE and not state.get("rules_paused"):
        return choose_rules(tx, daemon, reason, without, again)
    off = _rules_off(state, without, again)
    event = tx.log("daemon.resumed", daemon, {"rules_off": off}, reason)
    cleared = dict.fromkeys(("paused_at", "paused_by", "paused_reason", "failures", "rules_paused"))
    daemon_state.update(tx, daemon, cleared | {"state": ACTIVE, "resumed_at_event": event})
    return _switch_off(tx, daemon, off)


def choose_rules(
    tx: Transaction, daemon: str, reason: str, without: Sequence[str], again: Sequence[str]
) -> int:
    """Leaves a pause and the window of rejections as they are. Counts the findings withdrawn."""
    state = state_of(tx.reader, daemon)
    if (off := _rules_off(state, without, again)) == state.get("rules_off", []):
        return 0
    tx.log("daemon.rules", daemon, {"rules_off": off}, reason)
    return _switch_off(tx, daemon, off)


def _rules_off(state: Props, without: Sequence[str], again: Sequence[str]) -> list[str]:
    return sorted({*state.get("rules_off", ()), *without} - set(again))


def _switch_off(tx: Transaction, daemon: str, off: list[str]) -> int:
    daemon_state.update(tx, daemon, {"rules_off": off, "asked_at": tx.at})
    return withdraw_switched_off(tx, daemon, lambda rule: rule in off)


def withdraw_switched_off(tx: Transaction, daemon: str, is_off: Callable[[str], bool]) -> int:
    """Counts the open findings withdrawn."""
    waiting = lookup.with_status(tx.reader, Status.OPEN, daemon=daemon)
    dropped = [record for record in waiting if is_off(record.props["rule"])]
    transition(tx, [Transition(record, Status.WITHDRAWN, "its rule was switched off") for record in dropped])
    return len(dropped)
