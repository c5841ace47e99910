"""`import`: each file is validated whole, and what the graph lacks of it is written in logged batches."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random

from daemons.errors import BadInput, Stale
from daemons.formats.files import collector_paused, find_files, read_file
from daemons.formats.merge import refs_to_fetch
from daemons.formats.moderators import likely_moderators
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Person
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, SetProperty, updates
from daemons.model.codec import canonical, digest
from daemons.model.fragment import Props, Ref
from daemons.progress import Progress, unwatched
from daemons.service import origins
from daemons.service.batches import batches
from daemons.service.import_plan import Plan
from daemons.service.origins import DONE, UNFINISHED, Source
from daemons.service.workspace import Workspace

# Small files are taken together, which spares round trips; the bound keeps memory to about one large file.
_ITEMS_PER_GROUP = 50_000


@dataclass
class Summary:
    files: int = 0
    unchanged: int = 0
    added: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    likely_moderators: list[str] = field(default_factory=list)


class Importer:
    def __init__(self, workspace: Workspace, person: Person, progress: Progress = unwatched) -> None:
        self._workspace, self._progress = workspace, progress
        self._write = partial(workspace.gate.write, person)
        self._summary = Summary()

    def run(self, paths: Sequence[Path]) -> Summary:
        files = find_files(paths)
        self._paths = sorted(os.path.realpath(path) for path in paths)
        self._ref = Ref("Import", f"import:{digest(canonical(self._paths))[:12]}")
        self._summary.files = len(files)
        for group in self._groups(files):
            self._take_in(group)
        self._write(self._finish)
        return self._summary

    def _groups(self, files: Sequence[Path]) -> Iterator[list[Source]]:
        group: list[Source] = []
        size = 0
        for done, path in enumerate(files, 1):
            try:
                group.append(source := self._read(path))
                size += len(source.document.nodes) + len(source.document.edges)
            except BadInput as error:
                self._summary.errors.append(str(error))
            self._progress("Reading files", done, len(files))
            if group and (size >= _ITEMS_PER_GROUP or done == len(files)):
                yield group
                group, size = [], 0

    @collector_paused()
    def _read(self, path: Path) -> Source:
        document = read_file(path, self._workspace.settings)
        if faults := self._workspace.gate.faults(document):
            said = (f"{path}: {document.places.get(f.item, f.item)}: {f.message}" for f in faults if f.item)
            raise BadInput("\n".join(sorted(said)[:10]))
        with path.open("rb") as file:
            return Source(document, hashlib.file_digest(file, "sha256").hexdigest())

    # If someone else writes the same items meanwhile, look again at what is left to do.
    @retry(
        retry=retry_if_exception_type(Stale), stop=stop_after_attempt(8), wait=wait_random(0, 2), reraise=True
    )
    @collector_paused()
    def _take_in(self, group: list[Source]) -> None:
        read = self._workspace.database.read
        records = read(lambda reader: origins.recorded(reader, [s.document.file for s in group]))
        fresh = [source for source in group if not _is_recorded(source, records)]
        refs = {ref for source in fresh for ref in refs_to_fetch(source.document)}
        known = read(lambda reader: reader.fragment(refs))
        plan = Plan(known)
        for source in fresh:
            plan.add(source)
        linked = [e for e in plan.new.edges if e.start in known.nodes and e.end in known.nodes]
        for edge in read(lambda reader: reader.edges(linked)):
            del plan.new.edges[edge]
        self._write_all(plan, records)
        self._summary.unchanged += len(group) - len(fresh)
        self._summary.errors += plan.errors
        self._summary.skipped += plan.skipped
        chairs = likely_moderators(plan.whole, self._workspace.settings.importing)
        self._summary.likely_moderators = list(dict.fromkeys([*self._summary.likely_moderators, *chairs]))

    def _write_all(self, plan: Plan, records: dict[str, list[Props]]) -> None:
        done, total = 0, len(plan.new.nodes) + len(plan.new.edges) + len(plan.filled)
        for batch in batches(plan.new, plan.filled):
            self._summary.added += self._write(partial(self._write_batch, batch))
            self._progress("Writing", done := done + len(batch), total)
        # Last, so that a file counts as imported only when all of it is in.
        record = [
            operation
            for source in plan.sources
            for operation in origins.rewritten(
                source, records.get(origins.prefix(source.document.file), []), self._ref.id
            )
        ]
        if record:
            self._write(partial(self._write_batch, record))

    def _write_batch(self, batch: list[Operation], tx: Transaction) -> Counter[str]:
        if (current := tx.reader.node(self._ref)) is None or current["state"] == DONE:
            props = {"state": UNFINISHED, "paths": self._paths, "started_at": tx.at}
            change = updates(self._ref, current, props) if current else [AddNode(self._ref, props)]
            tx.apply(change, Tier.IMPORT)
            tx.log("import.started", self._ref.id, {"paths": self._paths})
        tx.apply(batch, Tier.IMPORT)
        counts = Counter(map(_counted_as, batch))
        tx.log("import.batch", self._ref.id, counts)
        del counts["origins"]
        return counts

    def _finish(self, tx: Transaction) -> None:
        if (current := tx.reader.node(self._ref)) and current["state"] != DONE:
            tx.apply(updates(self._ref, current, {"state": DONE, "finished_at": tx.at}), Tier.IMPORT)
            tx.log("import.finished", self._ref.id, {"added": self._summary.added})


def _is_recorded(source: Source, records: dict[str, list[Props]]) -> bool:
    parts = records.get(origins.prefix(source.document.file), [])
    return any(part["file_hash"] == source.file_hash for part in parts)


def _counted_as(operation: Operation) -> str:
    if isinstance(operation, AddEdge | RemoveEdge):
        return "links"
    if isinstance(operation, SetProperty):
        return "properties"
    return f"{operation.node.label.lower()}s"
