"""A digest in words: one outline, set as Markdown or as a notification."""

import re
from collections.abc import Iterator

from daemons.notifications.digest import DaemonActivity, DecidedItem, Digest, NewItem
from daemons.notifications.interrupts import local
from daemons.terminal import one_line

_WIDTH = 400
# Renderers make links and mentions of bare text too, and no escape stops that.
_LINKING = re.compile(r"(?<=[@#])(?=\S)|(?<=:)(?=[^\s\d])|(?<=\w\.)(?=[^\W\d])")
_JOINER = "\u2060"
# Each service has a markup and an escape of its own. None acts on the full-width forms.
_FULL_WIDTH = {ord(mark): ord(mark) + 0xFEE0 for mark in "@#<>[]*_~`|\\&"}


def title(digest: Digest) -> str:
    return f"Digest, {local(digest['since'])} to {local(digest['until'])}"


def summary(digest: Digest) -> str:
    new, decided, closed = digest["new"]["count"], digest["decided"]["count"], digest["closed"]["count"]
    return f"{new:,} new, {decided:,} decided, {closed:,} closed. {digest['waiting']:,} in the queue."


def sections(digest: Digest) -> list[tuple[str, list[str]]]:
    """Headings with their lines, which are plain text. Empty sections are left out."""
    daemons, new, decided, urgent = digest["daemons"], digest["new"], digest["decided"], digest["interrupts"]
    outline = {
        "Needs a person": _listed(urgent["count"], [one["text"] for one in urgent["items"]]),
        _headed("New", new["by_daemon"]): _listed(new["count"], list(map(_finding, new["items"]))),
        _headed("Decided", decided["by_kind"]): _listed(
            decided["count"], list(map(_decision, decided["items"]))
        ),
        "Closed without a decision": [f"{n:,} {kind}" for kind, n in digest["closed"]["by_kind"].items()],
        "Blocked or held back": [line for daemon in daemons for line in _hindrances(daemon)],
        "Quiet": [_quiet(daemon) for daemon in daemons if daemon["quiet_because"]],
        "Not checked": [f"{d['name']}: {'; '.join(d['unchecked'])}" for d in daemons if d["unchecked"]],
    }
    return [(head, [one_line(line, _WIDTH) for line in lines]) for head, lines in outline.items() if lines]


def as_markdown(digest: Digest) -> str:
    parts = [f"# {title(digest)}", summary(digest)]
    for heading, lines in sections(digest):
        parts += [f"## {_escaped(heading)}", "\n".join(f"- {_escaped(line)}" for line in lines)]
    return "\n\n".join(parts) + "\n"


def as_notification(digest: Digest) -> str:
    parts = ["\n".join([heading, *(f"- {line}" for line in lines)]) for heading, lines in sections(digest)]
    return "\n\n".join([summary(digest), *parts])


def defused(text: str) -> str:
    """Text in which no chat or mail service finds a mention, a link or markup."""
    return _LINKING.sub(_JOINER, text.translate(_FULL_WIDTH))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~|$#]", r"\\\g<0>", _LINKING.sub(_JOINER, one_line(text)))


def _headed(heading: str, counts: dict[str, int]) -> str:
    return f"{heading} ({', '.join(f'{name} {count:,}' for name, count in counts.items())})"


def _listed(count: int, lines: list[str]) -> list[str]:
    more = count - len(lines)
    return lines + ([f"{more:,} {'more' if lines else 'since purged'}"] if more > 0 else [])


def _finding(finding: NewItem) -> str:
    status = "" if finding["status"] == "open" else f" (now {finding['status']})"
    said, text = one_line(finding["summary"], 200), one_line(finding["text"] or "", 80)
    quoted = "" if text.rstrip("…") in said else f" “{text}”"
    return f"Finding {finding['id']}, {finding['rule']}{status}:{quoted} {said}"


def _decision(decision: DecidedItem) -> str:
    what = " ".join(filter(None, [decision["id"], decision["rule"] and f"({decision['rule']})"]))
    reason = f": {one_line(decision['reason'], 100)}" if decision["reason"] else ""
    noun = "Judgment" if decision["id"].startswith("j-") else "Finding"
    return f"{noun} {what} {decision['kind']} by {one_line(decision['by'] or 'someone', 60)}{reason}"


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
