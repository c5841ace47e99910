"""The state of the whole service, as plain data."""

from daemons.instruments.registry import plugin_faults
from daemons.review.views import View, daemon_view
from daemons.service.imports.origins import unfinished_imports
from daemons.service.readings import read_readings
from daemons.service.workspace import Workspace
from daemons.store.reader import Reader


def status_of(workspace: Workspace) -> View:
    brakes, now = workspace.settings.brakes, workspace.clock()

    def read(reader: Reader) -> View:
        return {
            "daemons": [daemon_view(reader, daemon.name, brakes, now) for daemon in workspace.daemons],
            "plugin_faults": [fault._asdict() | {"message": str(fault)} for fault in plugin_faults()],
            "unfinished_imports": unfinished_imports(reader),
        }

    return workspace.database.read(read)


def readings_of(workspace: Workspace) -> View:
    """Reads the whole graph, which `status_of` does not."""
    horizons, today = workspace.settings.staleness.horizon_days, workspace.clock().date()
    return workspace.database.read(lambda reader: read_readings(reader, horizons, today))
