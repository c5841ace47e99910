"""Gives a statement other words."""

import re
from difflib import SequenceMatcher

from daemons.files.formats.argdown import inline
from daemons.files.formats.argdown.escaping import escaped
from daemons.files.formats.argdown.syntax import Element, Fault
from daemons.files.patching.argdown.page import COMMENT, Page

_PIECE = re.compile(
    rf"(?:\\.|{inline.LINK}|@\[[^\[\]]+\]|@<[^<>]+>|(?<!\w)(\*+|_+)[^\s*_][^*_\0]*\1|[^\s\0])+", re.DOTALL
)
_LABELS = re.compile(r"(?:[\s\0]+#(?:\([^()]+\)|[\w-]+))+$")


def reworded(page: Page, element: Element, text: str, *, gently: bool) -> str:
    """`gently` keeps each piece whose words stay, with its markup and its line break."""
    item = page.item(element)
    start, end = item.words
    if not element.text:
        at = len(page.text[:start].rstrip())
        return f"{page.text[:at].removesuffix(':')}: {escaped(text)}{page.text[at:]}"
    if labels := _LABELS.search(page.masked, start, end):
        end = labels.start()
    pieces = list(_PIECE.finditer(page.masked, start, end))
    old = [(word, at) for at, piece in enumerate(pieces) for word in _words(piece[0])]
    new, kept = text.split(), dict[int, tuple[int, int]]()
    matcher = SequenceMatcher(None, [word for word, _ in old], new, autojunk=False)
    for first, to, size in matcher.get_matching_blocks() if gently else ():
        for at in {at for _, at in old[first : first + size]}:
            own = [i for i, (_, piece) in enumerate(old) if piece == at]
            if first <= own[0] and own[-1] < first + size:
                kept[at] = (to + own[0] - first, to + own[-1] - first + 1)
    written, position, taken, previous = "", start, 0, -1
    for at, (first, after) in [*sorted(kept.items()), (len(pieces), (len(new), len(new)))]:
        stop = pieces[at].start() if at < len(pieces) else end
        fresh, gap = escaped(" ".join(new[taken:first])), page.text[position:stop]
        if fresh or at > previous + 1:
            lead, last = " " * (previous >= 0), at == len(pieces)
            trail = _breaks(page, position, stop) or " " * (not last and bool(fresh or lead))
            gap = (lead + fresh if fresh else "") + (trail if not last or trail.strip() else "")
        written += gap + (pieces[at][0] if at < len(pieces) else "")
        position, taken, previous = pieces[at].end() if at < len(pieces) else end, after, at
    return page.text[:start] + written + page.text[end:]


def _words(piece: str) -> list[str]:
    try:
        # After a word, so that a tag is taken as a word of the sentence.
        inline.fill(element := Element(0), f"{piece} .")
    except Fault:
        return [piece]
    return element.text.split()[:-1]


def _breaks(page: Page, start: int, end: int) -> str:
    """The comments among words that go, or else their last line break."""
    gaps = [
        page.text[start + gap.start() : start + gap.end()] for gap in _gaps(page.masked[start:end], COMMENT)
    ]
    lines = [gap[0] for gap in _gaps(page.masked[start:end], "\n")]
    return "".join(gaps or lines[-1:])


def _gaps(masked: str, holding: str) -> list[re.Match[str]]:
    return [gap for gap in re.finditer(r"[\s\0]+", masked) if holding in gap[0]]
