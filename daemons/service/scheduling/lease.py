"""The lease that lets one scheduler write. It is timed by the database, so our clocks need not agree."""

import os
import secrets
import socket

from typing_extensions import TypedDict

from daemons.errors import DaemonsError
from daemons.gate.transaction import Transaction
from daemons.model.fragment import Props, Ref
from daemons.store.reader import Reader

LEASE = Ref("Lease", "lease:scheduler")
WORKER = "lease:worker:"
SECONDS = 15
LOCAL, TEMPORAL = "local", "temporal"


class LeaseLost(DaemonsError):
    """Another scheduler has taken over. This is no fault of the daemon whose write it stops."""


class LeaseHeld(DaemonsError):
    """Raised inside the transaction, so that a scheduler which only waits commits nothing."""


class OtherEngine(DaemonsError):
    """The daemons of one graph run under one engine at a time."""


class Member(TypedDict):
    """One of Temporal's workers."""

    name: str
    since: str
    refused: str | None


def is_live(lease: Props, server_clock: int) -> bool:
    # A lease that ends far ahead was written before the database's clock was set back.
    return bool(0 < lease.get("expires", 0) - server_clock <= SECONDS * 1000)


def worker_leases(reader: Reader) -> list[Props]:
    return reader.records("records_by_prefix", label="Lease", prefixes=[WORKER])


def workers(reader: Reader) -> list[Member]:
    """Those that are alive, and those that have lately been refused."""
    clock = reader.value("clock")
    return [
        {"name": lease["holder"], "since": lease["since"], "refused": lease.get("refused")}
        for lease in worker_leases(reader)
        if is_live(lease, clock) or "refused" in lease
    ]


def engine_of(lease: Props | None) -> str:
    return str((lease or {}).get("engine", LOCAL))


def require_one_engine(tx: Transaction, engine: str) -> None:
    """Refuses while a scheduler or a worker of the other engine is alive."""
    held = tx.reader.node(LEASE)
    others = [held] if held and engine_of(held) != engine else []
    others += worker_leases(tx.reader) if engine == LOCAL else []
    live = [lease["holder"] for lease in others if is_live(lease, tx.server_clock)]
    if live:
        other = TEMPORAL if engine == LOCAL else LOCAL
        raise OtherEngine(
            f"this graph's daemons are running under the {other} engine ({'; '.join(live)}). "
            "Stop that first: one graph takes one engine at a time."
        )


class Lease:
    def __init__(self, engine: str = LOCAL, setup: str | None = None, seconds: float = SECONDS) -> None:
        """`setup` is what Temporal's workers must agree with. The lease lasts `seconds`, up to `SECONDS`."""
        self._engine, self._setup, self._milliseconds = engine, setup, int(seconds * 1000)
        self.holder = f"{socket.gethostname()}, process {os.getpid()} ({secrets.token_hex(3)})"

    def take(self, tx: Transaction) -> None:
        """Takes or renews the lease unless another has it."""
        current = tx.reader.node(LEASE)
        wanted: Props = {"holder": self.holder, "expires": tx.server_clock + self._milliseconds}
        if not current or current["holder"] != self.holder:
            require_one_engine(tx, self._engine)
            if current and is_live(current, tx.server_clock):
                raise LeaseHeld(f"Another scheduler holds the lease: {current['holder']}.")
            wanted |= {"since": tx.at, "engine": self._engine, "setup": self._setup}
        tx.keep(LEASE, wanted)

    def release(self, tx: Transaction) -> None:
        self.fence(tx)
        tx.keep(LEASE, {"expires": 0})

    def fence(self, tx: Transaction) -> None:
        """Checked under the log's lock, so a frozen holder that wakes cannot write."""
        holder = (tx.reader.node(LEASE) or {}).get("holder")
        if holder != self.holder:
            raise LeaseLost(f"the lease has passed to {holder}")
