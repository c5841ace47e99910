"""Premises that bear load with nothing behind them."""

from daemons.instruments.bare_premises import SORRY_FRONTIER, UNDEFENDED_PREMISE, UNSUPPORTED_VALUE
from daemons.instruments.bedrock import TERMINUS
from daemons.instruments.spec import Daemon, gathered
from daemons.instruments.unstated import IMPLICIT_PREMISE

DAEMON = Daemon(
    name="completeness",
    version="1",
    purpose="Finds premises that bear load with nothing behind them.",
    rules=gathered(
        __name__, SORRY_FRONTIER, UNSUPPORTED_VALUE, UNDEFENDED_PREMISE, TERMINUS, IMPLICIT_PREMISE
    ),
)
