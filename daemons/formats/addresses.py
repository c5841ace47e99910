"""A source's address or DOI as a person types it, and whether two name one work."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

from daemons.formats import values
from daemons.formats.dois import spellings
from daemons.formats.faults import shown

_HOST = re.compile(r"localhost|[\w-]+(?:\.[\w-]+)+|[0-9a-f:]+:[0-9a-f]*")
_ROUTE = re.compile(r"[/!]|(?!page=)\w+=")
"""A fragment by which a site chooses what to show, rather than a place on the page."""
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid")


def url(value: object) -> str:
    typed = values.text(value).strip()
    whole = typed if "://" in typed else f"https://{typed}"
    if not _parts(whole) or any(letter.isspace() for letter in typed):
        raise ValueError(f"{shown(typed)} is no web address, such as https://example.org/report")
    return whole


def doi(value: object) -> str:
    if not (found := spellings(values.text(value))):
        raise ValueError(f"{shown(value)} is no DOI, such as 10.1000/182")
    return found[0]


def identities(source: Mapping[str, object]) -> set[str]:
    """Two sources are one work if they have any of these in common."""
    found = {*spellings(source.get("doi")), *spellings(source.get("url"))}
    if isinstance(address := source.get("url"), str):
        found.add(_parts(address if "://" in address else f"https://{address.strip()}"))
    return found - {""}


def _parts(address: str) -> str:
    """Without what does not change the page: scheme, "www.", a last slash, a fragment, tracking."""
    try:
        split = urlsplit(address.strip())
        host, port = split.hostname or "", split.port
    except ValueError:
        return ""
    if split.scheme not in ("http", "https", "ftp") or not _HOST.fullmatch(host):
        return ""
    query = sorted(pair for pair in parse_qsl(split.query, True) if not _TRACKING.fullmatch(pair[0]))
    place = host.removeprefix("www.") + ("" if port in (None, 80, 443) else f":{port}")
    route = split.fragment if _ROUTE.match(split.fragment) else ""
    return f"{place}{unquote(split.path).rstrip('/')} {query}{route}"
