"""Which ticks can be spared their pass, since nothing that a daemon could see has changed."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from daemons.model.events import LOG
from daemons.runs.record import Report
from daemons.store.watch import Watch
from daemons.workspace import Workspace


class Moment(NamedTuple):
    """Equal moments have the same graph."""

    outside_writes: int
    log_head: object
    day: date


class Resting:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._watch = workspace.database.watch = Watch()
        self._settled: dict[str, tuple[Moment, datetime]] = {}

    def moment(self) -> Moment:
        """To be taken before the graph is read, so that a change during the read counts as one after it."""
        database = self._workspace.database
        with database.session() as session:
            outside = self._watch.noticed(session)
        head = database.read(lambda reader: reader.node(LOG)) or {}
        return Moment(outside, head.get("hash"), self._workspace.clock().date())

    def may_rest(self, daemon: str) -> bool:
        if daemon not in self._settled:
            return False
        moment, at = self._settled[daemon]
        most = timedelta(seconds=self._workspace.settings.schedule(daemon).full_pass_every)
        return timedelta(0) <= self._workspace.clock() - at < most and moment == self.moment()

    def remember(self, report: Report, moment: Moment | None) -> None:
        """Only a pass that saw everything and had nothing to do shows that the next would be the same."""
        if moment and report.outcome == "idle" and report.seen is not None:
            self._settled[report.daemon] = moment, report.plan.started
        else:
            self._settled.pop(report.daemon, None)
