"""The state of the whole service, as plain data."""

from daemons.review.views import View, daemon_view
from daemons.service.origins import unfinished_imports
from daemons.service.workspace import Workspace
from daemons.store.reader import Reader


def status_of(workspace: Workspace) -> View:
    brakes, now = workspace.settings.brakes, workspace.clock()

    def read(reader: Reader) -> View:
        return {
            "daemons": [daemon_view(reader, daemon.name, brakes, now) for daemon in workspace.daemons],
            "unfinished_imports": unfinished_imports(reader),
        }

    return workspace.database.read(read)
