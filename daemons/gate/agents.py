"""Whether an agent may write at all just now. The gate asks before each of its writes."""

from datetime import datetime, timedelta

from daemons.errors import Forbidden, Refused, TooMany
from daemons.gate.findings import daemon_ref
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Agent, Person
from daemons.model.change import updates
from daemons.model.events import timestamp
from daemons.model.fragment import Props
from daemons.store.reader import Reader


def record_of(reader: Reader, agent: Agent) -> Props | None:
    """`None` if it was never added, or has been revoked."""
    state = reader.node(daemon_ref(str(agent)))
    return state if state and "added_by" in state and "revoked_at" not in state else None


def require_added(reader: Reader, agent: Agent) -> Props:
    if (state := record_of(reader, agent)) is None:
        raise Forbidden(f"there is no agent {agent.name!r}, or it was revoked. `daemons agent add` adds one.")
    return state


def admit(tx: Transaction, agent: Agent, per_hour: int) -> None:
    state = require_added(tx.reader, agent)
    recent = require_unbraked(state, agent, per_hour, tx.now)
    tx.apply(updates(daemon_ref(str(agent)), state, {"wrote_at": [*recent, tx.at]}), Tier.SUGGEST)


def require_unbraked(state: Props, agent: Agent, per_hour: int, now: datetime) -> list[str]:
    """Gives the times of its writes in the last hour."""
    if state["state"] != "active":
        raise Refused(
            f"{agent.name} is paused: {state.get('paused_reason')}. Stop, until a person resumes it."
        )
    recent = [
        at for at in state.get("wrote_at", ()) if timestamp(now - timedelta(hours=1)) < at <= timestamp(now)
    ]
    if len(recent) >= per_hour:
        raise TooMany(
            f"{agent.name} may write {per_hour:,} times an hour. Try again an hour after {recent[0]}."
        )
    return recent


def require_no_agent(reader: Reader, person: Person) -> None:
    if record_of(reader, Agent(person.name.casefold())):
        raise Forbidden(f"{person.name!r} is an agent's name, and only a person can do this")
