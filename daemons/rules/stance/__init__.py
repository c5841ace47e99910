"""The `stance` daemon: an agreement between opponents may be one side quoting the other."""

from daemons.rules.spec import Daemon, gathered
from daemons.rules.stance.agreement_across_opposition import AGREEMENT_ACROSS_OPPOSITION

DAEMON = Daemon(
    name="stance",
    version="1",
    purpose="Finds agreements between opponents that may be one side quoting the other.",
    rules=gathered(__name__, AGREEMENT_ACROSS_OPPOSITION),
)
