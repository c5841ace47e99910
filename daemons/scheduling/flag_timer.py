"""Keeps people's flags in step with their claims."""

from daemons.gate.transaction import Transaction
from daemons.review import flags
from daemons.review.life import FLAG_KEEPER, transition
from daemons.workspace import Workspace


def tend_flags(space: Workspace) -> list[str]:
    def close(tx: Transaction) -> list[str]:
        transition(tx, closed := list(flags.outdated(tx.reader, tx.today)))
        return [f"{one.record.id} is {one.status}, since {one.reason}." for one in closed]

    due = space.database.read(lambda reader: any(flags.outdated(reader, space.clock().date())))
    return space.gate.write(FLAG_KEEPER, close) if due else []
