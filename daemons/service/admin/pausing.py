"""Pausing and resuming a daemon, as the `Client` and the verdicts from Browser both do it."""

from collections.abc import Sequence

from daemons.errors import BadInput, Stale
from daemons.gate.transaction import Transaction
from daemons.model.actor import parse_raiser
from daemons.review import brakes, daemon_state
from daemons.rules.registry import chosen, named_rules
from daemons.rules.spec import Daemon
from daemons.workspace import Workspace


def pause(tx: Transaction, daemon: str, reason: str) -> bool:
    why = f"{tx.actor} paused it" + (f" ({reason})" if reason else "")
    return daemon_state.pause(tx, daemon, "person", why)


def find_daemon(
    space: Workspace, name: str, without: Sequence[str] = (), again: Sequence[str] = ()
) -> Daemon:
    """Checks the rules that are to be switched off or on. An agent is paused and resumed as a daemon is."""
    if both := set(without) & set(again):
        raise BadInput(f"{min(both)!r} cannot be switched both on and off")
    agents = (state["name"] for state in space.database.read(daemon_state.agents))
    agent = next((key for key in agents if name.lower() in (key, parse_raiser(key).name)), None)
    found = Daemon(agent, "", "") if agent else chosen(space.daemons, [name])[0]
    named_rules(found, [*without, *again])
    return found


def resume(
    tx: Transaction,
    daemon: str,
    reason: str,
    without: Sequence[str],
    again: Sequence[str],
    version: str | None,
) -> int:
    """Counts the findings withdrawn."""
    if version and version != brakes.version_of(state := daemon_state.state_of(tx.reader, daemon)):
        now = f"it is paused, as {state['paused_reason']}" if "paused_reason" in state else "it is active"
        raise Stale(f"{daemon} has changed since you saw it: {now}. Look at it again")
    return brakes.resume(tx, daemon, reason, without, again)
