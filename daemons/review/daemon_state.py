"""A daemon's own record: active or paused, and why."""

from typing import Final

from daemons.gate.findings import daemon_ref
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Agent, Person, parse_raiser, raiser_key
from daemons.model.change import AddNode, updates
from daemons.model.fragment import Props
from daemons.review.life import bookkeeping
from daemons.store.reader import Reader

ACTIVE: Final = "active"
PAUSED: Final = "paused"


def state_of(reader: Reader, daemon: str) -> Props:
    return reader.node(daemon_ref(daemon)) or {"name": daemon, "state": ACTIVE}


def paused_itself(state: Props) -> bool:
    return state.get("paused_by") in ("rejections", "failures")


def is_stopped(state: Props, *, urgent: bool) -> bool:
    """Whether a pause stops some work. Only a person's pause stops `urgent` work."""
    return state["state"] == PAUSED and not (urgent and paused_itself(state))


def agents(reader: Reader, *, revoked: bool = False) -> list[Props]:
    """The agents' records. Those of revoked agents are left out, unless `revoked` is set."""
    prefix = daemon_ref(raiser_key(Agent(""))).id
    found = reader.records("records_by_prefix", label="Daemon", prefixes=[prefix])
    return [state for state in found if revoked or ("added_by" in state and "revoked_at" not in state)]


def update(tx: Transaction, daemon: str, wanted: Props, tier: Tier | None = None) -> None:
    """Without a tier this is a heartbeat, or a person's own act."""
    tier = tier or (Tier.DECIDE if isinstance(tx.actor, Person) else Tier.HEARTBEAT)
    ref = daemon_ref(daemon)
    if (current := tx.reader.node(ref)) is None:
        current = {"name": daemon, "state": ACTIVE}
        tx.apply([AddNode(ref, current)], tier)
    tx.apply(updates(ref, current, wanted), tier)


def pause(tx: Transaction, daemon: str, cause: str, reason: str) -> bool:
    """`cause` is `person`, `rejections` or `failures`. Gives `False` if it was paused already.

    A person's pause replaces an automatic one, since it stops the urgent rules too.
    """
    if is_stopped(state_of(tx.reader, daemon), urgent=cause == "person"):
        return False
    why = {"paused_at": tx.at, "paused_by": cause, "paused_reason": reason}
    update(tx, daemon, {"state": PAUSED, **why}, bookkeeping(tx))
    by = None if cause == "person" else parse_raiser(daemon)
    tx.log("daemon.paused", daemon, {"cause": cause}, reason, by)
    return True


def pause_rule(tx: Transaction, daemon: str, rule: str, reason: str) -> bool:
    """Its open findings stay, and resuming the daemon lifts it. Gives `False` if it was paused already."""
    if rule in (paused := state_of(tx.reader, daemon).get("rules_paused", [])):
        return False
    update(tx, daemon, {"rules_paused": sorted([*paused, rule])}, bookkeeping(tx))
    tx.log("rule.paused", daemon, {"cause": "rejections", "rule": rule}, reason, parse_raiser(daemon))
    return True
