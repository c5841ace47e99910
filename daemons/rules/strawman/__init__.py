"""The `strawman` daemon: a view put in someone's mouth that overstates or reverses what they say."""

from daemons.rules.spec import Daemon, gathered
from daemons.rules.strawman.misrepresentation import MISREPRESENTATION

DAEMON = Daemon(
    name="strawman",
    version="1",
    purpose="Finds views attributed to an author that overstate or reverse what the author says.",
    rules=gathered(__name__, MISREPRESENTATION),
)
