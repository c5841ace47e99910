"""A person lets an agent in, or shuts it out. The graph has its record, and the home its tokens."""

import re
from collections.abc import Iterable

from typing_extensions import TypedDict

from daemons.errors import BadInput
from daemons.gate.agents import record_of
from daemons.gate.transaction import Transaction
from daemons.model.actor import Agent, folded
from daemons.review import daemon_state

_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")


class Added(TypedDict):
    name: str
    token: str
    may_inquire: bool


def add(tx: Transaction, name: str, taken: Iterable[str], may_inquire: bool) -> Agent:
    """Adding one again changes what it may do, and lifts no pause."""
    if not _NAME.fullmatch(name := name.strip().lower()):
        raise BadInput("an agent's name is up to 40 letters, digits and hyphens, and starts with a letter")
    if folded(name) in map(folded, (*taken, str(tx.actor))):
        raise BadInput(f"{name!r} is the name of a person or a daemon; give the agent one of its own")
    wanted = {"added_by": str(tx.actor), "added_at": tx.at, "may_inquire": may_inquire, "revoked_at": None}
    daemon_state.update(tx, str(agent := Agent(name)), wanted)
    tx.log("agent.added", str(agent), {"may_inquire": may_inquire})
    return agent


def revoke(tx: Transaction, agent: Agent, reason: str) -> None:
    """Its open findings stay."""
    if record_of(tx.reader, agent) is None:
        raise BadInput(f"there is no agent {agent.name!r}. `daemons agent list` shows them.")
    daemon_state.update(tx, str(agent), {"revoked_at": tx.at})
    tx.log("agent.revoked", str(agent), {}, reason)
