"""Reads the native file, and names every fault with its place."""

from collections.abc import Collection, Iterator
from typing import Any

from daemons.files.formats.native.layout import FIELDS, LINK_TYPES, NAMED_BY, SECTIONS, VERSION, Field
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.parsing import values
from daemons.model.parsing.faults import Faults, NotRead, shown, suggestion
from daemons.model.vocabulary import (
    ARGUMENT,
    ARGUMENT_TARGETS,
    CLAIM,
    DETAILS,
    ENDS,
    MACHINE_EDGES,
    PROVENANCE,
)

_TOP_KEYS = ("version", *SECTIONS, "links")
_TARGET_KEYS = tuple(type_.lower() for type_ in ARGUMENT_TARGETS)


def is_native(data: Props) -> bool:
    """Whether it is meant as such a file, right or wrong. Other tools' files have `authors` too."""
    sections = {key.strip().lower(): value for key, value in data.items()}
    items = (item for section in SECTIONS for item in values.listed(sections.get(section)))
    named = any(isinstance(item, dict) and "id" in item for item in items)
    return named or "claims" in sections or sections.keys() <= set(_TOP_KEYS)


def read_native(data: Props, file: str) -> Document:
    if data and not {key.strip().lower() for key in data} & {*SECTIONS, "links"} and set(data) != {"version"}:
        key = next(key for key in data if key != "version")
        cause = f"unknown key {shown(key)}; {suggestion(key, _TOP_KEYS)}"
        raise NotRead(f"{file}: top level: not an argument graph: {cause}")
    return _Reader(file).read(data)


