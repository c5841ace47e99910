"""A person pauses or resumes a daemon."""

from collections.abc import Sequence

from daemons.errors import BadInput
from daemons.instruments.registry import chosen, named_rules
from daemons.model.actor import Person
from daemons.review import brakes, daemon_state
from daemons.review.views import View
from daemons.service.workspace import Workspace


def pause(space: Workspace, person: Person, daemon: str, reason: str) -> View:
    name, why = (
        chosen(space.daemons, [daemon])[0].name,
        f"{person} paused it" + (f" ({reason})" if reason else ""),
    )
    changed = space.gate.write(person, lambda tx: daemon_state.pause(tx, name, "person", why))
    return {"name": name, "state": daemon_state.PAUSED, "changed": changed}


def resume(
    space: Workspace, person: Person, daemon: str, reason: str, without: Sequence[str], again: Sequence[str]
) -> View:
    if both := set(without) & set(again):
        raise BadInput(f"{min(both)!r} cannot be switched both on and off")
    (found,) = chosen(space.daemons, [daemon])
    named_rules(found, [*without, *again])
    withdrawn = space.gate.write(person, lambda tx: brakes.resume(tx, found.name, reason, without, again))
    return {"name": found.name, "state": daemon_state.ACTIVE, "withdrawn": withdrawn}
