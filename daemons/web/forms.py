"""What a person has typed into a form."""

from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import ImmutableMultiDict

from daemons.errors import DaemonsError, Forbidden, Refused

Fields = ImmutableMultiDict[str, str]
ARGUMENT = "with."
"""Starts the name of each field that is a move's argument."""


async def _typed(request: Request) -> Fields:
    form = await request.form(max_files=0, max_fields=10_000)
    # A browser sends every line break as CR LF.
    typed = Fields([(name, str(value).replace("\r\n", "\n")) for name, value in form.multi_items()])
    # Whatever goes wrong from here on, the page that says so can give the words back.
    request.state.typed = typed
    return typed


Typed = Annotated[Fields, Depends(_typed)]


def move_arguments(typed: Fields) -> list[tuple[str, str]]:
    given = typed.multi_items()
    return [
        (name.removeprefix(ARGUMENT), value)
        for name, value in given
        if name.startswith(ARGUMENT) and value.strip()
    ]


def refusal(error: DaemonsError) -> dict[str, str | None]:
    """What a form shows of an error."""
    return {"problem": str(error), "wrong_field": error.field}


def status_of(error: DaemonsError) -> int:
    return 403 if isinstance(error, Forbidden) else 409 if isinstance(error, Refused) else 400


def written(typed: Fields) -> list[str]:
    """The person's own words, without what the page had filled in."""
    filled = typed.getlist("filled")
    own = (
        value
        for name, value in typed.multi_items()
        if name in ("reason", "text", "other") or (name.startswith(ARGUMENT) and name not in filled)
    )
    return [value for value in own if value.strip()]
