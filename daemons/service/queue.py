"""The queue, as a person asks for it."""

from daemons.errors import BadInput
from daemons.instruments.registry import chosen
from daemons.model.events import timestamp
from daemons.model.finding import Status
from daemons.model.record import Record
from daemons.review import lookup
from daemons.service.workspace import Workspace


def queue_of(
    space: Workspace, daemon: str | None = None, rule: str | None = None, *, snoozed: bool = False
) -> list[Record]:
    name, now = _checked(space, daemon, rule), timestamp(space.clock())
    records = space.database.read(lambda reader: lookup.waiting(reader, now, name, snoozed=snoozed))
    return [record for record in records if rule in (None, record.props["rule"])]


def findings_of(space: Workspace, status: Status, daemon: str | None, rule: str | None) -> list[Record]:
    name = _checked(space, daemon, rule)
    records = space.database.read(lambda reader: lookup.with_status(reader, status, daemon=name))
    return [record for record in records if rule in (None, record.props["rule"])]


def _checked(space: Workspace, daemon: str | None, rule: str | None) -> str | None:
    """The daemon's name as it is stored."""
    daemons = chosen(space.daemons, [daemon] if daemon else None)
    name, rules = daemons[0].name if daemon else None, [r.name for one in daemons for r in one.rules]
    if rule is not None and rule not in rules:
        holder = f"{name} has" if name else "there is"
        raise BadInput(f"{holder} no rule {rule!r}; choose from {', '.join(rules)}")
    return name
