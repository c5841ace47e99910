"""The `upkeep` daemon: reversible housekeeping that needs nobody's attention."""

from daemons.instruments.aliases import ALIASES, SAME_AUTHOR
from daemons.instruments.embeddings import EMBEDDINGS
from daemons.instruments.machine_links import NAME
from daemons.instruments.similar import SIMILAR_CLAIMS
from daemons.instruments.spec import Daemon, gathered

DAEMON = Daemon(
    name=NAME,
    version="2",
    purpose="Stores embeddings, links similar claims, and joins the spellings of an author's name.",
    # The quick ones come first, so that a long backfill does not hold them up.
    rules=gathered(__name__, ALIASES, SAME_AUTHOR, EMBEDDINGS, SIMILAR_CLAIMS),
)
