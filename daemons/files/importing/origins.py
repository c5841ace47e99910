"""The record of imports: which are unfinished, and what each file said, where."""

import hashlib
import json
import os
import socket
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from daemons.files.importing.difference import Item
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import AddNode, Operation, RemoveNode, updates
from daemons.model.codec import canonical, digest
from daemons.model.fragment import Document, Props, Ref, edge
from daemons.model.vocabulary import CLAIM
from daemons.review.import_batches import row_name
from daemons.store.local_neo4j.system import is_alive
from daemons.store.reader import Reader

UNFINISHED, DONE = "unfinished", "done"
READERS_VERSION = 2
"""Raise it when a reader gets more out of the same bytes. `import` then reads unchanged files again."""
_ITEMS_PER_NODE = 20_000
_MARK_BYTES = 8
_SILENCE = timedelta(minutes=10)


class Entry(NamedTuple):
    place: str | None
    """`None` for an item that has gone from the file, and was kept."""
    marks: dict[str, str]


Entries = dict[Item, Entry]
Reversals = dict[Item, dict[str, str | None] | None]
"""Where a file goes back on people's decisions: the marks that it gives, or `None` if it lacks the item."""


@dataclass(frozen=True)
class Source:
    """A file as it was when it was read."""

    document: Document
    file_hash: str


def unfinished_imports(reader: Reader) -> list[Props]:
    return [props for props in reader.records("records", {"label": "Import"}) if props["state"] != DONE]


def was_interrupted(unfinished: Props, now: datetime) -> bool:
    """Whether nobody is at work on an import any more. Of another machine's, only silence tells."""
    if unfinished.get("host") == socket.gethostname() and not is_alive(unfinished["pid"]):
        return True
    return now - datetime.fromisoformat(unfinished.get("written_at") or unfinished["started_at"]) > _SILENCE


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


def origin(file: str, place: str) -> str:
    return f"{_name(file)}: {place}"


@lru_cache(maxsize=16)
def _name(file: str) -> str:
    return Path(file).name


def mark(value: Any) -> str | None:
    """Enough to tell whether a value has changed: a short one itself, and a long one's hash."""
    if value is None:
        return None
    if len(text := str(value)) < 2 * _MARK_BYTES:
        return text
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=_MARK_BYTES).hexdigest()


def marks(props: Props) -> dict[str, str]:
    return {key: made for key, value in props.items() if (made := mark(value)) is not None} if props else {}


def entries(document: Document) -> Entries:
    place = document.places.get
    items: list[tuple[Item, Props]] = [*document.nodes.items(), *document.edges.items()]
    return {item: Entry(place(item, ""), marks(props)) for item, props in items}


class Record:
    """What one file said when it was last imported: its `Origin` nodes."""

    def __init__(self, parts: list[Props]) -> None:
        self.parts = parts
        self.file: str = parts[0]["file"]
        self.file_hash: str = parts[0]["file_hash"]
        self.scope: str | None = parts[0].get("scope")
        self.has_conflicts: bool = parts[0].get("conflicts", 0) > 0
        self.readers_version: int = parts[0].get("readers_version", 0)

    def is_of(self, source: Source) -> bool:
        """Whether the file is as it was then, and nothing in it was left to settle."""
        return self.file_hash == source.file_hash and not self.has_conflicts

    @cached_property
    def entries(self) -> Entries:
        found: Entries = {}
        for part in self.parts:
            for *name, place, said in json.loads(part["items"]):
                # One hash for a whole item says nothing of any value, so each difference is a conflict.
                found[_item(name)] = Entry(place, said if isinstance(said, dict) else {})
        return found

    @cached_property
    def reversals(self) -> Reversals:
        return {_item(name): said for *name, said in json.loads(self.parts[0].get("reversals", "[]"))}

    @cached_property
    def aliases(self) -> dict[Ref, Ref]:
        rows = json.loads(self.parts[0].get("aliases", "[]"))
        return {Ref(label, derived): Ref(label, kept) for label, derived, kept in rows}

    def entries_for_patch(self) -> Entries:
        """Takes the file at its word where it went back on decisions, so that `patch` writes them again."""
        found = dict(self.entries)
        for item, said in self.reversals.items():
            place, had = found.pop(item, Entry("", {}))
            if said is not None:
                found[item] = Entry(place, {k: v for k, v in (had | said).items() if v is not None})
        return found

    @cached_property
    def nodes(self) -> set[Ref]:
        return {item for item in self.entries if isinstance(item, Ref)}


