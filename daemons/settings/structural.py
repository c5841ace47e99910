"""The numbers of the proved rules."""

from typing import Annotated

from pydantic import Field

from daemons.settings.base import Section

FIVE_YEARS = 1826

Days = Annotated[int, Field(ge=0, le=1_000_000, strict=True)]


class Horizons(Section):
    """For how many days evidence stays fresh, by the kind of claim. With none, it does not age."""

    fact: Days = FIVE_YEARS
    value: Days | None = None
    policy: Days | None = None
    question: Days | None = None
    unknown: Days = FIVE_YEARS
    """Claims that have no kind."""


class Staleness(Section):
    horizon_days: Horizons = Horizons()
