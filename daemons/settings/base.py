"""What every table of the settings has in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    # A misspelt setting that is silently ignored is a brake that is silently off.
    model_config = ConfigDict(extra="forbid", frozen=True)
