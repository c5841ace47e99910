"""Judgment records for the pages and the API, as plain data."""

from collections.abc import Callable

from daemons.errors import BadInput
from daemons.gate.transaction import Transaction
from daemons.judgments import outcomes, scores, views
from daemons.judgments.record import Judgment
from daemons.model.actor import Person
from daemons.review.views import View
from daemons.service.workspace import Workspace


def listed(space: Workspace, *, state: str | None, claim: str | None = None, offset: int, limit: int) -> View:
    found = space.database.read(lambda reader: views.listed(reader, state, claim or None))
    return {
        "judgments": found[offset : offset + limit],
        "total": len(found),
        "next_offset": offset + limit if offset + limit < len(found) else None,
    }


def read(space: Workspace, person: Person, id_: str) -> View:
    """A write, since reading an internal record is logged."""
    return space.gate.write(person, lambda tx: views.read(tx, id_))


def calibration(space: Workspace, person: Person) -> View:
    return space.database.read(lambda reader: scores.calibration(reader, person.name))


def settle(space: Workspace, person: Person, id_: str, outcome: str, reason: str, source: str | None) -> View:
    return _act(space, person, lambda tx: outcomes.settle(tx, id_, outcome, reason, source))


def dispute(space: Workspace, person: Person, id_: str, reason: str) -> View:
    return _act(space, person, lambda tx: outcomes.dispute(tx, id_, reason))


def append(space: Workspace, person: Person, id_: str, text: str) -> View:
    return _act(space, person, lambda tx: outcomes.append(tx, id_, text))


def _act(space: Workspace, person: Person, work: Callable[[Transaction], Judgment]) -> View:
    try:
        return views.summary(space.gate.write(person, work))
    except BadInput as error:
        # What is an option on the command line is a field here.
        if str(error).startswith("--"):
            raise BadInput(f"the {str(error).removeprefix('--')}") from error
        raise
