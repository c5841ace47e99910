"""Where the web page is served."""

from pydantic import Field

from daemons.settings.base import Section


class Web(Section):
    host: str = "127.0.0.1"
    port: int = Field(8765, ge=0, le=65535)
    url: str | None = Field(None, pattern=r"^https?://[^/\s?#@]+/?$")
    """The address that people use, where a proxy or another name stands in front."""
