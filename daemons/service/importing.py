"""`import`: each file is validated whole, and what is new or edited in it is written in logged batches."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random

from daemons.errors import BadInput, Stale
from daemons.formats.files import collector_paused, content_hash, find_files, read_file
from daemons.formats.merge import refs_to_fetch
from daemons.formats.moderators import likely_moderators
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import Person
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty, updates
from daemons.model.codec import canonical, digest, encode
from daemons.model.fragment import Fragment, Ref
from daemons.model.vocabulary import CLAIM, MACHINE_EDGES
from daemons.progress import Progress, unwatched
from daemons.service import origins
from daemons.service.batches import batches
from daemons.service.difference import Difference
from daemons.service.import_plan import Plan
from daemons.service.import_shapes import require_fit, unfit_edit
from daemons.service.origins import DONE, UNFINISHED, Source
from daemons.service.reimport import Edited, Update, plan_updates
from daemons.service.workspace import Workspace
from daemons.store.queries import labels
from daemons.store.reader import Reader, by_label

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
    dry_run: bool = False
    edited: int = 0
    moved: list[dict[str, str]] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    """What edited files change. A dry run also lists what new files add."""


# If someone else writes the same items meanwhile, look again at what is left to do.
_again_if_stale = retry(
    retry=retry_if_exception_type(Stale), stop=stop_after_attempt(8), wait=wait_random(0, 2), reraise=True
)


class Importer:
    def __init__(
        self,
        workspace: Workspace,
        person: Person,
        progress: Progress = unwatched,
        *,
        dry_run: bool = False,
        overwrite: bool = False,
    ) -> None:
        self._workspace, self._progress = workspace, progress
        self._write = partial(workspace.gate.write, person)
        self._dry_run, self._overwrite = dry_run, overwrite
        self._summary = Summary(dry_run=dry_run)
        self._edited: dict[str, Edited] = {}
        """By the path on record, which is another one if the file has moved."""
        self._pinned: dict[Ref, str] = {}
        self._unwritten: Plan | None = None

    def run(self, paths: Sequence[Path]) -> Summary:
        # A broken file of shapes stops the import as a whole, not each file in turn.
        self._workspace.gate.own_shapes()
        files = find_files(paths, self._summary.skipped)
        self._paths = sorted(os.path.realpath(path) for path in paths)
        self._ref = Ref("Import", f"import:{digest(canonical(self._paths))[:12]}")
        self._summary.files = len(files)
        for group in self._groups(files):
            self._take_in(group)
        # Last and together, so that a claim that goes from one file to another is never removed.
        if self._edited:
            self._update()
        if not self._dry_run:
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
            # In a dry run no group could learn from the graph what an earlier one has added.
            if group and ((size >= _ITEMS_PER_GROUP and not self._dry_run) or done == len(files)):
                yield group
                group, size = [], 0

    @collector_paused()
    def _read(self, path: Path) -> Source:
        document = read_file(path, self._workspace.settings)
        if faults := self._workspace.gate.faults(document):
            said = (f"{path}: {document.places.get(f.item, f.item)}: {f.message}" for f in faults if f.item)
            raise BadInput("\n".join(sorted(said)[:10]))
        return Source(document, content_hash(path))

    @_again_if_stale
    @collector_paused()
    def _take_in(self, group: list[Source]) -> None:
        read = self._workspace.database.read
        records = read(lambda reader: origins.recorded(reader, [s.document.file for s in group]))
        fresh, unchanged = [], 0
        for source in group:
            if (last := records.get(origins.prefix(source.document.file))) is None:
                fresh.append(source)
            elif last.file_hash == source.file_hash and not last.has_conflicts:
                unchanged += 1
            else:
                self._edited[last.file] = source, last
        refs = {ref for source in fresh for ref in refs_to_fetch(source.document)}
        known = read(lambda reader: reader.fragment(refs))
        plan = Plan(known, partial(require_fit, self._workspace))
        for source in self._not_moved(fresh, known):
            plan.add(source)
        linked = [e for e in plan.new.edges if e.start in known.nodes and e.end in known.nodes]
        for edge in read(lambda reader: reader.edges(linked)):
            del plan.new.edges[edge]
        if self._dry_run:
            self._unwritten = plan
            self._summary.differences += plan.differences()
            for batch in batches(plan.new, plan.filled):
                self._summary.added.update(map(_counted_as, batch))
        else:
            self._write_all(plan)
        self._summary.unchanged += unchanged
        self._summary.errors += plan.errors
        self._summary.skipped += plan.skipped
        chairs = likely_moderators(plan.whole, self._workspace.settings.importing)
        self._summary.likely_moderators = list(dict.fromkeys([*self._summary.likely_moderators, *chairs]))

    def _not_moved(self, fresh: list[Source], known: Fragment) -> Iterator[Source]:
        """A file that has moved takes its record along, and is compared with that."""
        vanished = []
        if any(ref.label == CLAIM for ref in known.nodes):
            records = self._workspace.database.read(origins.every_record)
            vanished = [record for record in records if not Path(record.file).exists()]
        for source in fresh:
            free = (r for r in vanished if self._edited.get(r.file, (source,))[0] is source)
            if vanished and (last := origins.moved_from(source, free)):
                self._edited[last.file] = source, last
            else:
                yield source

    def _write_all(self, plan: Plan) -> None:
        done, total = 0, len(plan.new.nodes) + len(plan.new.edges) + len(plan.filled)
        for batch in batches(plan.new, plan.filled):
            self._summary.added += self._write(partial(self._write_batch, batch))
            self._progress("Writing", done := done + len(batch), total)
        # Last, so that a file counts as imported only when all of it is in.
        record = [
            operation
            for source in plan.sources
            for operation in origins.rewritten(source, origins.entries(source.document), self._ref.id)
        ]
        if record:
            self._write(partial(self._write_batch, record))

    @_again_if_stale
    @collector_paused()
    def _update(self) -> None:
        summary = self._summary
        planned = self._workspace.database.read(
            lambda reader: plan_updates(
                reader, self._still_edited(reader), self._pinned, self._unwritten, self._overwrite
            )
        )
        for update in planned.files:
            source, last = update.source, update.last
            steps = update.additions + update.changes
            unwritten = self._unwritten.new if self._unwritten else None
            if unfit := unfit_edit(self._workspace, source.document, steps, unwritten, self._dry_run):
                summary.errors.append(unfit)
                del self._edited[last.file]
                continue
            if self._dry_run:
                summary.added.update(_counted_as(one) for batch in update.additions for one in batch)
            else:
                self._write_update(update)
            del self._edited[last.file]
            summary.edited += last.file_hash != source.file_hash
            summary.differences += update.differences
            summary.skipped += [f"{source.document.file}: {line}" for line in source.document.skipped]
            if last.file != os.path.realpath(source.document.file):
                summary.moved.append({"from": last.file, "to": source.document.file})
        summary.errors += planned.errors

    def _still_edited(self, reader: Reader) -> list[Edited]:
        """With the records as they are now: another import may have got there first."""
        files = [file for old, (source, _) in self._edited.items() for file in (old, source.document.file)]
        records = origins.recorded(reader, set(files))
        found = []
        for old, (source, last) in list(self._edited.items()):
            now = records.get(origins.prefix(source.document.file)) or records.get(origins.prefix(old), last)
            self._edited[now.file] = self._edited.pop(old)
            found.append((source, now))
        return found

    def _write_update(self, update: Update) -> None:
        done, total = 0, sum(map(len, update.additions + update.changes))
        for batch in update.additions:
            self._summary.added += self._write(partial(self._write_batch, batch))
            self._progress("Writing", done := done + len(batch), total)
        for batch in update.changes:
            self._write(partial(self._write_changes, update.source.document.file, batch))
            self._progress("Writing", done := done + len(batch), total)
        conflicts = sum(one.kind == "conflict" for one in update.differences)
        if record := origins.rewritten(update.source, update.entries, self._ref.id, update.last, conflicts):
            self._write(partial(self._write_batch, record))

    def _write_changes(self, file: str, batch: list[Operation], tx: Transaction) -> None:
        self._begin(tx)
        # People's own tools do not wait for the log's lock.
        tx.lock(one.node for one in batch if isinstance(one, SetProperty | RemoveNode))
        try:
            tx.apply(batch, Tier.IMPORT)
        except Stale as stale:
            if "is linked by" in str(stale):
                self._pin([one.node for one in batch if isinstance(one, RemoveNode)], tx.reader)
            raise
        told = [one for one in batch if not (isinstance(one, SetProperty) and one.key == "origin")]
        payload = {"file": os.path.realpath(file), "places": len(batch) - len(told), "change": encode(told)}
        tx.log("import.updated", self._ref.id, payload)

    def _pin(self, leaving: list[Ref], reader: Reader) -> None:
        """An edge of people's own type shows only when its node will not go. The next attempt keeps it."""
        for label, ids in by_label(leaving).items():
            left = set(ids)
            while rows := reader.rows("attached", {"label": labels(label)}, ids=list(left)):
                for id_, type_, other in rows:
                    left.discard(id_)
                    if type_ not in MACHINE_EDGES:
                        self._pinned[Ref(label, id_)] = f"it is linked by {type_} with {other}"

    def _begin(self, tx: Transaction) -> None:
        if (current := tx.reader.node(self._ref)) is None or current["state"] == DONE:
            props = {"state": UNFINISHED, "paths": self._paths, "started_at": tx.at}
            change = updates(self._ref, current, props) if current else [AddNode(self._ref, props)]
            tx.apply(change, Tier.IMPORT)
            tx.log("import.started", self._ref.id, {"paths": self._paths})

    def _write_batch(self, batch: list[Operation], tx: Transaction) -> Counter[str]:
        self._begin(tx)
        tx.apply(batch, Tier.IMPORT)
        counts = Counter(map(_counted_as, batch))
        tx.log("import.batch", self._ref.id, counts)
        del counts["origins"]
        return counts

    def _finish(self, tx: Transaction) -> None:
        if (current := tx.reader.node(self._ref)) and current["state"] != DONE:
            tx.apply(updates(self._ref, current, {"state": DONE, "finished_at": tx.at}), Tier.IMPORT)
            tx.log("import.finished", self._ref.id, {"added": self._summary.added})


def _counted_as(operation: Operation) -> str:
    if isinstance(operation, AddEdge | RemoveEdge):
        return "links"
    if isinstance(operation, SetProperty):
        return "properties"
    return f"{operation.node.label.lower()}s"
