"""Where things are kept on disk."""

import os
from pathlib import Path

import platformdirs

_APP = "graph-daemons"


def home() -> Path:
    """The folder of one graph's settings and state."""
    return Path(os.environ.get("DAEMONS_HOME") or platformdirs.user_data_dir(_APP)).expanduser().resolve()


def cache() -> Path:
    """What can be fetched or computed again, shared by every home."""
    return platformdirs.user_cache_path(_APP)


def shipped(name: str) -> Path:
    """`ontology` or `cypher`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
