"""The signals that a pass may use. Each is loaded when a rule first asks for it."""

from dataclasses import dataclass
from pathlib import Path

from daemons.progress import Progress, unwatched
from daemons.settings import Settings


@dataclass
class Signals:
    settings: Settings
    cache: Path
    progress: Progress = unwatched
    """Called only once the work that it reports is saved, so a run cut short can tell that it got on."""
