"""The record of imports: which are unfinished, and each item's file, place and hash."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import AddNode, Operation, RemoveNode, updates
from daemons.model.codec import canonical, digest
from daemons.model.fragment import Document, Props, Ref
from daemons.store.reader import Reader

UNFINISHED, DONE = "unfinished", "done"
_ITEMS_PER_NODE = 20_000


@dataclass(frozen=True)
class Source:
    """A file as it was when it was read."""

    document: Document
    file_hash: str


def unfinished_imports(reader: Reader) -> list[Props]:
    return [props for props in reader.records("records", {"label": "Import"}) if props["state"] != DONE]


def abandon_imports(tx: Transaction) -> int:
    """Lets the daemons go on with what has been written, when the files are no longer to be had."""
    unfinished = unfinished_imports(tx.reader)
    for props in unfinished:
        ended = {"state": DONE, "finished_at": tx.at, "abandoned": True}
        tx.apply(updates(Ref("Import", props["id"]), props, ended), Tier.IMPORT)
        tx.log("import.abandoned", props["id"], {"paths": props["paths"]})
    return len(unfinished)


def prefix(file: str) -> str:
    return f"origin:{digest(os.path.realpath(file))[:24]}:"


def recorded(reader: Reader, files: Iterable[str]) -> dict[str, list[Props]]:
    """The `Origin` nodes of each of these files, by the prefix of their ids."""
    found: dict[str, list[Props]] = {}
    for props in reader.records(
        "records_by_prefix", {"label": "Origin"}, prefixes=[prefix(f) for f in files]
    ):
        found.setdefault(props["id"].rpartition(":")[0] + ":", []).append(props)
    return found


def rewritten(source: Source, old: list[Props], import_id: str) -> Iterator[Operation]:
    """The operations that put a file's record in place of its old one."""
    for props in old:
        yield RemoveNode(Ref("Origin", props["id"]), {key: v for key, v in props.items() if key != "id"})
    document = source.document
    items = list(_items(document))
    fixed = {"file": os.path.realpath(document.file), "file_hash": source.file_hash, "import_id": import_id}
    for part, start in enumerate(range(0, len(items) or 1, _ITEMS_PER_NODE)):
        text = json.dumps(items[start : start + _ITEMS_PER_NODE], separators=(",", ":"))
        yield AddNode(Ref("Origin", f"{prefix(document.file)}{part:06}"), fixed | {"items": text})


def _items(document: Document) -> Iterator[tuple[str, ...]]:
    """`(label, id, place, hash)` for a node, and `(type, start, end, place, hash)` for an edge."""
    place = document.places.get
    for ref, props in document.nodes.items():
        yield *ref, place(ref, ""), content_digest(props)
    for edge, props in document.edges.items():
        yield edge.type, edge.start.id, edge.end.id, place(edge, ""), content_digest(props)


def content_digest(props: Props) -> str:
    return digest(canonical(props))[:16] if props else ""
