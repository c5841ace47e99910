"""What an answer says about a source: whether it is there, where it moved, and its title and date."""

import asyncio
import re
import secrets
from contextlib import suppress
from typing import Literal, NamedTuple

from htmldate import find_date
from lxml import etree, html

from daemons.sources.fetching import Fetcher, HostGone, Page
from daemons.sources.hosts import Unclear
from daemons.terminal import one_line

_GONE = (404, 410)
_NOT_FOUND = re.compile(
    r"\b404\b|not (be )?found|no longer (exists|available)|(n't|n’t|not) (exist|find)", re.I
)
_WALL = re.compile(r"\b(log-?in|sign-?in|subscribe|paywall|consent|captcha|cookie\w*)\b", re.I)


class Seen(NamedTuple):
    link: Literal["alive", "failed"]
    cause: str | None = None
    moved_to: str | None = None
    title: str | None = None
    date: str | None = None


async def look_at(fetcher: Fetcher, address: str) -> Seen:
    """Raises `Unclear` or `HostGone`."""
    page = await fetcher.get(address)
    if page.url.path != page.asked.path and (_WALL.search(page.url.path) or page.url.path == "/"):
        raise Unclear("it leads to a sign-in or to the site's front page")
    if page.status in _GONE:
        return Seen("failed", f"it answers {page.status}")
    if not 200 <= page.status < 300:
        raise Unclear(f"it answers {page.status}")
    title, date = await asyncio.to_thread(_described, page)
    if title and _NOT_FOUND.search(title):
        # An article may be about missing things. Only the site's own page for them has the same title.
        with suppress(HostGone):
            other = await fetcher.get(str(page.url.join(f"no-such-page-{secrets.token_hex(6)}")))
            if page.url.path != "/" and (await asyncio.to_thread(_described, other))[0] == title:
                return Seen("failed", "it shows the site's page for addresses that do not exist")
        raise Unclear("its title says that something was not found")
    return Seen("alive", None, str(page.url) if page.moved else None, title, date)


def _described(page: Page) -> tuple[str | None, str | None]:
    """The date is the latest that the markup states, so that a page that is kept up is not called old."""
    kind = page.headers.get("content-type", "html")
    if "html" not in kind or page.headers.get("content-encoding", "identity") != "identity":
        return None, None
    declared = re.search(r"charset=\W?([\w-]+)", kind + page.body[:2000].decode("latin-1"), re.I)
    try:
        parser = html.HTMLParser(encoding=declared[1] if declared else "utf-8")
        tree = html.document_fromstring(page.body, parser)
        title = one_line(tree.findtext(".//title") or "", 300)
        return title or None, find_date(tree, extensive_search=False)
    except (etree.LxmlError, LookupError, ValueError, OverflowError):
        return None, None
