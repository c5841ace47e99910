"""Premises that bear load with nothing behind them."""

from daemons.rules.completeness.bare_premises import SORRY_FRONTIER, UNDEFENDED_PREMISE, UNSUPPORTED_VALUE
from daemons.rules.completeness.implicit_premise import IMPLICIT_PREMISE
from daemons.rules.completeness.terminus import TERMINUS
from daemons.rules.spec import Daemon, gathered

DAEMON = Daemon(
    name="completeness",
    version="1",
    purpose="Finds premises that bear load with nothing behind them.",
    rules=gathered(
        __name__, SORRY_FRONTIER, UNSUPPORTED_VALUE, UNDEFENDED_PREMISE, TERMINUS, IMPLICIT_PREMISE
    ),
)
