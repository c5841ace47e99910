"""`[agents]`: how much of people's attention each agent may take."""

from pydantic import Field

from daemons.settings.base import Section


class Agents(Section):
    max_open: int = Field(20, ge=1)
    writes_per_hour: int = Field(60, ge=1, le=10_000)
