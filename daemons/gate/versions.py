"""The graph's schema version: a newer graph is refused, and an older one is migrated step by step."""

from collections.abc import Callable

from daemons.errors import Stale
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Machine
from daemons.model.change import updates
from daemons.model.events import LOG
from daemons.model.fragment import Props
from daemons.store import schema
from daemons.store.database import Database
from daemons.store.reader import Reader

Step = Callable[[Transaction], None]
MIGRATOR = Machine("migration", "schema")
MIGRATIONS: dict[int, Step] = {}
"""By the version that each starts from. It leads to the next, and is held to the tiers like any write."""


def version_of(reader: Reader) -> int:
    """Refuses one that this release can neither use nor migrate."""
    return _usable(reader.node(LOG) or {"schema_version": schema.SCHEMA_VERSION})


def require_current(head: Props) -> None:
    if (version := _usable(head)) != schema.SCHEMA_VERSION:
        raise Stale(f"this graph is still at schema version {version}. Run the command again to migrate it.")


def migrate(database: Database, write: Callable[[Machine, Step], None]) -> None:
    """A transaction a step, so an interrupted migration goes on from where it was."""
    while database.read(version_of) < schema.SCHEMA_VERSION:
        write(MIGRATOR, _step)


def _step(tx: Transaction) -> None:
    # Another process may have got there first.
    if (version := _usable(head := tx.head)) < schema.SCHEMA_VERSION:
        MIGRATIONS[version](tx)
        tx.apply(updates(LOG, head, {"schema_version": version + 1}), Tier.LOG)
        tx.log("graph.migrated", LOG.id, {"before": version, "after": version + 1})


def _usable(head: Props) -> int:
    version, ours = head.get("schema_version"), schema.SCHEMA_VERSION
    if type(version) is int and version > ours:
        raise Stale(
            f"this graph has schema version {version}, and this release knows only up to {ours}. "
            "Upgrade graph-daemons."
        )
    if type(version) is not int or not all(step in MIGRATIONS for step in range(version, ours)):
        raise Stale(
            f"this graph has schema version {version!r}, which this release cannot migrate to {ours}. "
            "If its Log node was edited, set schema_version back."
        )
    return version
