"""What one run is to do. This is the one place that decides which rules run."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel

from daemons.errors import DaemonsError, Refused, Stale
from daemons.model.actor import Machine
from daemons.model.fragment import Props
from daemons.review.daemon_state import ACTIVE, is_stopped, paused_itself
from daemons.rules.registry import active_rules, named_rules
from daemons.rules.spec import Daemon, Rule
from daemons.settings import Settings

Outcome = Literal["done", "idle", "paused", "partial", "blocked", "failed", "refused"]
Purpose = Literal["full", "debates", "quick", "check", "prepare"]
"""A run of every rule; of the one-debate rules; of those that need no model too; a check that writes
nothing; or the models' share of a full pass, done ahead of it."""

READING_IS_OFF = (
    "with a language model, it would find misplaced, repeated and outdated claims. "
    "Set `enabled = true` under [llm] in daemons.toml"
)


class Paused(Stale):
    """The daemon was paused during its run."""


class Ending(NamedTuple):
    outcome: Outcome
    reason: str

    @classmethod
    def of(cls, error: DaemonsError) -> Self:
        if isinstance(error, Paused):
            return cls("paused", "it was paused while it ran")
        if isinstance(error, Refused):
            return cls("refused", f"the gate refused its write: {error}")
        return cls("failed", str(error))


class Plan(BaseModel, frozen=True, extra="forbid"):
    """It names the daemon and its rules, and holds neither code nor the settings, which have secrets."""

    run: str
    started: datetime
    daemon: str
    version: str
    purpose: Purpose
    rules: tuple[str, ...]
    urgent: tuple[str, ...]
    """The rules whose findings neither wait nor expire, and which no automatic pause stops."""
    rules_off: tuple[str, ...]
    """Those that a person switched off, beyond what the settings do."""
    rules_paused: tuple[str, ...]
    rules_left_out: tuple[str, ...]
    """Those that are on, but do not suit the purpose."""
    pause: str | None
    """Why the daemon has paused itself, if it has. Only urgent rules are then left in `rules`."""
    consults: bool
    reads: bool = False
    """Its rules work from what language models have read."""
    asked_by: str = ""
    """Who asked for this reading. Only then is a finding raised on one model's word."""
    time_limit: float
    skip: Ending | None = None
    """Set where the graph is not to be read at all."""

    @classmethod
    def of(
        cls,
        daemon: Daemon,
        settings: Settings,
        now: datetime,
        purpose: Purpose = "full",
        state: Props | None = None,
    ) -> Self:
        """`state` is the daemon's record in the graph, with its pauses."""
        schedule, state = settings.schedule(daemon.name), state or {"state": ACTIVE}
        consults = settings.llm.enabled and any(rule.asks for rule in daemon.rules)
        enabled = active_rules(daemon, settings.without(daemon.name, state.get("rules_off", ())))
        braked = _names(enabled) if paused_itself(state) else state.get("rules_paused", ())
        able = [rule for rule in enabled if rule.urgent or rule.name not in braked]
        chosen = rules_for(purpose, able, consults)
        if schedule.on_change and purpose in ("debates", "quick") and chosen != able:
            purpose, chosen = "full", able
        paused = Ending("paused", state.get("paused_reason") or "a person paused it")
        skip = paused if is_stopped(state, urgent=bool(able)) else None
        if not skip and not settings.llm.enabled and any(rule.reads for rule in daemon.rules):
            # Skipped rather than run with no rules, which would withdraw what was found and paid for.
            skip = Ending("idle", READING_IS_OFF)
        return cls(
            run=f"run:{now.astimezone(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(4)}",
            started=now,
            daemon=daemon.name,
            version=daemon.version,
            purpose=purpose,
            rules=_names(chosen),
            urgent=_names(rule for rule in daemon.rules if rule.urgent),
            rules_off=state.get("rules_off", ()),
            rules_paused=_names(rule for rule in enabled if rule not in able),
            rules_left_out=_names(rule for rule in able if rule not in chosen),
            pause=paused.reason if paused_itself(state) else None,
            consults=consults and purpose == "full",
            reads=any(rule.reads for rule in chosen),
            time_limit=schedule.time_limit,
            skip=skip,
        )

    @property
    def actor(self) -> Machine:
        return Machine(self.daemon, self.run)

    def rules_of(self, daemon: Daemon) -> list[Rule]:
        return named_rules(daemon, self.rules)

    def is_off(self, rule: str) -> bool:
        return rule not in (*self.rules, *self.rules_paused, *self.rules_left_out)

    def as_asked_by(self, person: str) -> Self:
        return self.model_copy(update={"asked_by": person})

    def with_run_id(self, run: str | None) -> Self:
        """For a run whose retries must have the same id."""
        return self.model_copy(update={"run": run or self.run})

    def skip_as_idle(self, reason: str) -> Self:
        return self.model_copy(update={"skip": self.skip or Ending("idle", reason)})


def rules_for(purpose: Purpose, rules: Sequence[Rule], consults: bool) -> list[Rule]:
    """Those of a daemon's rules that suit the purpose."""
    if purpose == "full":
        return list(rules)
    if purpose == "check":
        return [rule for rule in rules if not rule.commits and not rule.needs_llm]
    if purpose == "prepare":
        # A rule that keeps links must see the whole graph. Only embedding and NLI are worth splitting.
        modelled = [rule for rule in rules if rule.needs and not rule.keeps]
        costly = (rule.commits or (rule.scope == "debate" and "nli" in rule.needs) for rule in modelled)
        return modelled if any(costly) else []
    # After an edit, a proved finding waits for neither NLI nor a language model.
    proves = any(not rule.needs for rule in rules)
    quick = [rule for rule in rules if not (consults and rule.asks) and not (proves and "nli" in rule.needs)]
    return [rule for rule in quick if rule.scope == "debate" or (purpose == "quick" and not rule.needs)]


def why_not_checked(rule: Rule) -> str:
    """Why `check` has left out a rule that raises findings."""
    if rule.reads:
        return "`check` calls no language model; `daemons read` does"
    return "it needs Claude, which `check` never calls" if rule.conclude else "it is switched off"


def _names(rules: Iterable[Rule]) -> tuple[str, ...]:
    return tuple(rule.name for rule in rules)
