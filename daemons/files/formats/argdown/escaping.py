"""Spells texts so that Argdown's own parser takes them as they are."""

import json
import re
from typing import Any

from daemons.files.formats.argdown import shortcodes

_MARKUP = re.compile(r"[\\\[\]<>{}*_#@]|/(?=/)|(?<=/)/|=(?==)")
# Argdown heeds braces, includes and a title's end even in quotes. YAML refuses or folds the rest.
_UNSAFE_IN_DATA = re.compile("[{}\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]|@(?=include)|>(?=:)")
_LINE_MARKER = re.compile(r"^[-+(=]|(?<=^\d)\.|(?<=^\d\d)\.")
_BARE = re.compile(r"(?!(?:null|true|false|yes|no|on|off)$)[A-Za-z][\w-]*", re.IGNORECASE)


def escape_text(text: str) -> str:
    """For the words of a statement, where they do not start a line."""
    return " ".join(map(_escape_word, text.split(" ")))


def escaped(text: str) -> str:
    """Unlike those of an export, these words may start a line."""
    return _LINE_MARKER.sub(r"\\\g<0>", escape_text(text))


def spelt(value: Any) -> str:
    """For metadata."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{spelt(key)}: {spelt(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(spelt, value))}]"
    return value if isinstance(value, str) and _BARE.fullmatch(value) else _quote(value)


def _quote(value: Any) -> str:
    return _UNSAFE_IN_DATA.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _escape_word(word: str) -> str:
    if not _MARKUP.search(word) and not shortcodes.ANYWHERE.search(word):
        return word
    # Argdown takes all between two dots or colons as it stands, backslashes too.
    return re.sub(rf"{_MARKUP.pattern}|[.:(](?=.)", r"\\\g<0>", word)
