"""What `serve` prints."""

from typing import Literal

from daemons.settings.base import Section

LogFormat = Literal["text", "json"]


class Logging(Section):
    format: LogFormat = "text"
