"""Whether a text is in a language that the models serve."""

from collections.abc import Collection
from functools import cache
from typing import Any

from daemons.errors import Blocked

_MARGIN = 9.0
"""In log odds. A few English words often look a little more like another language, and must not be lost."""
_READ = 400


def is_served(text: str, languages: Collection[str]) -> bool:
    ranked = _identifier().rank(text[:_READ].encode(errors="replace"))
    scores = dict(ranked)
    if unknown := [code for code in languages if code not in scores]:
        raise Blocked(f"`languages` in daemons.toml has {unknown[0]!r}, which is no known language's code")
    # "zxx" is text in no language, such as figures.
    return bool(ranked[0][1] - max(scores[code] for code in (*languages, "zxx")) <= _MARGIN)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
