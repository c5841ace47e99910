"""The service's health as another process sees it. It starts nothing and writes nothing."""

from daemons import places
from daemons.service.health import Health, Probe
from daemons.service.workspace import Workspace, configured
from daemons.store.address import from_environment
from daemons.store.database import Database
from daemons.store.local import LocalServer


def health_from_outside(patience: float) -> Health:
    home, (settings, daemons) = places.home(), configured()
    if (address := from_environment() or LocalServer(home).address()) is None:
        return Health("down", detail=f"The local Neo4j of {home} is not running.")
    with Database(address, settings.mapping) as database:
        try:
            return Probe(Workspace(home, settings, daemons, database)).look().result(patience)
        except TimeoutError:
            return Health("down", detail=f"Neo4j at {address.uri} gave no answer in {patience:g} seconds.")
