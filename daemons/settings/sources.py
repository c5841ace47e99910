"""Whether the sources' addresses may be sent out, and how they are checked."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StrictBool

from daemons.settings.base import Section
from daemons.settings.running import Seconds, in_seconds

Wait = Annotated[float, BeforeValidator(in_seconds), Field(ge=0, le=366 * 86400)]


class Sources(Section):
    check: StrictBool = False
    recheck_after: Wait = 7 * 86400
    failures: int = Field(3, ge=1, le=20)
    timeout: Seconds = 20
    """For one request, from resolving its host to its last byte."""
    pause: Wait = 1
    """Between two requests to one host."""
    allow_private: StrictBool = False
    crossref_url: str = Field("https://api.crossref.org", pattern=r"^https?://\S+$")
    contact: str | None = Field(None, pattern=r"^[!-~]+@[!-~]+$")
    """A mail address for the user agent. Crossref serves those who give one better."""
