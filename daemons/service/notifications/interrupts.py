"""The three things worth interrupting a person for: stopped or silent, contested, irreversible."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from daemons.model.chain import payload_of
from daemons.model.events import timestamp
from daemons.model.fragment import Props, Ref
from daemons.model.vocabulary import JUDGMENT
from daemons.review.daemon_state import ACTIVE, paused_itself, state_of
from daemons.service.log.reading import telling_events
from daemons.service.scheduling.triggers import next_due
from daemons.store.reader import Reader
from daemons.terminal import one_line
from daemons.workspace import Workspace

# A run that is due may still be waiting behind the others.
_GRACE = timedelta(minutes=10)
_QUOTED = 200
KINDS = ["daemon.paused", "rule.paused", "graph.purged"]
"""The events that may interrupt. So may any other that is contested."""
LOG_CHECK = Ref("Outbox", "outbox:log-check")
"""Has `broken_at` and `fault` while the log is known to be broken."""


@dataclass(frozen=True)
class Interrupt:
    cause: str
    """`stopped`, `silent`, `contested`, `purged`, `broken-log` or `unsettled`."""
    subject: str
    at: str
    """For a condition, when it began, which tells one spell of it from the next."""
    text: str
    event: int | None = None
    """`None` for a condition, which no event records."""
    rule: str | None = None
    """Set where only one of a daemon's rules has stopped."""

    @property
    def topic(self) -> str:
        return f"{self.cause}:{self.subject}"


def logged(reader: Reader, after: int, until: int) -> list[Interrupt]:
    return list(filter(None, map(of_event, telling_events(reader, after, until, KINDS))))


def of_event(event: Props) -> Interrupt | None:
    payload, kind, subject = payload_of(event), event["kind"], one_line(event["subject"], _QUOTED)
    actor = one_line(event["actor"] or "Someone", _QUOTED)
    why = f" Reason: {one_line(event['reason'], _QUOTED)}" if event["reason"] else ""
    rule = payload.get("rule") if kind == "rule.paused" else None
    if payload.get("contested") is True:
        whose = one_line(payload.get("decided_by") or "someone else", _QUOTED)
        what = str(kind).partition(".")[0]
        cause, text = "contested", f"{actor} contested the decision of {whose} on {what} {subject}.{why}"
    elif kind == "daemon.paused" and payload.get("cause") in ("rejections", "failures"):
        cause, text = "stopped", f"{subject} has paused itself, and waits for daemons resume {subject}.{why}"
    elif kind == "rule.paused":
        name = one_line(rule or "", _QUOTED)
        cause, text = "stopped", f"{subject} has paused its rule {name} until daemons resume {subject}.{why}"
    elif kind == "graph.purged":
        whose = one_line(", ".join(map(str, payload.get("daemons") or ["the daemons"])), _QUOTED)
        cause, text = "purged", f"{actor} purged the output of {whose}, which cannot be undone.{why}"
    else:
        return None
    return Interrupt(cause, subject, str(event["at"]), text, event["seq"], rule)


def is_pending(reader: Reader, interrupt: Interrupt) -> bool:
    """False once the daemon has been resumed, the agent revoked, or the dispute heard."""
    if interrupt.cause == "stopped":
        state = state_of(reader, interrupt.subject)
        if "revoked_at" in state:
            return False
        if interrupt.rule:
            return interrupt.rule in state.get("rules_paused", ())
        return paused_itself(state)
    if interrupt.subject.startswith("j-"):
        return "disputed_by" in (reader.node(Ref(JUDGMENT, interrupt.subject)) or {})
    return True


def unsettled(reader: Reader) -> list[Interrupt]:
    """The judgments whose outcome is reported. They are for the digest, and interrupt nobody."""
    return [
        Interrupt(
            "unsettled", id_, at, f"The outcome of judgment {id_} is reported, and waits to be settled."
        )
        for id_, at in reader.rows("reported_judgments")
    ]


def conditions(reader: Reader, workspace: Workspace, awake_since: datetime | None = None) -> list[Interrupt]:
    """The conditions that hold now. Silence before `awake_since` is not held against a daemon."""
    found = list(_silent(reader, workspace, awake_since))
    if "fault" in (check := reader.node(LOG_CHECK) or {}):
        found.append(broken_log(check["fault"], check["broken_at"]))
    return found


def broken_log(fault: str, at: str) -> Interrupt:
    text = f"The log does not verify: {one_line(fault, _QUOTED).rstrip('.')}. See daemons log verify."
    return Interrupt("broken-log", "log", at, text)


def _silent(reader: Reader, workspace: Workspace, awake_since: datetime | None) -> Iterator[Interrupt]:
    for name in (daemon.name for daemon in workspace.daemons):
        state = state_of(reader, name)
        if state["state"] != ACTIVE or not (last := state.get("last_run_at")):
            continue
        start = datetime.fromisoformat(max(last, timestamp(awake_since) if awake_since else last))
        if is_overdue(workspace, name, start):
            yield Interrupt(
                "silent", name, last, f"{name} has not run since {local(last)}. See daemons status."
            )


def is_overdue(workspace: Workspace, daemon: str, last_heard: datetime) -> bool:
    schedule = workspace.settings.schedule(daemon)
    second_missed = next_due(daemon, schedule, next_due(daemon, schedule, last_heard))
    return workspace.clock() > second_missed + timedelta(seconds=schedule.time_limit) + _GRACE


def local(at: str) -> str:
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M %Z}"
