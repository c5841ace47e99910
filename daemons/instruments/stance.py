"""The `stance` daemon: an agreement between opponents may be one side quoting the other."""

from daemons.instruments.agreement_across_opposition import AGREEMENT_ACROSS_OPPOSITION
from daemons.instruments.spec import Daemon, gathered

DAEMON = Daemon(
    name="stance",
    version="1",
    purpose="Finds agreements between opponents that may be one side quoting the other.",
    rules=gathered(__name__, AGREEMENT_ACROSS_OPPOSITION),
)
