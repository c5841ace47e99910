"""Where the digest and the interrupts go."""

import re
from datetime import time
from typing import Annotated

from pydantic import BeforeValidator, Field, SecretStr

from daemons.settings.base import Section


def _time_of_day(value: object) -> object:
    if isinstance(value, time):
        return value
    if found := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", str(value).strip()):
        return time(int(found[1]), int(found[2]), int(found[3] or 0))
    raise ValueError('write a time on the 24-hour clock, such as "08:00"')


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class Notify(Section):
    urls: Annotated[tuple[SecretStr, ...], BeforeValidator(_listed), Field(max_length=20)] = ()
    """Apprise addresses. They hold tokens and passwords."""
    digest_at: Annotated[time, BeforeValidator(_time_of_day)] = time(8)
    """Local time."""
