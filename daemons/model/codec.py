"""JSON for what is stored or hashed: operations, facts and the values inside them."""

import hashlib
import json
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from typing import Any, get_args

from daemons.model.change import Operation, RestoreProperty
from daemons.model.fragment import Edge, Ref
from daemons.model.witness import Fact

_TYPES: dict[str, Any] = {
    cls.__name__: cls for cls in (*get_args(Operation), RestoreProperty, *get_args(Fact))
}


def canonical(value: Any) -> str:
    """One spelling for one JSON value, so that it can be hashed."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=str)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def encode(value: Any) -> Any:
    """Plain JSON data. The key `is` names the type of whatever JSON has no type for."""
    if isinstance(value, Ref):
        return {"is": "Ref", "label": value.label, "id": value.id}
    if isinstance(value, Edge):
        return {"is": "Edge", "type": value.type, "start": list(value.start), "end": list(value.end)}
    if is_dataclass(value):
        return {"is": type(value).__name__, **{f.name: encode(getattr(value, f.name)) for f in fields(value)}}
    if isinstance(value, dict):
        return {"is": "Props", "values": {key: encode(item) for key, item in value.items()}}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, date):
        return {"is": "Time" if isinstance(value, datetime) else "Date", "iso": value.isoformat()}
    return value


def decode(data: Any) -> Any:
    match data:
        case list():
            return [decode(item) for item in data]
        case {"is": "Ref"}:
            return Ref(data["label"], data["id"])
        case {"is": "Edge"}:
            return Edge(data["type"], Ref(*data["start"]), Ref(*data["end"]))
        case {"is": "Props"}:
            return {key: decode(item) for key, item in data["values"].items()}
        case {"is": "Date"}:
            return date.fromisoformat(data["iso"])
        case {"is": "Time"}:
            return datetime.fromisoformat(data["iso"])
        case {"is": "Ring"}:
            return _TYPES["Ring"](tuple(decode(data["edges"])))
        case {"is": name}:
            return _TYPES[name](**{key: decode(item) for key, item in data.items() if key != "is"})
    return data
