"""Ids and properties, between their spelling and ours. Each way loses nothing, so that an undo is exact."""

from collections.abc import Iterable

from daemons.errors import Refused
from daemons.model.fragment import Props
from daemons.model.vocabulary import CLAIM, PROPERTIES, RESERVED_LABEL
from daemons.settings.mapping import Mapping
from daemons.store.queries import Names

_THEIRS = "their:"
"""Marks a property that has one of our names and another meaning."""
_LONGEST_INTEGER = 18


def our_id(value: object) -> str | None:
    return value if isinstance(value, str) else str(value) if type(value) is int else None


def their_ids(ids: Iterable[str]) -> list[str | int]:
    """Every value that one of these ids may be stored as."""
    ids = sorted(ids)
    short = (id_ for id_ in ids if len(id_) <= _LONGEST_INTEGER and id_.removeprefix("-").isdecimal())
    return [*ids, *(int(id_) for id_ in short if str(int(id_)) == id_)]


class NodeKind:
    def __init__(self, mapping: Mapping, label: str) -> None:
        self.is_machines = label not in PROPERTIES
        self.labels = (RESERVED_LABEL,) if self.is_machines else mapping.labels(label)
        self.id = "id" if self.is_machines else mapping.node(label).id
        self.names: dict[str, Names] = {"labels": self.labels, "id": self.id}
        self._theirs = {} if self.is_machines else mapping.node(label).properties
        self._ours = {theirs: ours for ours, theirs in self._theirs.items()}
        self._kinds = mapping.kinds if label == CLAIM else {}

    def read(self, stored: Props) -> Props:
        props = {
            self._our_key(key): value for key, value in stored.items() if key != self.id or key in self._ours
        }
        if (id_ := our_id(stored.get(self.id))) is not None:
            props["id"] = id_
        if self._kinds and isinstance(kind := props.get("kind"), str):
            taken = kind in self._kinds or kind.startswith(_THEIRS)
            ours = (ours for ours, theirs in self._kinds.items() if theirs == kind)
            props["kind"] = next(ours, _THEIRS + kind if taken else kind)
        return props

    def stored(self, id_: str, props: Props) -> Props:
        stored = self.spelt(props)
        if stored.setdefault(self.id, id_) != id_:
            raise Refused(
                f"a new {self.labels[0]} needs an id, and {self.id!r} is also its {self._our_key(self.id)}"
            )
        return stored

    def spelt(self, props: Props) -> Props:
        if self._kinds and isinstance(kind := props.get("kind"), str):
            props = props | {"kind": self._kinds.get(kind) or kind.removeprefix(_THEIRS)}
        return {self._their_key(key): value for key, value in props.items()}

    def setting(self, key: str, value: object) -> Props:
        if self.id in (spelt := self.spelt({key: value})):
            raise Refused(
                f"{self.id!r} is the id of a {self.labels[0]} here as well as its {key}, so it stays"
            )
        return spelt

    def _their_key(self, key: str) -> str:
        if key in self._ours and key not in self._theirs:
            raise Refused(f"{key!r} means {self._ours[key]} here; give {key} another name in [mapping]")
        return self._theirs.get(key) or key.removeprefix(_THEIRS)

    def _our_key(self, key: str) -> str:
        taken = key == "id" or key in self._theirs or key.startswith(_THEIRS)
        return self._ours.get(key) or (_THEIRS + key if taken else key)
