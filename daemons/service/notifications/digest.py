"""What happened in a period and how things stand, as plain data of bounded size."""

from collections import Counter, deque
from datetime import datetime, timedelta
from typing import cast

from typing_extensions import TypedDict

from daemons.model.actor import Machine, folded, parse_actor
from daemons.model.chain import payload_of
from daemons.model.events import timestamp
from daemons.model.fragment import Props
from daemons.review import lookup
from daemons.review.daemon_state import state_of
from daemons.service.log.reading import last_event, last_event_before, telling_events
from daemons.service.notifications import interrupts
from daemons.service.notifications.log_watch import HEAD_LOST
from daemons.service.notifications.page_address import page_address
from daemons.store.reader import Reader
from daemons.store.rows import native
from daemons.workspace import Workspace

SHOWN = 10
_DECIDED = ("accepted", "confirmed", "rejected", "undone", "reopened", "snoozed", "noted")
_CLOSED = [f"finding.{kind}" for kind in ("expired", "resolved", "invalidated", "withdrawn")]
_READ = [*(f"finding.{kind}" for kind in _DECIDED), "run.committed", "run.finished", *interrupts.KINDS]


class InterruptItem(TypedDict):
    cause: str
    subject: str
    at: str
    text: str
    event: int | None


class Interrupts(TypedDict):
    count: int
    items: list[InterruptItem]


class NewItem(TypedDict):
    id: str
    daemon: str
    rule: str
    summary: str
    status: str | None
    text: str | None


class NewFindings(TypedDict):
    count: int
    by_daemon: dict[str, int]
    items: list[NewItem]


class DecidedItem(TypedDict):
    id: str
    kind: str
    rule: str | None
    at: str
    by: str | None
    reason: str | None
    text: str | None
    """The words of the finding's first claim."""


class KindCounts(TypedDict):
    count: int
    by_kind: dict[str, int]


class DecidedFindings(KindCounts):
    items: list[DecidedItem]


class Assigned(TypedDict):
    assignee: str
    count: int
    items: list[NewItem]


class DaemonActivity(TypedDict):
    name: str
    state: str
    last_run_at: str | None
    new: int
    waiting: int
    held_back: int
    failed_runs: int
    blocked: list[str]
    unchecked: list[str]
    quiet_because: str | None


class Digest(TypedDict):
    since: str
    until: str
    last_event: int
    page: str
    """The address of the web page."""
    interrupts: Interrupts
    new: NewFindings
    decided: DecidedFindings
    closed: KindCounts
    waiting: int
    assigned: list[Assigned]
    """What waits for each person."""
    daemons: list[DaemonActivity]


def digest_of(workspace: Workspace, since: datetime | None = None, *, after: int | None = None) -> Digest:
    """The last 24 hours by default. `after` is the `last_event` of a digest that this one continues."""
    now = workspace.clock()
    start = since or now - timedelta(days=1)

    def read(reader: Reader) -> Digest:
        head = last_event(reader)
        first = last_event_before(reader, start) if after is None or after > head else after
        tally = _Tally(reader, first, head)
        waiting = {row["daemon"]: row["waiting"] for row in reader.rows("finding_counts", now=timestamp(now))}
        conditions = _conditions(reader, workspace)
        pending = [one for one in tally.interrupts.values() if interrupts.is_pending(reader, one)]
        needing = [*conditions, *reversed(pending), *interrupts.unsettled(reader)]
        return {
            "since": timestamp(start),
            "until": timestamp(now),
            "last_event": head,
            "page": page_address(workspace.home, workspace.settings.web),
            "interrupts": {
                "count": len(needing),
                "items": [_item(one) for one in needing[:SHOWN]],
            },
            "new": {"count": tally.new.total(), "by_daemon": dict(tally.new), "items": tally.heaviest},
            "decided": {**_counted(tally.decided), "items": list(tally.decisions)},
            "closed": _counted(tally.closed),
            "waiting": sum(waiting.values()),
            "assigned": _by_assignee(reader.records("assigned", now=timestamp(now))),
            "daemons": [
                _daemon(state_of(reader, d.name), tally, waiting.get(d.name, 0)) for d in workspace.daemons
            ],
        }

    return workspace.database.read(read)


