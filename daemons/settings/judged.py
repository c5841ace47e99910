"""The models and thresholds of the judged rules."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from daemons.settings.base import Section

Share = Annotated[float, Field(gt=0, le=1)]


class Embedding(Section):
    model: str = "Xenova/all-MiniLM-L6-v2"
    revision: str = Field("751bff37182d3f1213fa05d7196b954e230abad9", pattern=r"^[0-9a-f]{40}$")
    """A commit, since a branch can come to name other weights."""
    file: str = "onnx/model.onnx"
    """Not the quantised file, in which a text's vector depends on the rest of its batch."""
    folder: Path | None = None
    """Holds `file` and `tokenizer.json`. Takes the place of `model` and `revision`."""


class Reuse(Section):
    same_cosine: Share = 0.73
    same_words: Share = 0.4
    close_cosine: Share = 0.85
    close_words: Share = 0.6
    """For `existing-descent`, and for `same-claim` between two claims of one author."""


class Stance(Section):
    min_attacks: int = Field(2, ge=1)
    reported_cosine: Share = 0.7
    echo_cosine: Share = 0.9
    echo_words: Share = 0.8
