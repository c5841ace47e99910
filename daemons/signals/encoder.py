"""The embedding model itself: finding its files, and running it on onnxruntime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Padding, Tokenizer, Truncation

from daemons.errors import Blocked
from daemons.settings.judged import Embedding
from daemons.signals.embedding import Vectors
from daemons.signals.lexical import MAX_CHARACTERS
from daemons.signals.vector_cache import TOKENIZER

_MAX_TOKENS = 256
_BATCH = 32
_HUB_PATIENCE_SECONDS = 20


class Encoder:
    def __init__(self, settings: Embedding) -> None:
        try:
            tokenizer = Tokenizer.from_file(_file(settings, TOKENIZER))
            tokenizer.truncation, tokenizer.padding = Truncation(_MAX_TOKENS), Padding()
            self._tokenizer = tokenizer.compile()
            self._session = _session(_file(settings, settings.file))
            self.encode(["A model of the wrong kind fails here."])
        # The three libraries share no narrower base class.
        except Exception as error:
            raise Blocked(
                f"the embedding model {settings.folder or settings.model} cannot be loaded: "
                f"{' '.join(str(error).split()) or type(error).__name__}. "
                f"`folder` under [embedding] in daemons.toml can name a folder "
                f"that holds {settings.file} and {TOKENIZER}"
            ) from error

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text. Texts of like length, side by side, waste the least on padding."""
        return np.concatenate([self._batch(texts[i : i + _BATCH]) for i in range(0, len(texts), _BATCH)])

    def _batch(self, texts: Sequence[str]) -> Vectors:
        # The tokenizer refuses half a surrogate pair, which JSON allows.
        sound = [text[:MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        encodings = self._tokenizer.encode_batch(sound)
        ids = np.array([encoding.ids for encoding in encodings], dtype=np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], dtype=np.int64)
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {i.name: offered[i.name] for i in self._session.get_inputs()})[0]
        pooled = np.einsum("btd,bt->bd", tokens, mask.astype(np.float32))
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), dtype="<f4")


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Idle threads that spin take the processor from the database beside us.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _file(settings: Embedding, name: str) -> Path:
    if settings.folder is None:
        return _from_hub(settings, name)
    return (settings.folder.expanduser() / name).resolve(strict=True)


def _from_hub(settings: Embedding, name: str) -> Path:
    import huggingface_hub as hub

    if isinstance(held := hub.try_to_load_from_cache(settings.model, name, revision=settings.revision), str):
        return Path(held)
    # A download retries at length. One plain request tells at once that there is no hub to ask.
    url = hub.hf_hub_url(settings.model, name, revision=settings.revision)
    hub.get_hf_file_metadata(url, timeout=_HUB_PATIENCE_SECONDS)
    return Path(hub.hf_hub_download(settings.model, name, revision=settings.revision))