class _Tally:
    """What daemons raise and close grows with the graph, so the database counts that."""

    def __init__(self, reader: Reader, after: int, until: int) -> None:
        ((groups, heaviest),) = reader.rows("new_findings", after=after, until=until, limit=SHOWN)
        self.heaviest: list[NewItem] = [cast("NewItem", native(finding)) for finding in heaviest]
        self.new: Counter[str] = Counter()
        for group in groups:
            self.new[str(payload_of(group).get("daemon", "unknown"))] += group["count"]
        closed = reader.rows("event_counts", after=after, until=until, kinds=_CLOSED)
        self.closed = Counter({kind.removeprefix("finding."): count for kind, count in closed})
        self.decided: Counter[str] = Counter()
        self.committed: Counter[str] = Counter()
        self.failed: Counter[str] = Counter()
        self.decisions: deque[DecidedItem] = deque(maxlen=SHOWN)
        self.interrupts: dict[object, interrupts.Interrupt] = {}
        for event in telling_events(reader, after, until, _READ):
            if found := interrupts.of_event(event):
                # A daemon's latest pause, or a judgment's latest dispute, is the only one that can stand.
                lasting = found.cause == "stopped" or found.subject.startswith("j-")
                self.interrupts[(found.topic, found.rule) if lasting else found.event] = found
            self._count(event, payload_of(event))
        texts = lookup.first_texts(reader, [decision["id"] for decision in self.decisions])
        for decision in self.decisions:
            decision["text"] = texts.get(decision["id"])

    def _count(self, event: Props, payload: Props) -> None:
        about, _, kind = str(event["kind"]).partition(".")
        if about == "finding" and kind in _DECIDED and not _is_seen_again(event):
            self.decided[kind] += 1
            id_, at, by, reason = (event[key] for key in ("subject", "at", "actor", "reason"))
            self.decisions.append(
                DecidedItem(
                    id=id_, kind=kind, rule=payload.get("rule"), at=at, by=by, reason=reason, text=None
                )
            )
        elif about == "judgment" and "status" in payload:
            self.decided["settled"] += 1
            id_, at, by = (event[key] for key in ("subject", "at", "actor"))
            result = f"settled as {payload.get('outcome') or payload['status']}"
            self.decisions.append(
                DecidedItem(id=id_, kind=result, rule=None, at=at, by=by, reason=None, text=None)
            )
        elif event["kind"] == "run.committed":
            self.committed[event["subject"]] += 1
        elif event["kind"] == "run.finished" and payload.get("outcome") in ("failed", "refused"):
            self.failed[event["subject"]] += 1


def _by_assignee(findings: list[Props]) -> list[Assigned]:
    groups: dict[str, Assigned] = {}
    for finding in findings:
        name = str(finding.pop("assignee"))
        group = groups.setdefault(folded(name), {"assignee": name, "count": 0, "items": []})
        group["count"] += 1
        group["items"] += [cast("NewItem", finding)] * (group["count"] <= SHOWN)
    return [groups[name] for name in sorted(groups)]


def _item(one: interrupts.Interrupt) -> InterruptItem:
    return {"cause": one.cause, "subject": one.subject, "at": one.at, "text": one.text, "event": one.event}


def _is_seen_again(event: Props) -> bool:
    return event["kind"] == "finding.reopened" and isinstance(parse_actor(str(event["actor"])), Machine)


def _counted(kinds: Counter[str]) -> KindCounts:
    return {"count": kinds.total(), "by_kind": dict(kinds.most_common())}


def _conditions(reader: Reader, workspace: Workspace) -> list[interrupts.Interrupt]:
    found = interrupts.conditions(reader, workspace)
    if all(one.cause != "broken-log" for one in found) and not workspace.anchor.may_advance(reader):
        found.append(interrupts.broken_log(HEAD_LOST, timestamp(workspace.clock())))
    return found


def _daemon(state: Props, tally: _Tally, waiting: int) -> DaemonActivity:
    name = state["name"]
    why = state.get("last_reason", "it has never run")
    if state["state"] == "paused":
        why = f"paused: {state.get('paused_reason') or 'a person paused it'}"
    quiet = state["state"] == "paused" or not (tally.new[name] or tally.committed[name])
    return {
        "name": name,
        "state": state["state"],
        "last_run_at": state.get("last_run_at"),
        "new": tally.new[name],
        "waiting": waiting,
        "held_back": state.get("held_back", 0),
        "failed_runs": tally.failed[name],
        "blocked": state.get("blocked", []),
        "unchecked": state.get("unchecked", []),
        "quiet_because": why if quiet else None,
    }
