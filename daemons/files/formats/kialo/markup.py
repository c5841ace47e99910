"""A claim's words apart from its Markdown links, escapes and source numbers, and the sources it links to."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field
from urllib.parse import unquote

from markdown_it import MarkdownIt

from daemons.files.formats import links
from daemons.model.address_dates import date_in
from daemons.model.fragment import Props

_MARKER = re.compile(r" ?\[([0-9]{1,9})\]")
_TARGET = re.compile(rf"(?<=\]\()(?= ?(?:https?://|www\.)){links.DESTINATION}(?=\))", re.IGNORECASE)
_ADDRESS = re.compile(r'https?://[^\s<>"“”]+', re.IGNORECASE)
_DOI = re.compile(r"(?:https?://)?(?:dx\.|www\.)?doi\.org/(10\.[0-9]{4,9}/\S+)", re.IGNORECASE)


class _Markdown(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        """An address stays as written, so that both exports name one source."""
        return url


# Left unjoined, an escaped bracket is a token of its own, and is never taken for a source's number.
_MARKDOWN = _Markdown("zero").enable(["link", "escape"]).disable("text_join")


@dataclass
class Wording:
    text: str = ""
    addresses: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """Numbers in brackets that no source has. They stay in the text."""


def read_wording(written: str, sources: Container[str]) -> Wording:
    wording = Wording()

    def marker(found: re.Match[str]) -> str:
        known = found[1] in sources
        (wording.numbers if known else wording.unknown).append(found[1])
        return "" if known else found[0]

    words, unlinked, linked = [], [], False
    for kind, content in _pieces(written):
        if kind in ("link_open", "link_close"):
            # A link that is no address may have a real one in its label, or among its words.
            worded = links.is_no_address(content)
            linked = kind == "link_open" and not worded
            wording.addresses += [content.strip()] if content.strip() else []
            unlinked.append(f" {links.words_of(content)} " if worded else " ")
            continue
        words.append(_MARKER.sub(marker, content) if kind == "text" else content)
        unlinked += [] if linked else words[-1:]
    wording.addresses += map(_without_punctuation, _ADDRESS.findall("".join(unlinked)))
    # A claim that is only a source's number, or a link with no label, still needs a text.
    wording.text = unicodedata.normalize("NFC", " ".join("".join(words).split()) or written)
    return wording


def _pieces(written: str) -> list[tuple[str, str]]:
    if "](" not in written and "\\" not in written:
        return [("text", written)]
    tokens = _MARKDOWN.parseInline(_TARGET.sub(_in_one_piece, written))[0].children or []
    return [(one.type, str(one.attrs.get("href", one.content)).replace("\xa0", " ")) for one in tokens]


def _in_one_piece(target: re.Match[str]) -> str:
    """Markdown takes a no-break space for part of an address."""
    return target[0].strip().replace(" ", "\xa0") if " " in links.destination(target[0]) else target[0]


def _without_punctuation(address: str) -> str:
    address = address.rstrip(".,;:!?'’")
    unopened = address.count(")") - address.count("(")
    kept = max(len(address.rstrip(")")), len(address) - max(unopened, 0))
    return address[:kept].rstrip(".,;:!?")


def source_of(address: str) -> Props:
    """The address is all that an export says of a source."""
    if links.is_no_address(address):
        return {"title": links.words_of(address)}
    if not address.lower().startswith(("http://", "https://", "www.", "doi.org/", "/")):
        return {"title": address}
    props = {"url": address.removesuffix("#")}
    path = re.split("[?#]", address, maxsplit=1)[0]
    if doi := _DOI.fullmatch(unquote(path).rstrip("/")):
        return props | {"doi": doi[1].lower()}
    if published := date_in(address):
        return props | {"published": published, "published_from": "url"}
    return props
