"""Judgment records."""

from pydantic import Field

from daemons.settings.base import Section
from daemons.settings.running import Seconds


class Judgments(Section):
    retention_days: int | None = Field(None, ge=0, le=36500)
    """After so long, a draft or a closed record loses its texts. Without it they are kept."""
    query_time_limit: Seconds = 10
