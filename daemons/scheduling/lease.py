"""The lease that lets one scheduler write. It is timed by the database, so our clocks need not agree."""

import os
import secrets
import socket

from daemons.errors import DaemonsError
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import AddNode, updates
from daemons.model.fragment import Ref

LEASE = Ref("Lease", "lease:scheduler")
SECONDS = 15


class LeaseLost(DaemonsError):
    """Another scheduler has taken over. This is no fault of the daemon whose write it stops."""


class Lease:
    def __init__(self) -> None:
        self.holder = f"{socket.gethostname()}, process {os.getpid()} ({secrets.token_hex(3)})"

    def take(self, tx: Transaction) -> str:
        """Takes or renews the lease unless another has it. Gives the holder."""
        current = tx.reader.node(LEASE)
        # A lease that ends far ahead was written before the database's clock was set back.
        left = (current or {}).get("expires", 0) - tx.server_clock
        if current and current["holder"] != self.holder and 0 < left <= SECONDS * 1000:
            return str(current["holder"])
        wanted = {"holder": self.holder, "expires": tx.server_clock + SECONDS * 1000}
        if not current or current["holder"] != self.holder:
            wanted["since"] = tx.at
        tx.apply(updates(LEASE, current, wanted) if current else [AddNode(LEASE, wanted)], Tier.HEARTBEAT)
        return self.holder

    def release(self, tx: Transaction) -> None:
        if (current := tx.reader.node(LEASE)) and current["holder"] == self.holder:
            tx.apply(updates(LEASE, current, {"expires": 0}), Tier.HEARTBEAT)

    def fence(self, tx: Transaction) -> None:
        """Checked under the log's lock, so a frozen holder that wakes cannot write."""
        if (holder := (tx.reader.node(LEASE) or {}).get("holder")) != self.holder:
            raise LeaseLost(f"the lease has passed to {holder}")
