"""`[temporal]`: how the work is spread, under that engine."""

from pydantic import Field

from daemons.settings.base import Section
from daemons.settings.running import Seconds


class Temporal(Section):
    claims_per_part: int = Field(1000, ge=1)
    """The models' work on new debates is split among the workers in parts of about so many claims."""
    heartbeat_timeout: Seconds = 30
    """The work of a worker that has been silent for so long goes to another."""
