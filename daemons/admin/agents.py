"""A person lets an agent in, or shuts it out. The graph has its record, and the home its tokens."""

import re
from collections.abc import Iterable

from typing_extensions import TypedDict

from daemons.errors import BadInput
from daemons.gate.agents import record_of
from daemons.gate.transaction import Transaction
from daemons.model.actor import Agent, folded, proposer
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
    others = [proposer(one["name"]) or "" for one in daemon_state.agents(tx.reader)]
    taken = [*taken, str(tx.actor), *tx.reader.value("deciders"), *(one for one in others if one != name)]
    if twin := next((one for one in taken if folded(one) == folded(name)), None):
        raise BadInput(f"{twin!r} is a person, a daemon or another agent; give this one a name of its own")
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
