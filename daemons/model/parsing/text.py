"""The one place where a user's bytes become text."""

import re
from itertools import islice
from pathlib import Path

from daemons.errors import BadInput

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN = "cp1252"
# A file that seems to be in one of these is refused: the detector takes some Western files for them too.
_OTHERS = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp850", "mac-roman", "cp874", "cp932", "cp949", "gb18030", "big5"),
)
_TIE = 0.005
"""Confidences this close say nothing, as for a lone `£`."""
# A thousand words at a time, or the engine would keep a way back for each word of a large file.
_NOT_ASCII = re.compile(rb"[\x80-\xff]++(?>(?:[\0-\x7f]{1,32}+[\x80-\xff]++){1,1000})*")
_CONTEXT, _MOST_SAMPLES = 16, 1000


def read_start(path: Path, size: int) -> bytes:
    """At most `size` bytes, however large the file is."""
    with path.open("rb") as stream:
        return stream.read(size)


def encoding_of(content: bytes) -> str:
    """Bytes in no encoding that is read are left to fail as UTF-8."""
    import chardet

    sample = _sample(content)
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=(*_UNICODE, _WESTERN, *_OTHERS), compat_names=False
    )
    least = guesses[0]["confidence"] - _TIE
    best = [guess["encoding"] for guess in guesses if guess["encoding"] and guess["confidence"] >= least]
    if best and best[0] in _UNICODE:
        return best[0]
    # The detector rules UTF-8 out for one stray byte, though the other letters are in it.
    if not content.decode("utf-8", "ignore").isascii():
        return "utf-8"
    western = sample.decode(_WESTERN, "replace")
    return _WESTERN if any(sample.decode(name, "replace") == western for name in best) else "utf-8"


def _sample(content: bytes) -> bytes:
    """The detector weighs only a text's start, and plain letters would drown the few that tell."""
    if b"\0" in content:
        return content
    runs = islice(_NOT_ASCII.finditer(content), _MOST_SAMPLES)
    return b"".join(content[max(run.start() - _CONTEXT, 0) : run.end() + _CONTEXT] + b"\n" for run in runs)


def decode_text(content: bytes, file: str) -> str:
    try:
        return content.decode(encoding_of(content))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{file}: line {line}: not readable as text; save the file as UTF-8") from error


def decode_loosely(content: bytes) -> str:
    """For the start of a file, or where a stray byte must stop nothing."""
    return content.decode(encoding_of(content), "replace")


def guessed_letters(content: bytes) -> tuple[int, str] | None:
    """The first line and the words that rest on a guess: a name or two can fit several code pages."""
    if encoding_of(content) != _WESTERN:
        return None
    text = content.decode(_WESTERN, "replace")
    lines = [(at, line) for at, line in enumerate(text.split("\n"), 1) if not line.isascii()]
    words = (word for _, line in lines for word in re.split(r'[\s,;"]', line) if not word.isascii())
    # Letters first, since most code pages share their punctuation.
    telling = sorted(dict.fromkeys(words), key=lambda word: "".join(filter(str.isalpha, word)).isascii())
    return (lines[0][0], " ".join(telling[:5])) if lines else None
