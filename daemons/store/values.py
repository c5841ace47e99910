"""The driver's values as Python's."""

from typing import Any

from neo4j.time import Date, DateTime


def native(props: dict[Any, Any]) -> dict[Any, Any]:
    """The same values, with Python's dates in place of the driver's."""
    for key, value in props.items():
        if type(value) in (Date, DateTime):
            props[key] = value.to_native()
    return props
