"""What the tables of the settings have in common."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ByteSize, ConfigDict, Field

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


class Section(BaseModel):
    # A misspelt setting that is silently ignored is a brake that is silently off.
    model_config = ConfigDict(extra="forbid", frozen=True)


def _to_seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([smhd])\s*", value.lower())
    if not found:
        raise ValueError('write a length of time such as "90s", "15m", "6h" or "1d"')
    return float(found[1]) * _UNITS[found[2]]


def at_least(megabytes: int) -> AfterValidator:
    def check(size: ByteSize) -> ByteSize:
        if size < megabytes * 10**6:
            raise ValueError(f'write a size of at least "{megabytes}MB", with its unit')
        return size

    return AfterValidator(check)


Seconds = Annotated[float, BeforeValidator(_to_seconds), Field(gt=0, le=366 * 86400)]
SecondsOrZero = Annotated[float, BeforeValidator(_to_seconds), Field(ge=0, le=366 * 86400)]
