"""A digest in words: one outline, set as Markdown or as a notification."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from daemons.service.notifications.digest import DaemonActivity, DecidedItem, Digest, NewItem
from daemons.service.notifications.interrupts import local
from daemons.terminal import one_line

_WIDTH = 400
# Renderers make links and mentions of bare text too, and no escape stops that.
_LINKING = re.compile(r"(?<=[@#])(?=\S)|(?<=:)(?=[^\s\d])|(?<=\w\.)(?=[^\W\d])")
_JOINER = "\u2060"
# Each service has a markup and an escape of its own. None acts on the full-width forms.
_FULL_WIDTH = {ord(mark): ord(mark) + 0xFEE0 for mark in "@#<>[]*_~`|\\&"}


class DigestLine(NamedTuple):
    text: str
    """Plain, and may hold people's words."""
    link: str = ""
    """To the page of the finding or judgment that it is about."""


def title(digest: Digest) -> str:
    return f"Digest, {local(digest['since'])} to {local(digest['until'])}"


def summary(digest: Digest) -> str:
    new, decided, closed = digest["new"]["count"], digest["decided"]["count"], digest["closed"]["count"]
    return f"{new:,} new, {decided:,} decided, {closed:,} closed. {digest['waiting']:,} in the queue."


def sections(digest: Digest) -> list[tuple[str, list[DigestLine]]]:
    """Headings with their lines. Empty sections are left out."""
    daemons, new, decided, urgent = digest["daemons"], digest["new"], digest["decided"], digest["interrupts"]

    def listed(count: int, items: list[tuple[str, str]]) -> list[DigestLine]:
        lines = [DigestLine(text, _link(digest["page"], id_)) for text, id_ in items]
        more = count - len(items)
        return lines + ([DigestLine(f"{more:,} {'more' if lines else 'since purged'}")] if more > 0 else [])

    outline = {
        "Needs a person": listed(urgent["count"], [(one["text"], one["subject"]) for one in urgent["items"]]),
        **{
            f"Assigned to {one_line(one['assignee'], 60)} ({one['count']:,})": listed(
                one["count"], [(_finding(f), f["id"]) for f in one["items"]]
            )
            for one in digest["assigned"]
        },
        _headed("New", new["by_daemon"]): listed(
            new["count"], [(_finding(f), f["id"]) for f in new["items"]]
        ),
        _headed("Decided", decided["by_kind"]): listed(
            decided["count"], [(_decision(one), one["id"]) for one in decided["items"]]
        ),
        "Closed without a decision": [
            DigestLine(f"{n:,} {kind}") for kind, n in digest["closed"]["by_kind"].items()
        ],
        "Blocked or held back": [DigestLine(text) for daemon in daemons for text in _hindrances(daemon)],
        "Quiet": [DigestLine(_quiet(daemon)) for daemon in daemons if daemon["quiet_because"]],
        "Not checked": [
            DigestLine(f"{d['name']}: {'; '.join(d['unchecked'])}") for d in daemons if d["unchecked"]
        ],
    }
    return [
        (heading, [DigestLine(one_line(text, _WIDTH), link) for text, link in lines])
        for heading, lines in outline.items()
        if lines
    ]


def as_markdown(digest: Digest) -> str:
    parts = [f"# {title(digest)}", summary(digest)]
    for heading, lines in sections(digest):
        items = (f"- {_escaped(text)}{link and f' <{link}>'}" for text, link in lines)
        parts += [f"## {_escaped(heading)}", "\n".join(items)]
    return "\n\n".join(parts) + "\n"


def as_notification(digest: Digest) -> str:
    """Its only links are our own."""
    parts = [summary(digest)]
    for heading, lines in sections(digest):
        items = (f"- {defused(text)} {link}".rstrip() for text, link in lines)
        parts.append("\n".join([defused(heading), *items]))
    return "\n\n".join(parts)


def defused(text: str) -> str:
    """Text in which no chat or mail service finds a mention, a link or markup."""
    return _LINKING.sub(_JOINER, text.translate(_FULL_WIDTH))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~|$#]", r"\\\g<0>", _LINKING.sub(_JOINER, one_line(text)))


def _headed(heading: str, counts: dict[str, int]) -> str:
    return f"{heading} ({', '.join(f'{name} {count:,}' for name, count in counts.items())})"


def _link(page: str, id_: str) -> str:
    found = re.fullmatch(r"(j-)?[0-9a-f]{10,}", id_)
    return f"{page}/{'judgments' if found[1] else 'findings'}/{id_}" if found else ""


def _finding(finding: NewItem) -> str:
    status = "" if finding["status"] == "open" else f" (now {finding['status']})"
    said, text = one_line(finding["summary"], 200), one_line(finding["text"] or "", 80)
    quoted = "" if text.rstrip("…") in said else f" “{text}”"
    return f"Finding {finding['id']}, {finding['rule']}{status}:{quoted} {said}"


def _decision(decision: DecidedItem) -> str:
    what = ", ".join(filter(None, [decision["id"], decision["rule"]]))
    about = f": “{one_line(decision['text'], 80)}”" if decision["text"] else ""
    reason = f": {one_line(decision['reason'], 100)}" if decision["reason"] else ""
    noun = "Judgment" if decision["id"].startswith("j-") else "Finding"
    return f"{noun} {what}{about} {decision['kind']} by {one_line(decision['by'] or 'someone', 60)}{reason}"


def _hindrances(daemon: DaemonActivity) -> Iterator[str]:
    name = daemon["name"]
    yield from (f"{name}: blocked, {cause}" for cause in daemon["blocked"])
    if daemon["held_back"]:
        yield f"{name}: {daemon['held_back']:,} held back until there is room in its queue"
    if daemon["failed_runs"]:
        yield f"{name}: {daemon['failed_runs']:,} of its runs failed"


def _quiet(daemon: DaemonActivity) -> str:
    when = f" (last run {local(daemon['last_run_at'])})" if daemon["last_run_at"] else ""
    return f"{daemon['name']}: {daemon['quiet_because']}{when}"
