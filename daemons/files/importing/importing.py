"""`import`: each file is validated whole, and what is new or edited in it is written in logged batches."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random
from typing_extensions import TypedDict

from daemons.errors import BadInput, Refused, Stale
from daemons.files import carrying
from daemons.files.formats.decisions import holds_decisions, read_decisions
from daemons.files.formats.files import content_hash, find_files, read_file
from daemons.files.formats.merge import refs_to_fetch
from daemons.files.importing import origins
from daemons.files.importing.batches import batches
from daemons.files.importing.difference import Difference
from daemons.files.importing.neutrals import likely_moderators
from daemons.files.importing.origins import Source
from daemons.files.importing.own_shapes import require_fit, unfit_edit
from daemons.files.importing.plan import Plan
from daemons.files.importing.reimport import Edited, plan_updates
from daemons.files.importing.writer import ImportWriter, counted_as
from daemons.model.actor import Person
from daemons.model.fragment import Fragment
from daemons.model.vocabulary import CLAIM
from daemons.progress import Progress, unwatched
from daemons.startup import collector_paused
from daemons.store.reader import Reader
from daemons.workspace import Workspace

# Small files are taken together, which spares round trips; the bound keeps memory to about one large file.
_ITEMS_PER_GROUP = 50_000
_DECISIONS_PER_WRITE = 100

Moved = TypedDict("Moved", {"from": str, "to": str})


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
    read_again: int = 0
    """Unchanged files in which this release reads more than the one that imported them."""
    moved: list[Moved] = field(default_factory=list)
    decisions: int = 0
    """The rejections and confirmations that were new here."""
    differences: list[Difference] = field(default_factory=list)
    """What edited files change. A dry run also lists what new files add."""
    undo: str | None = None
    """The id by which `undo` takes the import back. One that only adds new files has none."""

    @property
    def conflicts(self) -> int:
        return sum(difference.kind == "conflict" for difference in self.differences)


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
        self._person = person
        self._dry_run, self._overwrite = dry_run, overwrite
        self._summary = Summary(dry_run=dry_run)
        self._edited: dict[str, Edited] = {}
        """By the path on record, which is another one if the file has moved."""
        self._unwritten: Plan | None = None
        self._given: Sequence[Path] = ()

    def run(self, paths: Sequence[Path]) -> Summary:
        # A broken file of shapes stops the import as a whole, not each file in turn.
        self._workspace.gate.own_shapes()
        files = find_files(paths, self._summary.skipped, self._workspace.settings)
        self._given = paths
        self._writer = ImportWriter(self._workspace, self._person, paths, self._progress)
        self._summary.added = self._writer.added
        self._summary.files = len(files)
        decided = [file for file in files if holds_decisions(file)]
        # Known files come first, so that it is clear before any write whether there may be an edit to undo.
        known = set(self._workspace.database.read(lambda reader: reader.value("imported_files")))
        maps = [file for file in files if file not in decided]
        for group in self._groups(sorted(maps, key=lambda file: os.path.realpath(file) not in known)):
            self._take_in(group)
        # Last and together, so that a claim that goes from one file to another is never removed.
        if self._edited:
            self._update()
        if not self._dry_run:
            self._writer.finish()
            self._summary.undo = self._writer.undo_id
        for file in decided:
            try:
                self._take_in_decisions(file)
            except (BadInput, Refused) as error:
                self._summary.errors.append(str(error) if isinstance(error, BadInput) else f"{file}: {error}")
        return self._summary

    def _take_in_decisions(self, file: Path) -> None:
        space, decisions = self._workspace, read_decisions(file)
        new = space.database.read(lambda reader: carrying.new_here(reader, decisions))
        taken = len(new) if self._dry_run else 0
        for start in () if self._dry_run else range(0, len(new), _DECISIONS_PER_WRITE):
            part = new[start : start + _DECISIONS_PER_WRITE]
            taken += len(
                space.gate.write(self._person, partial(carrying.take_in, decisions=part, file=file.name))
            )
            self._progress("Taking in decisions", start + len(part), len(new))
        self._summary.decisions += taken
        if left := len(new) - taken:
            self._summary.skipped.append(
                f"{file}: confirmations whose claims this graph does not have: {left:,}"
            )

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
        document = read_file(path, self._workspace.settings, self._given)
        if faults := self._workspace.gate.faults(document):
            said = (f"{path}: {document.places.get(f.item, f.item)}: {f.message}" for f in faults if f.item)
            raise BadInput("\n".join(sorted(said)[:10]))
        return Source(document, content_hash(path, self._workspace.settings, self._given))

    @_again_if_stale
    @collector_paused()
    def _take_in(self, group: list[Source]) -> None:
        read = self._workspace.database.read
        records = read(lambda reader: origins.recorded(reader, [s.document.file for s in group]))
        fresh, unchanged = [], 0
        for source in group:
            if (last := records.get(origins.prefix(source.document.file))) is None:
                fresh.append(source)
            elif last.is_of(source) and last.readers_version >= origins.READERS_VERSION:
                unchanged += 1
            else:
                self._edited[last.file] = source, last
        refs = {ref for source in fresh for ref in refs_to_fetch(source.document)}
        known = read(lambda reader: reader.fragment(refs))
        plan = Plan(known, partial(require_fit, self._workspace))
        for source in self._not_moved(fresh, known):
            plan.add(source)
        linked = [e for e in plan.new.edges if e.start in known.nodes and e.end in known.nodes]
        plan.leave_out(read(lambda reader: reader.edges(linked)))
        if self._dry_run:
            self._unwritten = plan
            self._summary.differences += plan.differences()
            for batch in batches(plan.new, plan.filled):
                self._summary.added.update(map(counted_as, batch))
        else:
            if self._edited or plan.filled or plan.quoted:
                self._writer.keep_inverses()
            self._writer.write_new(plan)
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

    @_again_if_stale
    @collector_paused()
    def _update(self) -> None:
        summary = self._summary
        updates, errors = self._workspace.database.read(
            lambda reader: plan_updates(
                reader, self._still_edited(reader), self._writer.pinned, self._unwritten, self._overwrite
            )
        )
        for update in updates:
            source, last = update.source, update.last
            steps = update.additions + update.changes
            unwritten = self._unwritten.new if self._unwritten else None
            if unfit := unfit_edit(self._workspace, source.document, steps, unwritten, self._dry_run):
                summary.errors.append(unfit)
                del self._edited[last.file]
                continue
            if self._dry_run:
                summary.added.update(
                    counted_as(operation) for batch in update.additions for operation in batch
                )
            else:
                self._writer.write_update(update)
            del self._edited[last.file]
            summary.edited += last.file_hash != source.file_hash
            if last.is_of(source) and last.readers_version < origins.READERS_VERSION:
                summary.read_again += bool(update.differences)
                summary.unchanged += not update.differences
            summary.differences += update.differences
            summary.skipped += [f"{source.document.file}: {line}" for line in source.document.skipped]
            if last.file != os.path.realpath(source.document.file):
                summary.moved.append({"from": last.file, "to": source.document.file})
        summary.errors += errors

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
