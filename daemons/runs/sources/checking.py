"""One pass over the sources that are due. It knows no database: its caller keeps the results."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

from daemons.model.events import timestamp
from daemons.model.fragment import Props, Ref
from daemons.progress import Progress
from daemons.runs.sources import crossref
from daemons.runs.sources.fetching import Fetcher, HostGone
from daemons.runs.sources.hosts import Busy, Hosts, Unclear
from daemons.runs.sources.pages import Seen, look_at
from daemons.runs.sources.rotation import Due
from daemons.settings.importing import Sources

_HOSTS_AT_ONCE, _CONTROLS, _MOST_FAILURES = 16, 3, 20
_LOOK_SECONDS, _LOOKS_PER_SAVE = 0.1, 30
Keep = Callable[[dict[Ref, Props]], object]


def check_sources(
    due: Sequence[Due],
    checks: Mapping[Ref, Props],
    settings: Sources,
    now: datetime,
    keep: Keep,
    progress: Progress,
    must_stop: Callable[[], bool] = lambda: False,
) -> int:
    """Hands what it learns to `keep` every few seconds, where `None` clears a property. Gives the count."""
    return asyncio.run(_Pass(checks, settings, now, keep).run(due, progress, must_stop))


class _Pass:
    def __init__(self, checks: Mapping[Ref, Props], settings: Sources, now: datetime, keep: Keep) -> None:
        self._checks, self._settings, self._keep = checks, settings, keep
        waits = sorted((one["wait_until"], one["wait_host"]) for one in checks.values() if "wait_host" in one)
        self._hosts = Hosts(settings.pause, now, {host: until for until, host in waits})
        self._fetcher, self._slots = Fetcher(settings, self._hosts), asyncio.Semaphore(_HOSTS_AT_ONCE)
        self._unsaved: dict[Ref, Props] = {}
        self._hosts_gone: list[tuple[Due, Props, HostGone]] = []
        self._alive = {one["answered_at"]: None for one in checks.values() if one.get("link") == "alive"}
        self._done = 0

    async def run(self, due: Sequence[Due], progress: Progress, must_stop: Callable[[], bool]) -> int:
        work, looks = asyncio.create_task(self._all(due)), 0
        try:
            while not work.done() and not must_stop():
                await asyncio.wait([work], timeout=_LOOK_SECONDS)
                progress("Checking sources", self._done, len(due))
                if (looks := looks + 1) % _LOOKS_PER_SAVE == 0:
                    await self._save()
            await self._save()
            if work.done():
                work.result()
        finally:
            work.cancel()
        return self._done

    async def _save(self) -> None:
        self._fail_hosts_gone()
        learned, self._unsaved = self._unsaved, {}
        if learned:
            await asyncio.to_thread(self._keep, learned)

    async def _all(self, due: Sequence[Due]) -> None:
        by_host: dict[str, list[Due]] = defaultdict(list)
        for one in due:
            by_host[_origin(one.url or "").lower()].append(one)
        await asyncio.gather(*map(self._in_turn, by_host.values()))
        # Sites that have answered before show whether the fault is in our own network.
        for control in [*self._alive][::-1][:_CONTROLS]:
            self._fail_hosts_gone()
            if self._hosts_gone:
                with suppress(Unclear, HostGone):
                    await self._fetcher.get(f"{control}/robots.txt", is_robots=True)
        self._fail_hosts_gone()
        for one, learned, gone in self._hosts_gone:
            self._finish(one, learned | {"link": "unchecked", "cause": f"{gone}, and no other host answers"})

    async def _in_turn(self, of_one_host: list[Due]) -> None:
        for one in of_one_host:
            async with self._slots:
                await self._one(one)

    async def _one(self, one: Due) -> None:
        learned: Props = dict.fromkeys(("wait_host", "wait_until", "refusals", "crossref_cause"))
        try:
            learned |= await crossref.look_up(one.dois, self._settings, self._hosts) if one.dois else {}
        except Unclear as why:
            learned |= {"crossref_cause": str(why)} | self._wait(one, why, fetched=bool(one.url))
        try:
            learned |= self._of_link(one, await look_at(self._fetcher, one.url)) if one.url else {}
        except Unclear as why:
            learned |= {"link": "unchecked", "cause": str(why)} | self._wait(one, why)
        except HostGone as why:
            self._hosts_gone.append((one, learned, why))
            return
        # Whatever a stranger's server sends, the other sources must still be checked.
        except Exception as error:
            learned |= {
                "link": "unchecked",
                "cause": f"its answer could not be read ({type(error).__name__})",
            }
        self._finish(one, learned)

    def _wait(self, one: Due, why: Unclear, *, fetched: bool = False) -> Props:
        """`refusals` counts the checks in a row that cost a request and ended in a wait."""
        if not isinstance(why, Busy):
            return {}
        refusals = self._checks.get(one.ref, {}).get("refusals", 0) + (why.asked or fetched)
        return {"wait_host": why.host, "wait_until": why.until, "refusals": refusals}

    def _fail_hosts_gone(self) -> None:
        doubtful, self._hosts_gone = self._hosts_gone, []
        for one, learned, gone in doubtful:
            if self._fetcher.was_reachable(gone):
                self._finish(one, learned | self._of_link(one, Seen("failed", str(gone))))
            else:
                self._hosts_gone.append((one, learned, gone))

    def _of_link(self, one: Due, seen: Seen) -> Props:
        today = timestamp(self._hosts.now())[:10]
        said = {"link": seen.link, "cause": seen.cause, "failure": seen.cause}
        if seen.link == "failed":
            before = self._checks.get(one.ref, {}).get("failed_on", [])
            return said | {"failed_on": [*before[: _MOST_FAILURES - 1], today]}
        if seen.link == "unchecked":
            return said | {"failed_on": None}
        self._alive[_origin(one.url or "")] = None
        answered = {"failed_on": None, "answered_on": today, "answered_at": _origin(one.url or "")}
        return said | answered | {"moved_to": seen.moved_to, "title": seen.title, "page_date": seen.date}

    def _finish(self, one: Due, learned: Props) -> None:
        self._unsaved[one.ref] = learned | {"checked_at": timestamp(self._hosts.now())}
        self._done += 1


def _origin(address: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(address)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    return ""
