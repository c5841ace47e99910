"""Edits the native file. It holds everything, so a step is the difference between two fragments."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from daemons.files.formats import json_spans
from daemons.files.formats.json_spans import Way
from daemons.files.formats.native.layout import KEYS, NAMED_BY, SECTIONS
from daemons.files.formats.native.reader import link_type, read_native
from daemons.files.formats.native.writer import edge_entry, listed_under, node_item
from daemons.files.patching.decided import Property
from daemons.files.patching.editor import ParsedFiles, Texts
from daemons.files.patching.steps import PatchStep
from daemons.model.fragment import Document, Edge, Props, Ref, edge
from daemons.model.parsing import strict_json, values
from daemons.model.vocabulary import ARGUMENT_TARGETS

_SECTION = {label: name for name, label in SECTIONS.items()}


class NativeEditor:
    def __init__(self, file: Path) -> None:
        self._file = file

    def read(self, texts: Texts) -> Document:
        data: Any = strict_json.parse(texts[self._file].encode(), str(self._file))
        return read_native(data, str(self._file))

    def noted(self, texts: Texts, notes: dict[str, str]) -> Texts:
        return texts

    def attempts(self, reading: ParsedFiles, step: PatchStep) -> Iterator[Texts]:
        text, said, wanted = reading.texts[self._file], reading.document, step.wanted
        if isinstance(step.subject, Property):
            node, key = step.subject
            way, value = (*_way(text, node), key), wanted.nodes[node].get(key)
            text = json_spans.drop(text, way) if value is None else json_spans.put(text, way, value)
        for link in sorted(said.edges.keys() - wanted.edges.keys()):
            text = _unlinked(text, link)
        for node in sorted(said.nodes.keys() - wanted.nodes.keys()):
            text = json_spans.drop(text, _way(text, node))
        for node in sorted(wanted.nodes.keys() - said.nodes.keys()):
            text = _appended(text, [_SECTION[node.label]], node_item(node, wanted.nodes[node]))
        for link in sorted(wanted.edges.keys() - said.edges.keys()):
            text = _linked(text, link, wanted.edges[link])
        yield {self._file: text}


def _entries(text: str, way: Way) -> list[tuple[Way, Any]]:
    """One value may stand for a list."""
    given = json_spans.value_at(text, way)
    if isinstance(given, list):
        return [((*way, at), item) for at, item in enumerate(given)]
    return [] if values.absent(given) else [(way, given)]


def _id(entry: Any, key: str = "id") -> str:
    return values.identifier(entry[key] if isinstance(entry, dict) else entry)


def _way(text: str, node: Ref) -> Way:
    return next(way for way, item in _entries(text, [_SECTION[node.label]]) if _id(item) == node.id)


def _appended(text: str, way: Way, value: Any) -> str:
    if isinstance(given := json_spans.value_at(text, way), list):
        return json_spans.put(text, (*way, len(given)), value)
    return json_spans.put(text, way, [value] if values.absent(given) else [given, value])


def _linked(text: str, link: Edge, props: Props) -> str:
    entry = edge_entry(link, props)
    if link.type not in KEYS:
        return _appended(text, ["links"], entry)
    owner, key, _ = listed_under(link)
    way = (*_way(text, owner), key)
    return json_spans.put(text, way, entry) if link.type in ARGUMENT_TARGETS else _appended(text, way, entry)


def _unlinked(text: str, link: Edge) -> str:
    if link.type in KEYS:
        owner, key, other = listed_under(link)
        field = (*_way(text, owner), key)
        ways = [way for way, entry in _entries(text, field) if _id(entry, NAMED_BY[link.type]) == other.id]
        ways = [field] if len(ways) == len(_entries(text, field)) else ways
    else:
        ways = [way for way, item in _entries(text, ["links"]) if _is(item, link)]
    for way in reversed(ways):
        text = json_spans.drop(text, way)
    return text


def _is(item: Props, link: Edge) -> bool:
    return edge(_id(item["from"]), link_type(item["type"]), _id(item["to"])) == link
