"""The queue, as a person asks for it."""

from daemons.errors import BadInput
from daemons.model.events import timestamp
from daemons.model.record import Record
from daemons.review import lookup
from daemons.review.lookup import Listing
from daemons.rules.registry import chosen
from daemons.workspace import Workspace


def ids_of(space: Workspace, listing: Listing) -> list[str]:
    checked = listing._replace(daemon=_checked(space, listing.daemon, listing.rule))
    return space.database.read(lambda reader: lookup.listed(reader, timestamp(space.clock()), checked))


def records_of(space: Workspace, ids: list[str]) -> list[Record]:
    return space.database.read(lambda reader: lookup.with_ids(reader, ids))


def queue_of(space: Workspace, daemon: str | None = None, rule: str | None = None) -> list[Record]:
    return records_of(space, ids_of(space, Listing(daemon=daemon, rule=rule)))


def _checked(space: Workspace, daemon: str | None, rule: str | None) -> str | None:
    """The daemon's name as it is stored."""
    daemons = chosen(space.daemons, [daemon] if daemon else None)
    name, rules = daemons[0].name if daemon else None, [r.name for one in daemons for r in one.rules]
    if rule is not None and rule not in rules:
        holder = f"{name} has" if name else "there is"
        raise BadInput(f"{holder} no rule {rule!r}; choose from {', '.join(rules)}")
    return name
