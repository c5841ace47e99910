"""The `reuse` daemon: a point that was made before need not be argued, or counted, again."""

from daemons.rules.reuse.existing_descent import EXISTING_DESCENT
from daemons.rules.reuse.same_claim import SAME_CLAIM
from daemons.rules.spec import Daemon, gathered

DAEMON = Daemon(
    name="reuse",
    version="1",
    purpose="Finds points that are made twice, or were argued for already.",
    rules=gathered(__name__, EXISTING_DESCENT, SAME_CLAIM),
)
