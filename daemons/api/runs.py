"""Running the daemons: once, on their timers, or as a check that writes nothing."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from daemons import places
from daemons.api.session import Part
from daemons.api.views.debate_names import with_debates
from daemons.errors import BadInput, DatabaseDown, Input, Refused
from daemons.files.formats.decisions import read_decisions
from daemons.files.formats.files import read_file
from daemons.files.formats.tables.naming import with_columns
from daemons.gate.gate import local_time
from daemons.model.actor import Person
from daemons.model.dates import iso, last_day
from daemons.model.events import timestamp
from daemons.model.finding import Status
from daemons.model.graph import ArgumentGraph
from daemons.review import lookup
from daemons.review.views import RecordView, record_view
from daemons.rules import registry
from daemons.rules.registry import chosen, plugin_faults
from daemons.rules.spec import Daemon, Scene
from daemons.runs.check import Checked, Files, as_recalled, check, graph_of_files, verdicts
from daemons.runs.record import Report
from daemons.runs.reports.fail_on import FailOn
from daemons.runs.reports.finding_table import CHECKED, as_csv
from daemons.runs.reports.locations import LocatedView, located, spelt
from daemons.runs.reports.sarif import MOST_RESULTS, as_sarif, left_out
from daemons.runs.scan import DryRun, dry_run
from daemons.runs.snapshot import decided
from daemons.runs.sources import watching
from daemons.settings import Settings
from daemons.signals.bundle import Signals
from daemons.store.matching import require_claims
from daemons.store.snapshot import read_graph
from daemons.store.unseen import unseen
from daemons.terminal import one_line
from daemons.workspace import Workspace, configured

# What writes, notifies or schedules is imported where it is used, so that `check` does not wait for it.
if TYPE_CHECKING:
    from daemons.service.notifications.destinations import Destination, Webhook
    from daemons.service.scheduling.leader import Leader

__all__ = ["Check", "Demo", "Report", "Runs", "spelt"]

_Each = Callable[[Report], None] | None
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Demo:
    reports: list[Report]
    queue: list[RecordView]
    browser: str | None


@dataclass(frozen=True)
class Check:
    findings: list[LocatedView]
    checked: Checked
    files: Files
    daemons: Sequence[Daemon]
    claims: int
    matched: set[str]
    """The ids of the findings that the check was to fail on."""
    gaps: list[str]
    """What it was to fail on, and could not look for."""
    plugin_faults: list[str]
    decided: dict[str, str]
    """What a file of decisions says of findings, by id. The rejected are left out, and none of them fails."""

    @property
    def skipped(self) -> list[str]:
        return [f"{read.file}: {message}" for read in self.files.documents for message in read.skipped]

    def as_sarif(self) -> Mapping[str, object]:
        return as_sarif(self.findings, self.checked, self.files, self.daemons, self.matched)

    @property
    def left_out_of_sarif(self) -> str | None:
        return left_out(len(self.findings)) if len(self.findings) > MOST_RESULTS else None

    def as_csv(self) -> bytes:
        return as_csv(self.findings, CHECKED)


class Runs(Part):
    def run(self, names: Sequence[str] | None = None, each: _Each = None) -> list[Report]:
        """One pass, with its chores before it and its interrupts after. `each` is called as a run ends."""
        from daemons.service.chores import do_chores
        from daemons.service.notifications.delivery import deliver_pending

        receivers = self._receivers()
        do_chores(self._space, lambda said: self._session.say(one_line(said)))
        wanted = [daemon.name for daemon in chosen(self._space.daemons, names)]
        if self._space.settings.sources.check and watching.DAEMON in wanted:
            # The others go first, so that they do not wait for the network.
            others = [name for name in wanted if name != watching.DAEMON]
            reports = self._pass(others, each) if others else []
            self._watch_sources()
            reports += self._pass([watching.DAEMON], each)
        else:
            reports = self._pass(names, each)
        for failure in deliver_pending(self._space, receivers):
            self._session.say(f"Warning: {failure}. The next run tries again.")
        return reports

    def _receivers(self) -> list["Destination | Webhook"]:
        from daemons.api.views.event_text import describer
        from daemons.service.notifications.destinations import addresses, webhooks

        space = self._session.unexamined
        return [*addresses(space.settings), *webhooks(space.settings, describer(space))]

    def _watch_sources(self) -> None:
        end = time.monotonic() + self._space.settings.schedule(watching.DAEMON).time_limit
        with self._session.watching() as progress:
            said = watching.watch_sources(self._space, progress, lambda: time.monotonic() > end)
        if said:
            self._session.say(said)

    def load_example(self, example: Path, person: Person) -> None:
        """Imports it, unless that would mix it with other claims."""
        from daemons.files.importing.importing import Importer

        space = self._space
        ours = [ref for ref in read_file(example, space.settings).nodes if ref.label == "Claim"]
        count, known = space.database.read(lambda r: (r.count_nodes("Claim"), r.nodes(ours)))
        if count and not known:
            raise Refused(
                "this graph has claims of its own, and the example would be mixed in with them. "
                "Run the demo in another home: set DAEMONS_HOME to a new folder, and unset NEO4J_URI."
            )
        Importer(space, person).run([example])

    def demo(self, each: _Each = None) -> Demo:
        """A pass that does no chores and notifies nobody, and the queue after it."""
        space, reports = self._space, self._pass(None, each)
        queue = space.database.read(lambda reader: lookup.waiting(reader, timestamp(space.clock())))
        return Demo(reports, with_debates(space, [*map(record_view, queue)]), space.database.address.browser)

    def _pass(self, names: Sequence[str] | None, each: _Each) -> list[Report]:
        from daemons.runs.run import run_pass

        space, reports = self._space, []
        _check_setup(space, lambda fault: self._session.say(one_line(f"Warning: {fault}")))
        with self._session.watching() as progress:
            for report in run_pass(space, chosen(space.daemons, names), progress):
                reports.append(report)
                if each:
                    each(report)
        for hidden in unseen(space.database):
            self._session.say(one_line(f"Not seen: {hidden}"))
        return reports

    def scheduler(self, stop: threading.Event, host: str | None = None, engine: str = "local") -> "Leader":
        """Ready to `serve` until `stop` is set. `host` takes the place of the web page's in the settings."""
        from daemons.service.chores import schedule_chores
        from daemons.service.notifications.delivery import add_notifying
        from daemons.service.scheduling.leader import logged_progress
        from daemons.service.scheduling.scheduler import Service

        space = self._session.unexamined
        # The scheduler waits for a database that is down, and the gate examines it before its first write.
        with suppress(DatabaseDown):
            space = self._space
        self._session.space, self._session.watching = space, lambda: nullcontext(logged_progress())
        if host:
            web = space.settings.web.model_copy(update={"host": host})
            space.settings = space.settings.model_copy(update={"web": web})
        _check_setup(space, _log.warning)
        if engine == "local":
            service: Leader = Service(space, stop)
        else:
            _require_temporal()
            from daemons.service.temporal.service import TemporalService

            service = TemporalService(space, stop)
        add_notifying(service, service.fenced, self._receivers(), stop)
        schedule_chores(service, stop)
        return service

    def work(self, stop: threading.Event, name: str | None = None, slots: int = 1) -> None:
        """As one of Temporal's workers, until `stop` is set."""
        _require_temporal()
        from daemons.service.temporal.worker import work

        _check_setup(self._space, _log.warning)
        work(self._space, stop, name or f"{socket.gethostname()}:{os.getpid()}", slots)

    def check(
        self,
        names: Sequence[str] | None = None,
        files: Sequence[Path] | None = None,
        as_of: str | None = None,
        fail_on: Sequence[str] = (),
        *,
        online: bool = False,
        decisions: Path | None = None,
        columns: Sequence[str] = (),
        run: DryRun = dry_run,
    ) -> Check:
        """Every finding, with nothing written. With `files` it opens no database, and may be `online`."""
        if online and not files:
            raise BadInput(
                Input("online"), " is for files. A database's sources are checked under [sources]."
            )
        if columns and not files:
            raise BadInput("--column names the columns of a table, so it needs --file")
        settings, installed = configured(self._session.home), registry.installed()
        settings = with_columns(settings, columns)
        daemons, today, failing = chosen(installed, names), _day(as_of), FailOn.of(fail_on, installed)
        carried = read_decisions(decisions) if decisions else []
        graph, read, hidden = self._graph(files, settings)
        with self._session.watching() as progress:
            if online:
                watching.checked_online(graph, self._session.home, settings.sources, local_time(), progress)
            scene = Scene(graph, today, settings, Signals(settings, places.cache(), progress))
            if not files:
                # A proposal that people refused is listed too, so it is not recalled.
                recalled = decided(self._space, (rule for daemon in daemons for rule in daemon.rules))
                scene.decided = [
                    record
                    for record in recalled
                    if record.status == Status.ACCEPTED or record.props["tier"] == "flag"
                ]
            scene.decided = [*scene.decided, *as_recalled(carried, graph)]
            checked = check(scene, () if read.all_wrong else daemons, run)
        said = verdicts(checked.findings, graph, carried)
        checked.findings = [finding for finding in checked.findings if said.get(finding.id) != "rejected"]
        checked.unchecked += [{"daemon": "", "rule": "not seen", "reason": reason} for reason in hidden]
        faults = [] if names else plugin_faults()
        gaps = [*failing.gaps(daemons, checked.blocked, settings)]
        gaps += [f"the plug-in {fault.name}" for fault in faults if failing.is_broad]
        matched = {finding.id for finding in checked.findings if failing.matches(finding)} - said.keys()
        views = located(checked.findings, graph, read.documents)
        return Check(
            views, checked, read, daemons, len(graph.claims), matched, gaps, [*map(str, faults)], said
        )

    def _graph(
        self, files: Sequence[Path] | None, settings: Settings
    ) -> tuple[ArgumentGraph, Files, list[str]]:
        if not files:
            graph = require_claims(self._space.database.read(read_graph))
            return graph, Files(), list(unseen(self._space.database, graph))
        passed_over: list[str] = []
        with self._session.watching() as progress:
            found = graph_of_files(files, settings, progress, passed_over)
        for message in passed_over:
            self._session.say(message)
        return *found, []


def _check_setup(space: Workspace, warn: Callable[[str], None]) -> None:
    """A broken file of shapes or plug-in is the user's to mend, and must not count as a daemon's failure."""
    space.gate.own_shapes()
    for fault in plugin_faults():
        warn(str(fault))


def _require_temporal() -> None:
    if find_spec("temporalio") is None:
        raise BadInput("this needs Temporal's SDK. Install it with: pip install 'graph-daemons[temporal]'")


def _day(text: str | None) -> date:
    try:
        return (text and last_day(iso(text))) or local_time().date()
    except ValueError as error:
        raise BadInput(Input("as_of"), f": {error}") from error
