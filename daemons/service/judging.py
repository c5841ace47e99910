"""The acts on judgments that need more than one transaction: a stored query, and the timer."""

from datetime import datetime
from functools import partial

from daemons.errors import BadInput, Refused
from daemons.judgments import outcomes, record, sources, timer
from daemons.judgments.integrity import intact
from daemons.judgments.record import Judgment
from daemons.model.actor import Machine, Person
from daemons.model.date_spellings import iso
from daemons.model.dates import last_day
from daemons.model.events import timestamp
from daemons.model.fragment import Props
from daemons.service.workspace import Workspace
from daemons.store import stored_query
from daemons.store.reader import Reader

TIMER = Machine("scheduler", "judgments")


def add_source(space: Workspace, who: Person, name: str, query: str | None) -> Props:
    if query is not None:
        stored_query.require_read_only(space.database, record.worded("--query", query))
    return space.gate.write(who, lambda tx: sources.add_source(tx, name, query))


def observe(
    space: Workspace, who: Person, id_: str, source: str, value: str | None, available_at: str | None = None
) -> tuple[Judgment, str]:
    """With the value that was recorded."""

    def bound(reader: Reader) -> Props:
        return outcomes.reporting_source(reader, intact(reader, id_), source, who.name)

    moment = None if available_at is None else _moment(available_at, space.clock())
    # Outside the write, so that a slow query does not hold the log's lock.
    if query := space.database.read(bound).get("query"):
        result = stored_query.result_of(space.database, query, space.settings.judgments.query_time_limit)
        if value is not None and value.strip() != result:
            raise Refused(
                f"the query of {source!r} gives {result!r:.200}, and only that can be reported for it"
            )
        value = result
    said = value or ""
    return space.gate.write(who, lambda tx: outcomes.observe(tx, id_, source, said, moment)), said


def tend_judgments(space: Workspace) -> list[str]:
    settings = space.settings.judgments
    due = space.database.read(lambda reader: timer.due(reader, space.clock(), settings))
    tend = partial(timer.tend, settings=settings)
    return [
        f"Judgment {id_}: {said}." for id_ in due for said in space.gate.write(TIMER, partial(tend, id_=id_))
    ]


def _moment(text: str, now: datetime) -> str:
    """A time with no zone is local. A day alone is its last moment so far, which accuses nobody unfairly."""
    try:
        spelt = iso(text)
        if "T" in spelt:
            moment = datetime.fromisoformat(spelt)
            return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo))
    except (ValueError, OverflowError) as error:
        raise BadInput(f"--available-at: {error}") from error
    end = datetime.combine(last_day(spelt) or now.date(), datetime.max.time(), now.tzinfo)
    return timestamp(end if spelt > now.date().isoformat() else min(end, now))
