"""With `[mapping] apply = "application"`, a decision's event holds steps for the application to take."""

from collections.abc import Iterable

from daemons.model.chain import payload_of
from daemons.model.events import event_ref
from daemons.model.finding import Status
from daemons.model.fragment import Props
from daemons.model.record import Record
from daemons.review.life import Transition
from daemons.store.reader import Host, Reader

AWAITED = "Your application is to make the change."


def applying_host(reader: Reader) -> Host | None:
    return reader.host if reader.host and reader.host.mapping.apply == "application" else None


def logged_steps(reader: Reader, event: int) -> list[Props]:
    held = applying_host(reader) and reader.node(event_ref(event))
    return list(payload_of(held).get("steps", ())) if held else []


def handed_over(reader: Reader, records: Iterable[Record]) -> dict[str, Transition | None]:
    """The accepted findings that were left to the application, each with its closing once that is due."""
    host, found = applying_host(reader), dict[str, Transition | None]()
    for record in (record for record in records if record.status == Status.ACCEPTED):
        if host and (steps := logged_steps(reader, record.props["status_event"])):
            closing = Transition(record, Status.RESOLVED, "the application has made the change")
            found[record.id] = closing if host.has_made(steps) else None
    return found
