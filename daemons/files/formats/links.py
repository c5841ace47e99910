"""Markdown's links as people write them, in Kialo and in Argdown."""

import re

from markdown_it.common.utils import unescapeAll
from markdown_it.helpers import parseLinkDestination, parseLinkTitle

from daemons.model.addresses import page_of
from daemons.model.parsing.faults import shown

_PLAIN = r"\\.|[^()\\\n]++"
DESTINATION = rf"(?>(?:{_PLAIN}|\((?>(?:{_PLAIN}|\([^()\n]*+\))*)\))+)"
"""All between a link's round brackets, which may hold two levels of their own."""
_WEB = re.compile(r"https?://([^/?#]+)(.*)", re.IGNORECASE)


def destination(written: str) -> str:
    """Markdown ends an address at a space. People paste them with spaces, so only a title ends one here."""
    written = written.strip()
    address = parseLinkDestination(written, 0, len(written))
    rest = written[address.pos :].lstrip()
    title = parseLinkTitle(rest, 0, len(rest))
    # Round brackets may hold a title too, but after a space they are mostly part of a name.
    if address.ok and (not rest or (title.ok and title.pos == len(rest) and rest[0] != "(")):
        return address.str.strip()
    return unescapeAll(written)


def is_no_address(address: str) -> bool:
    """Editors put "http://" before whatever is typed as a link, such as the name of a book."""
    found = _WEB.fullmatch(address)
    return bool(found and found[1].strip() and (" " in found[1] or not (found[2] or page_of(address))))


def words_of(address: str) -> str:
    return address.partition("://")[2].strip()


def no_address(address: str) -> str:
    return f"the link {shown(address)} is no address; its words are kept as the title of a source"