class _Reader:
    def __init__(self, file: str) -> None:
        self.document = Document(file=file)
        self.faults = Faults(file)
        self.refs: dict[str, dict[str, Ref]] = {label: {} for label in FIELDS}

    def read(self, data: Props) -> Document:
        self._version(data.get("version"))
        self._known_keys(data, _TOP_KEYS, "top level")
        nodes = [
            (ref, item, place)
            for section, label in SECTIONS.items()
            for item, place in self._objects(data.get(section), section)
            if (ref := self._node(label, item, place))
        ]
        for ref, item, place in nodes:
            self._edges(ref, item, place)
        for item, place in self._objects(data.get("links"), "links"):
            self._link(item, place)
        self.faults.raise_any()
        return self.document

    def _version(self, version: Any) -> None:
        if version is not None and str(version).strip() not in (f"{VERSION}", f"{VERSION}.0"):
            cause = (
                f"this release reads version {VERSION}, not {shown(version)}; a newer file needs an upgrade"
            )
            self.faults.refuse("version", cause)

    def _objects(self, items: Any, place: str) -> Iterator[tuple[Props, str]]:
        for i, item in enumerate(values.listed(items)):
            if isinstance(item, dict):
                yield item, f"{place}[{i}]"
            else:
                at = f"{place}[{i}]" if isinstance(items, list) else place
                self.faults.add(at, f"expected an object, found {shown(item)}")

    def _known_keys(self, item: Props, known: Collection[str], place: str) -> None:
        for key in item:
            if key not in known:
                self._unknown_key(key, known, place)

    def _unknown_key(self, key: str, known: Collection[str], place: str) -> None:
        self.faults.add(place, f"unknown key {shown(key)}; {suggestion(key, known)}")

    def _clean(self, cleaner: values.Cleaner, value: Any, place: str, key: str) -> Any:
        try:
            return cleaner(value)
        except ValueError as error:
            self.faults.add(f"{place}.{key}", error)
            return None

    def _node(self, label: str, item: Props, place: str) -> Ref | None:
        id_ = self._clean(values.identifier, item.get("id"), place, "id")
        props = self._properties(label, item, place)
        if id_ is None:
            return None
        if first := self.refs[label].get(id_):
            self.faults.add(place, f"duplicate id {shown(id_)}, first used at {self.document.places[first]}")
            return None
        ref = self.refs[label][id_] = Ref(label, id_)
        self.document.nodes[ref], self.document.places[ref] = props, place
        return ref

    def _properties(self, label: str, item: Props, place: str) -> Props:
        cleaners, fields = values.CLEANERS[label], FIELDS[label]
        props = {}
        for key, value in item.items():
            if key in cleaners:
                if not values.absent(value):
                    props[key] = self._clean(cleaners[key], value, place, key)
            elif key == "provenance":
                props |= self._provenance(value, place)
            elif key != "id" and key not in fields:
                self._unknown_key(key, ("id", *cleaners, *fields, "provenance"), place)
        if label == CLAIM and "text" not in props:
            self.faults.add(place, f"claim {shown(item.get('id'))} has no text")
        return props

    def _provenance(self, given: Any, place: str) -> Props:
        place = f"{place}.provenance"
        if not isinstance(given, dict):
            if given is not None:
                self.faults.add(place, f"expected an object, found {shown(given)}")
            return {}
        self._known_keys(given, PROVENANCE, place)
        present = (key for key in PROVENANCE if given.get(key) is not None)
        return {key: self._clean(values.text, given[key], place, key) for key in present}

    def _edges(self, ref: Ref, item: Props, place: str) -> None:
        fields = FIELDS[ref.label]
        for key, given in item.items():
            if key == "votes" and key in fields:
                self._votes(ref, given, f"{place}.votes")
            elif key in fields:
                for entry in values.listed(given):
                    self._edge(ref, fields[key], entry, place, key)
        if ref.label == ARGUMENT:
            self._argument_shape(ref, item, place)

    def _argument_shape(self, ref: Ref, item: Props, place: str) -> None:
        if not values.listed(item.get("premises")):
            self.faults.add(place, f"argument {shown(ref.id)} has no premises")
        targets = sum(len(values.listed(item[key])) for key in _TARGET_KEYS if key in item)
        if targets != 1:
            cause = f"needs exactly one target, under supports, attacks or undercuts; it has {targets}"
            self.faults.add(place, f"argument {shown(ref.id)} {cause}")

    def _edge(self, ref: Ref, field: Field, entry: Any, place: str, key: str) -> None:
        props: Props = {}
        if isinstance(entry, dict):
            at, name, detail = f"{place}.{key}", NAMED_BY[field.type], DETAILS.get(field.type)
            self._known_keys(entry, (name, detail, "provenance") if detail else (name, "provenance"), at)
            props = self._provenance(entry.get("provenance"), at)
            if detail and not values.absent(entry.get(detail)):
                props[detail] = self._clean(values.DETAIL_CLEANERS[field.type], entry[detail], at, detail)
            entry = entry.get(name)
        if other := self._find(ENDS[field.type][field.outgoing], entry, place, key):
            edge = Edge(field.type, ref, other) if field.outgoing else Edge(field.type, other, ref)
            self._add(edge, props, place)

    def _find(self, label: str, given: Any, place: str, key: str) -> Ref | None:
        if isinstance(given, str) and (ref := self.refs[label].get(given)):
            return ref
        id_ = self._clean(values.identifier, given, place, key)
        if id_ is not None and id_ not in self.refs[label]:
            self.faults.add(f"{place}.{key}", f"the file has no {label.lower()} with the id {shown(id_)}")
        return self.refs[label].get(id_)

    def _add(self, edge: Edge, props: Props, place: str) -> None:
        if self.document.edges.setdefault(edge, props) != props:
            ends = f"from {shown(edge.start.id)} to {shown(edge.end.id)}"
            self.faults.add(place, f"{edge.type} {ends} is given twice, with different values")
        self.document.places[edge] = place

    def _votes(self, claim: Ref, given: Any, place: str) -> None:
        if isinstance(given, dict) and not ("value" in given and given.keys() & {"author", "by"}):
            given = [
                {"author": author, "value": value} for author, value in given.items() if value is not None
            ]
        for item, at in self._objects(given, place):
            key = "by" if "by" in item and "author" not in item else "author"
            self._known_keys(item, (key, "value", "provenance"), at)
            value = self._clean(values.vote, item.get("value"), at, "value")
            props = {"value": value, **self._provenance(item.get("provenance"), at)}
            if author := self._find(ENDS["VOTED"][0], item.get(key), at, key):
                self._add(Edge("VOTED", author, claim), props, at)

    def _link(self, item: Props, place: str) -> None:
        self._known_keys(item, ("from", "type", "to", "provenance"), place)
        props = self._provenance(item.get("provenance"), place)
        if (type_ := self._clean(link_type, item.get("type"), place, "type")) is None:
            return
        if type_ in MACHINE_EDGES and "accepted_by" not in props:
            self.faults.add(place, f"only a daemon makes {type_}, so it needs a provenance with accepted_by")
        start = self._find(ENDS[type_][0], item.get("from"), place, "from")
        end = self._find(ENDS[type_][1], item.get("to"), place, "to")
        if start and end:
            self._add(Edge(type_, start, end), props, place)


def link_type(value: object) -> str:
    type_ = "_".join(values.text(value).upper().replace("-", " ").split())
    if type_ in LINK_TYPES:
        return type_
    raise ValueError(f"{shown(value)} is not a type of link; {suggestion(type_, LINK_TYPES)}")
