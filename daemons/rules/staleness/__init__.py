"""Claims that time has overtaken."""

from daemons.rules.spec import Daemon, gathered
from daemons.rules.staleness.judged_claims import JUDGMENT_DUE, SETTLED_FALSE
from daemons.rules.staleness.outdated_claims import AGED_EVIDENCE, EXPIRED, WITHDRAWN_SOURCE

DAEMON = Daemon(
    name="staleness",
    version="1",
    purpose="Finds claims that have expired, or rest on old or withdrawn evidence.",
    rules=gathered(__name__, EXPIRED, AGED_EVIDENCE, WITHDRAWN_SOURCE, JUDGMENT_DUE, SETTLED_FALSE),
)
