"""Finds stored findings."""

from daemons.errors import BadInput, NotFound
from daemons.model.finding import Status
from daemons.model.record import Record
from daemons.store.reader import Reader

_SHORTEST_PREFIX = 4


def find(reader: Reader, id_: str) -> Record:
    """The finding with this id, or the only one whose id starts so."""
    prefix = id_.strip().lower()
    found = []
    if len(prefix) >= _SHORTEST_PREFIX and prefix.isalnum():
        found = reader.records("records_by_prefix", {"label": "Finding"}, prefixes=[prefix])
    if not found:
        raise NotFound(f"there is no finding {id_!r}. `daemons queue` lists the open ones.")
    if len(found) > 1:
        raise BadInput(f"{id_!r} could be {' or '.join(props['id'] for props in found[:5])}")
    return Record.of(found[0])


def with_status(reader: Reader, *statuses: Status, daemon: str | None = None) -> list[Record]:
    """Heaviest first."""
    found = reader.records("findings", statuses=[status.value for status in statuses], daemon=daemon)
    return [Record.of(props) for props in found]


def waiting(reader: Reader, now: str, daemon: str | None = None, *, snoozed: bool = False) -> list[Record]:
    """The queue, urgent findings first: the open ones that are not snoozed, or else those that are."""
    records = [r for r in with_status(reader, Status.OPEN, daemon=daemon) if r.is_snoozed(now) == snoozed]
    return sorted(records, key=lambda record: not record.props.get("urgent"))
