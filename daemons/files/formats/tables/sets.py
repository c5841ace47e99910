"""Which tables are read as one: those in a folder whose names differ only in a word such as "links".

Names decide, and not what is on the command line, so that a set is the same however it is imported.
"""

import os
import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from daemons.errors import BadInput
from daemons.files.formats.tables.columns import CLAIMS, EXPECTED, LINKS, SOURCES
from daemons.files.formats.tables.layout import header_score, layout_of
from daemons.files.formats.tables.sheet import NoHeader, read_sheet
from daemons.model.parsing.text import decode_loosely, read_start
from daemons.settings.importing import Importing

SUFFIXES = (".csv", ".tsv")
_WORDS = {
    **dict.fromkeys(("claims", "claim", "statements", "nodes"), CLAIMS),
    **dict.fromkeys(("links", "link", "edges", "relations", "relationships", "rels"), LINKS),
    **dict.fromkeys(("sources", "source", "references"), SOURCES),
}
_HEAD = 100_000
_ORDER = (CLAIMS, None, LINKS, SOURCES)


def members(path: Path) -> list[Path]:
    """The files that are read with this one, itself included. The first stands for them all."""
    if path.suffix.lower() not in SUFFIXES:
        return [path]
    try:
        names = tuple(os.listdir(path.parent))  # noqa: PTH208 - a Path for each name would be most of the work.
    except PermissionError:
        return [path]
    return [path.with_name(name) for name in _sets(names).get(_parts(path.name)[1], [path.name])]


def is_other_table(path: Path, importing: Importing) -> bool:
    """Whether neither its name nor its header makes it part of an argument graph."""
    if path.suffix.lower() not in SUFFIXES or named_kind(path) or len(members(path)) > 1:
        return False
    try:
        head = decode_loosely(read_start(path, _HEAD))
        header = read_sheet(head, str(path), lambda row: header_score(row, None, importing), EXPECTED).header
    except NoHeader:
        return True
    except (BadInput, OSError):
        # Reading it will name the cause, without stopping the other files.
        return False
    layout = layout_of(header, None, importing)
    # Tables of all sorts have just an id and a name.
    bare = layout and layout.kind == CLAIMS and not {"text", "handle"} & set(layout.meanings)
    return not layout or layout.kind == SOURCES or bool(bare)


def named_kind(path: Path) -> str | None:
    return _parts(path.name)[0]


@lru_cache(maxsize=4)
def _sets(names: tuple[str, ...]) -> dict[tuple[str, ...], list[str]]:
    found = defaultdict(list)
    for name in sorted(names, key=lambda name: (_ORDER.index(_parts(name)[0]), name)):
        # Office programs keep a lock file beside an open table.
        if name.lower().endswith(SUFFIXES) and not name.startswith((".", "~$")):
            found[_parts(name)[1]].append(name)
    return found


def _parts(name: str) -> tuple[str | None, tuple[str, ...]]:
    """The kind of table that a name's last such word suggests, and the rest of the name."""
    stem = name.rpartition(".")[0].casefold()
    words = re.findall(r"[^\W_]+", stem) or [stem]
    if name.startswith((".", "~$")):
        return None, (name,)
    for at in reversed(range(len(words))):
        if words[at] in _WORDS:
            return _WORDS[words[at]], (*words[:at], *words[at + 1 :])
    return None, tuple(words)
