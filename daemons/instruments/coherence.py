"""Parts of the graph that cannot all be right."""

from daemons.instruments.contradiction import UNNOTICED_CONTRADICTION
from daemons.instruments.inconsistency import INCONSISTENT_AUTHOR, INCONSISTENT_PREMISES, SUPPORTS_AND_ATTACKS
from daemons.instruments.rings import CIRCULAR_SUPPORT
from daemons.instruments.spec import Daemon, gathered

DAEMON = Daemon(
    name="coherence",
    version="1",
    purpose="Finds circular support, and claims that are held together but cannot be.",
    rules=gathered(
        __name__,
        CIRCULAR_SUPPORT,
        SUPPORTS_AND_ATTACKS,
        INCONSISTENT_PREMISES,
        INCONSISTENT_AUTHOR,
        UNNOTICED_CONTRADICTION,
    ),
)
