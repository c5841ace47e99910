"""The driver's values as Python's."""

from datetime import datetime
from typing import Any

from neo4j.time import Date, DateTime


def native(props: dict[Any, Any]) -> dict[Any, Any]:
    """The same values, with Python's dates in place of the driver's."""
    for key, value in props.items():
        if type(value) is Date:
            props[key] = value.to_native()
        elif type(value) is DateTime:
            # With the kind of zone that a stored finding is read back with, or its hash would differ.
            props[key] = datetime.fromisoformat(value.to_native().isoformat())
    return props
