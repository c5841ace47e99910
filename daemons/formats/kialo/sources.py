"""A source from its address, which is all that an export says of it."""

import re
from datetime import date
from urllib.parse import unquote

from daemons.model.fragment import Props

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:length]: n for n, name in enumerate(_MONTHS.split(), 1) for length in (3, 9)}
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_DOI = re.compile(r"(?:https?://)?(?:dx\.|www\.)?doi\.org/(10\.[0-9]{4,9}/\S+)", re.IGNORECASE)
# Whole segments only: in /2021/09/12-reasons the 12 is no day. A lone /2019/3/ is often a journal's issue.
_DATES = (
    re.compile(r"/((?:19|20)[0-9]{2})/([0-9]{1,2}|[a-z]{3,9})/([0-9]{1,2})(?=/|$)"),
    re.compile(r"/((?:19|20)[0-9]{2})-([0-9]{2})-([0-9]{2})(?=/|$)"),
    re.compile(r"/((?:19|20)[0-9]{2})/([0-9]{2}|[a-z]{3,9})()(?=/)"),
)
# Such a folder is dated by the upload, which may be long after the work was published.
_UPLOADS = re.compile(r"[/.](?:uploads?|files|assets|dam)[/.]")


def unescaped(address: str) -> str:
    return _ESCAPE.sub(r"\1", address)


def source_of(address: str) -> Props:
    if not address.lower().startswith(("http://", "https://", "www.", "doi.org/", "/")):
        return {"title": address}
    # A highlight of some words on a page is not another source.
    props = {"url": address.partition("#:~:")[0].removesuffix("#")}
    path = re.split("[?#]", address, maxsplit=1)[0]
    if doi := _DOI.fullmatch(unquote(path).rstrip("/")):
        return props | {"doi": doi[1].lower()}
    if published := _date_in(path.lower()):
        return props | {"published": published, "published_from": "url"}
    return props


def _date_in(path: str) -> str | None:
    if _UPLOADS.search(path):
        return None
    for pattern in _DATES:
        if dates := {day for found in pattern.findall(path) if (day := _iso(*found))}:
            return dates.pop() if len(dates) == 1 else None
    return None


def _iso(year: str, month: str, day: str) -> str | None:
    try:
        whole = date(int(year), _MONTH_NUMBERS.get(month) or int(month), int(day or 1)).isoformat()
    except ValueError:
        return None
    return whole if day else whole[:7]
