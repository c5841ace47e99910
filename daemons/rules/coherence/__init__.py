"""Parts of the graph that cannot all be right."""

from daemons.rules.coherence.circular_support import CIRCULAR_SUPPORT
from daemons.rules.coherence.contradiction import UNNOTICED_CONTRADICTION
from daemons.rules.coherence.inconsistency import (
    INCONSISTENT_AUTHOR,
    INCONSISTENT_PREMISES,
    SUPPORTS_AND_ATTACKS,
)
from daemons.rules.spec import Daemon, gathered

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
