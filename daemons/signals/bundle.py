"""The signals that a pass may use. Each is loaded when a rule first asks for it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from daemons.progress import Progress, unwatched
from daemons.settings import Settings
from daemons.signals.embedding import Embedder
from daemons.signals.lexical import Lexical
from daemons.signals.vector_cache import VectorCache, model_key


@dataclass
class Signals:
    settings: Settings
    cache: Path
    progress: Progress = unwatched
    """Called only once the work that it reports is saved, so a run cut short can tell that it got on."""

    @cached_property
    def lexical(self) -> Lexical:
        return Lexical()

    @cached_property
    def embedding(self) -> Embedder:
        """Raises `Blocked` if the model is not to be had."""
        # Imported here, so that a pass with no judged rule loads no model library.
        from daemons.signals.encoder import Encoder

        encoder = Encoder(self.settings.embedding)
        cache = VectorCache(self.cache, model_key(self.settings.embedding))
        return Embedder(encoder.encode, cache, self.progress)
