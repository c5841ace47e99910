"""DOIs however they are written, in one spelling that is good for comparing them."""

import html
import re
import unicodedata
from urllib.parse import unquote

_LONGEST = 2000
_DOI = re.compile(r"(?<![\d])10\.\d{4,9}(?:\.\d+)*/\S+")
_TYPESET = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-") | dict.fromkeys(
    map(ord, "\u00ad\u200b\ufeff"), ""
)
_TRAILING = ".,;:!?/'\"\u2019\u201d"
_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}
_PAGE = re.compile(r"(/(full|fulltext|abstract|meta|html|pdf|epdf)|(\.full|\.abstract)?(\.pdf|\.html)?)$")


def spellings(written: object) -> list[str]:
    """The DOI in a text or an address, then what it is without a query or a publisher's page name."""
    if not isinstance(written, str):
        return []
    # A proxy's address holds an address, encoded once more.
    text = html.unescape(unquote(unquote(written[:_LONGEST])))
    found = _DOI.search(unicodedata.normalize("NFKC", text).translate(_TYPESET).lower())
    if not found:
        return []
    bare = _trimmed(re.split(r"[?&#]|\]\(", found[0])[0])
    return list(dict.fromkeys((_trimmed(found[0]), bare, _PAGE.sub("", bare))))


def _trimmed(doi: str) -> str:
    while True:
        doi = doi.rstrip(_TRAILING)
        if doi[-1] not in _OPENERS or doi.count(doi[-1]) <= doi.count(_OPENERS[doi[-1]]):
            return doi
        doi = doi[:-1]
