"""The log's format. The chain holds only salted digests of what may be personal, with the clear
values beside them, so that a value can be erased and the chain still verify."""

import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from daemons.model.codec import canonical, digest
from daemons.model.fragment import Props, Ref

LOG = Ref("Log", "log")
VERSION = 1
GENESIS = "0" * 64
SEALED = ("actor", "reason", "payload")
CHAINED = ("version", "seq", "previous", "at", "kind", "subject", *(f"{key}_digest" for key in SEALED))


def event_ref(seq: int) -> Ref:
    return Ref("Event", f"event:{seq}")


def timestamp(moment: datetime) -> str:
    """How every stored time is written. Such strings sort as their times do."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def next_event(head: Mapping[str, Any], at: str, kind: str, subject: str, clear: Mapping[str, str]) -> Props:
    """The event after `head`. `clear` has a text for each of `SEALED`."""
    event: Props = {"version": VERSION, "seq": head["seq"] + 1, "previous": head["hash"]}
    event |= {"at": at, "kind": kind, "subject": subject}
    for key in SEALED:
        salt = secrets.token_hex(16)
        event |= {key: clear[key], f"{key}_salt": salt, f"{key}_digest": seal(salt, clear[key])}
    return event | {"hash": link_hash(event)}


def seal(salt: str, value: str) -> str:
    return digest(f"{salt}:{value}")


def link_hash(event: Mapping[str, Any]) -> str:
    return digest(canonical({key: event.get(key) for key in CHAINED}))
