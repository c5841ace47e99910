"""The `strawman` daemon: a view put in someone's mouth that overstates or reverses what they say."""

from daemons.instruments.misrepresentation import MISREPRESENTATION
from daemons.instruments.spec import Daemon, gathered

DAEMON = Daemon(
    name="strawman",
    version="1",
    purpose="Finds views attributed to an author that overstate or reverse what the author says.",
    rules=gathered(__name__, MISREPRESENTATION),
)
