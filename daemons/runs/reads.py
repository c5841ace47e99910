"""What the runs of a long-lived process read. Daemons that look at one revision share each read."""

import threading
import time
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from daemons.debates.catalog import Reading
from daemons.errors import Blocked
from daemons.model.events import timestamp
from daemons.model.fragment import Ref
from daemons.model.vocabulary import CLAIM
from daemons.progress import Progress
from daemons.runs.snapshot import Snapshot, snapshot_of
from daemons.store.revision import Revision, standing
from daemons.workspace import Workspace


class Read(NamedTuple):
    snapshot: Snapshot
    reading: Reading
    revision: Revision


class Changes(NamedTuple):
    """How the graph differs from the debates that a daemon knows."""

    unchanged: set[int]
    """The fingerprints of those that need no second look."""
    read: Read | None
    """Holds all the others, if there are any."""
    revision: Revision


class Reads:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Apart, so that a look at one debate never queues behind a read of the whole graph.
        self._whole_turn, self._piece_turn = threading.Lock(), threading.Lock()
        self._whole: Read | None = None
        self._piece: Read | None = None
        self._used = time.monotonic()

    def whole(self) -> Read:
        with self._whole_turn:
            self._used, now = time.monotonic(), self._workspace.clock()
            revision = standing(self._workspace.database).revision
            if not (read := self._fitting(self._whole, revision, now)):
                self._whole = None
                read = self._whole = self._read(self._workspace.catalog.whole(), revision, now)
            return read

    def changes(self, known: Collection[int], also: Collection[str], progress: Progress) -> Changes | None:
        """`also` are claims whose debates need a look, changed or not. `None` if the catalog is unusable."""
        catalog, now = self._workspace.catalog, self._workspace.clock()
        self._used = time.monotonic()
        try:
            with self._piece_turn, catalog.exact(progress) as (tables, at, reading):
                if reading:
                    self._keep(self._read(reading, at.revision, now))
                current = tables.prints()
                if not (due := current.keys() - known | (tables.prints(also).keys() if also else set())):
                    return Changes(set(current), None, at.revision)
                read = self._fitting(self._piece, at.revision, now)
                if 2 * sum(current[one] for one in due) > sum(current.values()):
                    read = self._fitting(self._whole, at.revision, now) or read
                if not read or not due <= set(read.reading.prints):
                    seeds = (Ref(CLAIM, id_) for id_ in tables.claims_in(due))
                    self._keep(read := self._read(catalog.around(tables, seeds), at.revision, now))
                return Changes(current.keys() - tables.prints(read.reading.claims).keys(), read, at.revision)
        except Blocked:
            return None

    def forget_if_idle(self, seconds: float) -> None:
        if time.monotonic() - self._used > seconds:
            self._whole = self._piece = None

    def _keep(self, read: Read) -> None:
        if read.reading.claims is None:
            self._whole = read
        else:
            self._piece = read

    def _read(self, reading: Reading, revision: Revision, now: datetime) -> Read:
        return Read(snapshot_of(self._workspace, reading.graph, now), reading, revision)

    def _fitting(self, read: Read | None, revision: Revision, now: datetime) -> Read | None:
        if read is None or read.revision != revision or read.snapshot.scene.today != now.date():
            return None
        # It would read the same now, so it can judge whatever has been decided since.
        return read._replace(snapshot=Snapshot(read.snapshot.scene, timestamp(now)))
