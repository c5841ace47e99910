"""A person pauses or resumes a daemon."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from daemons.errors import BadInput
from daemons.gate.transaction import Transaction
from daemons.judgments.forecasts import Forecast, commit_forecast
from daemons.model.actor import Person
from daemons.review import brakes, daemon_state
from daemons.rules.registry import chosen, named_rules
from daemons.workspace import Workspace


class Promise(NamedTuple):
    at_most: int
    of: int
    confidence: float
    by: str


class Paused(TypedDict):
    name: str
    state: Literal["active", "paused"]
    changed: bool


class Resumed(TypedDict):
    name: str
    state: Literal["active", "paused"]
    withdrawn: int
    judgment: NotRequired[str]


def pause(space: Workspace, person: Person, daemon: str, reason: str) -> Paused:
    name = chosen(space.daemons, [daemon])[0].name
    why = f"{person} paused it" + (f" ({reason})" if reason else "")
    changed = space.gate.write(person, lambda tx: daemon_state.pause(tx, name, "person", why))
    return {"name": name, "state": daemon_state.PAUSED, "changed": changed}


def resume(
    space: Workspace,
    person: Person,
    daemon: str,
    reason: str,
    without: Sequence[str],
    again: Sequence[str],
    promise: Promise | None = None,
) -> Resumed:
    """With a forecast, both are written or neither."""
    if both := set(without) & set(again):
        raise BadInput(f"{min(both)!r} cannot be switched both on and off")
    (found,) = chosen(space.daemons, [daemon])
    named_rules(found, [*without, *again])

    def write(tx: Transaction) -> Resumed:
        # A forecast's rationale may be erased one day, so it stays out of the log.
        withdrawn = brakes.resume(tx, found.name, "" if promise else reason, without, again)
        done: Resumed = {"name": found.name, "state": daemon_state.ACTIVE, "withdrawn": withdrawn}
        if promise:
            forecast = Forecast(found.name, promise.at_most, promise.of)
            done["judgment"] = commit_forecast(
                tx, forecast, promise.confidence, promise.by, reason, space.home
            ).id
        return done

    return space.gate.write(person, write)