def recorded(reader: Reader, files: Iterable[str]) -> dict[str, Record]:
    """The record of each of these files that has one, by its `prefix`."""
    prefixes = sorted({prefix(file) for file in files})
    return _by_prefix(reader.records("records_by_prefix", label="Origin", prefixes=prefixes))


def every_record(reader: Reader) -> list[Record]:
    return list(_by_prefix(reader.records("records", {"label": "Origin"})).values())


def _by_prefix(parts: list[Props]) -> dict[str, Record]:
    found = defaultdict(list)
    for props in parts:
        found[props["id"].rpartition(":")[0] + ":"].append(props)
    return {key: Record(own) for key, own in found.items()}


def moved_from(source: Source, vanished: Iterable[Record]) -> Record | None:
    """Of the files that are no longer there: one with these bytes, or with this name and mostly this text."""
    path = Path(source.document.file)
    if not path.is_file():
        return None
    namesakes = []
    for record in vanished:
        if record.file_hash == source.file_hash:
            return record
        if Path(record.file).name == path.name:
            namesakes.append(record)
    for record in namesakes:
        texts = {mark(props.get("text")) for props in source.document.nodes.values()}
        had = {record.entries[ref].marks.get("text", "") for ref in record.nodes if ref.label == CLAIM}
        if 2 * len(had & texts) > len(had):
            return record
    return None


class Givers:
    """Which files give an item. The records are read only if someone asks."""

    def __init__(self, read: Callable[[], list[Record]]) -> None:
        self._read = read
        self._documents: list[Document] = []
        self._outdated: set[str] = set()

    def now_gives(self, document: Document, former_path: str = "") -> None:
        self._documents.append(document)
        self._outdated |= {os.path.realpath(document.file), former_path}

    def other(self, item: Item, file: str, key: str | None = None) -> tuple[str, str] | None:
        """The file and place of another giver of this item, or of this property of it."""
        for giver, (place, said) in self._index.get(item, ()):
            if giver != file and place is not None and (key is None or key in said):
                return giver, place
        return None

    @cached_property
    def _index(self) -> dict[Item, list[tuple[str, Entry]]]:
        files = [
            (record.file, record.entries) for record in self._read() if record.file not in self._outdated
        ]
        index = defaultdict(list)
        for file, given in files + [(document.file, entries(document)) for document in self._documents]:
            for item, entry in given.items():
                index[item].append((file, entry))
        return index


def rewritten(
    source: Source,
    said: Entries,
    import_id: str,
    last: Record | None = None,
    conflicts: int = 0,
    reversals: Reversals | None = None,
) -> list[Operation]:
    """The operations that put a file's record in place of its old one, unless they say the same."""
    document = source.document
    rows = [(*row_name(item), *entry) for item, entry in said.items()]
    fixed: Props = {"file": os.path.realpath(document.file), "file_hash": source.file_hash}
    fixed["readers_version"] = READERS_VERSION
    fixed |= {key: value for key, value in (("scope", document.scope), ("conflicts", conflicts)) if value}
    if document.aliases:
        fixed["aliases"] = canonical(sorted((*ref, kept.id) for ref, kept in document.aliases.items()))
    if reversals:
        fixed["reversals"] = canonical(sorted((*row_name(item), given) for item, given in reversals.items()))
    new = {
        f"{prefix(document.file)}{part:06}": fixed
        | {"items": json.dumps(rows[start : start + _ITEMS_PER_NODE], separators=(",", ":"))}
        for part, start in enumerate(range(0, len(rows) or 1, _ITEMS_PER_NODE))
    }
    if last and last.entries == said and _without(last.parts[0], "id", "import_id", "items") == fixed:
        return []
    old = [RemoveNode(Ref("Origin", p["id"]), _without(p, "id")) for p in (last.parts if last else ())]
    return [*old, *(AddNode(Ref("Origin", id_), p | {"import_id": import_id}) for id_, p in new.items())]


def _without(props: Props, *keys: str) -> Props:
    return {key: value for key, value in props.items() if key not in keys}


def _item(name: list[str]) -> Item:
    return Ref(*name) if len(name) == 2 else edge(name[1], name[0], name[2])
