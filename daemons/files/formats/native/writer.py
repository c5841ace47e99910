"""Writes the native file: sorted, one item to a line, so that two exports can be compared."""

import json
from typing import Any

from daemons.files.formats.native.exportable import exportable
from daemons.files.formats.native.layout import KEYS, NAMED_BY, SECTIONS, VERSION
from daemons.model.fragment import Edge, Fragment, Props, Ref
from daemons.model.vocabulary import ARGUMENT_TARGETS, DETAILS, PROPERTIES, PROVENANCE


def dumps(fragment: Fragment, left_out: list[str] | None = None) -> str:
    """A line for each broken part that the file cannot hold is appended to `left_out`."""
    sound = exportable(fragment)
    if left_out is not None:
        left_out += sound.skipped
    items = {ref: node_item(ref, sound.nodes[ref]) for ref in sorted(sound.nodes)}
    links: list[Any] = []
    for edge in sorted(sound.edges):
        entry = edge_entry(edge, sound.edges[edge])
        if edge.type not in KEYS:
            links.append(entry)
            continue
        owner, key, _ = listed_under(edge)
        if edge.type in ARGUMENT_TARGETS:
            items[owner][key] = entry
        else:
            items[owner].setdefault(key, []).append(entry)
    sections = {name: [items[ref] for ref in items if ref.label == label] for name, label in SECTIONS.items()}
    if not sections["concepts"]:
        del sections["concepts"]
    return _laid_out({**sections, "links": links})


def _provenance(props: Props) -> Props:
    found = {key: props[key] for key in PROVENANCE if key in props}
    return {"provenance": found} if found else {}


def node_item(ref: Ref, props: Props) -> Props:
    written = {key: props[key] for key in PROPERTIES[ref.label] if key in props}
    return {"id": ref.id, **written, **_provenance(props)}


def listed_under(edge: Edge) -> tuple[Ref, str, Ref]:
    """The node that lists an edge, the key under which it does, and the other end."""
    key, outgoing = KEYS[edge.type]
    return (edge.start, key, edge.end) if outgoing else (edge.end, key, edge.start)


def edge_entry(edge: Edge, props: Props) -> Props | str:
    """Under a node, the other end's id is enough for an edge with no properties."""
    details = {name: props[name] for name in ("value", *DETAILS.values()) if name in props}
    details |= _provenance(props)
    if edge.type not in KEYS:
        return {"from": edge.start.id, "type": edge.type, "to": edge.end.id, **details}
    _, _, other = listed_under(edge)
    return {NAMED_BY[edge.type]: other.id, **details} if details else other.id


def _laid_out(sections: dict[str, list[Props]]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    parts = [f'  "version": {VERSION}']
    for name, items in sections.items():
        lines = ",\n".join(f"    {encode(item)}" for item in items)
        parts.append(f'  "{name}": [\n{lines}\n  ]' if items else f'  "{name}": []')
    return "{\n" + ",\n".join(parts) + "\n}\n"
