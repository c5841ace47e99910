"""Delivers each interrupt, each day's digest and each event once: as chores of `serve`, or after a run."""

import logging
import secrets
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

from daemons.gate.transaction import Transaction
from daemons.model.events import timestamp
from daemons.model.fragment import Props, Ref
from daemons.service.log.reading import following, last_event, last_event_before
from daemons.service.notifications import interrupts
from daemons.service.notifications.destinations import SEND_SECONDS, Destination, Home, Undelivered, Webhook
from daemons.service.notifications.digest import digest_of
from daemons.service.notifications.interrupts import Interrupt
from daemons.service.notifications.log_watch import COURIER, glance_at_log, verify_log
from daemons.service.scheduling.leader import Leader
from daemons.service.scheduling.triggers import every
from daemons.store.reader import Reader
from daemons.workspace import Workspace

_HOLD_MILLISECONDS = 2 * SEND_SECONDS * 1000
# The place in the log is saved this often when nothing interrupts, so that looking stays cheap.
_STRIDE = 1000
# So many events are posted under one hold, which is also the most that a crash can repeat.
_EVENTS_AT_ONCE, _POSTING_SECONDS = 100, 5
_DAY = timedelta(days=1)
_log = logging.getLogger(__name__)
_LOOK_SECONDS = 3
_FIRST_WAIT, _LONGEST_WAIT = timedelta(seconds=2), timedelta(minutes=5)
_ASLEEP = timedelta(minutes=2)


class Courier:
    """Takes a hold on the outbox, sends outside any transaction, and then records what was sent.

    The outbox is in the graph, so that it outlasts a process and binds all of them.
    """

    def __init__(self, workspace: Workspace, destination: Destination | Webhook) -> None:
        self._workspace, self._destination = workspace, destination
        self._ref, self._holder = Ref("Outbox", f"outbox:{destination.key}"), secrets.token_hex(8)
        self._write = partial(workspace.gate.write, COURIER)

    def send_next(self, awake_since: datetime | None = None) -> bool:
        """Sends an interrupt, or some events. `False` if none is due, or another process is at it."""
        box = self._box()
        if isinstance(self._destination, Webhook):
            return self._post_events(self._destination, box)
        head, due = self._workspace.database.read(lambda reader: self._due(reader, box, awake_since))
        if due is None:
            if not 0 <= head - box["after"] < _STRIDE and self._hold(box):
                self._release({"after": head})
            return False
        if not self._hold(box):
            return False
        sent: Props = {}
        try:
            self._destination.interrupt(due)
            sent = _having_told(box, due)
        finally:
            self._release(sent)
        return True

    def _post_events(self, webhook: Webhook, box: Props) -> bool:
        events, _ = self._workspace.database.read(lambda r: following(r, box["after"], _EVENTS_AT_ONCE))
        if not events or not self._hold(box):
            return False
        sent, end = {}, time.monotonic() + _POSTING_SECONDS
        try:
            for event in events:
                webhook.post(event)
                sent = {"after": event["seq"]}
                if time.monotonic() > end:
                    break
        finally:
            self._release(sent)
        return True

    def send_digest(self) -> bool:
        """Sends one if its time has passed since the last, however many days that was."""
        if isinstance(self._destination, Webhook):
            return False
        box, now = self._box(), self._workspace.clock()
        due = datetime.combine(now.date(), self._workspace.settings.notify.digest_at, now.tzinfo)
        if box["digest_at"] >= timestamp(due if due <= now else due - _DAY):
            return False
        last = datetime.fromisoformat(box["digest_at"])
        since = last if "digest_after" in box else min(last, now - _DAY)
        digest = digest_of(self._workspace, since, after=box.get("digest_after"))
        if not self._hold(box):
            return False
        sent: Props = {}
        try:
            self._destination.digest(digest)
            sent = {"digest_at": digest["until"], "digest_after": digest["last_event"]}
        finally:
            self._release(sent)
        return True

    def _due(self, reader: Reader, box: Props, awake_since: datetime | None) -> tuple[int, Interrupt | None]:
        head = last_event(reader)
        conditions = interrupts.conditions(reader, self._workspace, awake_since)
        untold = [one for one in conditions if f"{one.topic} {one.at}" not in box.get("told", ())]
        return head, next(iter(untold or interrupts.logged(reader, box["after"], head)), None)

    def _box(self) -> Props:
        return self._workspace.database.read(lambda r: r.node(self._ref)) or self._write(self._enrol)

    def _enrol(self, tx: Transaction) -> Props:
        """A new destination hears of nothing from before the settings were saved, or over a day old."""
        if box := tx.reader.node(self._ref):
            return box
        settings = self._workspace.home / "daemons.toml"
        saved = datetime.fromtimestamp(settings.stat().st_mtime, UTC) if settings.exists() else tx.now
        start = min(max(saved, tx.now - _DAY), tx.now)
        after = last_event_before(tx.reader, start)
        box = {"name": self._destination.name, "after": after, "digest_at": timestamp(start)}
        tx.keep(self._ref, box)
        return box

    def _hold(self, seen: Props) -> bool:
        """Fails if the outbox has changed since it was `seen`, for what was due may have been sent."""

        def take(tx: Transaction) -> bool:
            box = tx.reader.node(self._ref) or {}
            left = box.get("held_until", 0) - tx.server_clock
            if box != seen or (box.get("holder") != self._holder and 0 < left <= _HOLD_MILLISECONDS):
                return False
            tx.keep(self._ref, {"holder": self._holder, "held_until": tx.server_clock + _HOLD_MILLISECONDS})
            return True

        return self._write(take)

    def _release(self, progress: Props) -> None:
        def release(tx: Transaction) -> None:
            if (tx.reader.node(self._ref) or {}).get("holder") == self._holder:
                tx.keep(self._ref, progress | {"holder": None, "held_until": None})

        self._write(release)


def _having_told(box: Props, interrupt: Interrupt) -> Props:
    if interrupt.event is not None:
        return {"after": interrupt.event}
    others = [mark for mark in box.get("told", ()) if not mark.startswith(f"{interrupt.topic} ")]
    return {"told": [*others, f"{interrupt.topic} {interrupt.at}"]}


def deliver_pending(workspace: Workspace, destinations: Sequence[Destination | Webhook]) -> list[str]:
    """One try at all that is pending, for all destinations at once. Says which did not take theirs."""

    def drain(courier: Courier) -> str | None:
        try:
            while courier.send_next():
                pass
        except Undelivered as error:
            return str(error)
        return None

    if not destinations:
        return []
    glance_at_log(workspace)
    with ThreadPoolExecutor(len(destinations)) as pool:
        return list(filter(None, pool.map(drain, [Courier(workspace, one) for one in destinations])))


def add_notifying(
    service: Leader, workspace: Workspace, receivers: Sequence[Destination | Webhook], stop: threading.Event
) -> None:
    destinations: list[Destination | Webhook] = [Home(workspace.home), *receivers]
    for destination in destinations:
        round_ = Round(workspace, destination, stop)
        service.add_chore(f"delivery to {destination.name}", every(_LOOK_SECONDS), round_)
    service.add_chore("log head", every(10), partial(glance_at_log, workspace))
    service.add_chore("log verify", every(24 * 3600), partial(verify_log, workspace))


class Round:
    """One destination's deliveries, with waits that double while it is down."""

    def __init__(
        self, workspace: Workspace, destination: Destination | Webhook, stop: threading.Event
    ) -> None:
        self._courier, self._clock, self._stop = Courier(workspace, destination), workspace.clock, stop
        self._awake_since = self._last = self._not_before = workspace.clock()
        self._wait = _FIRST_WAIT

    def __call__(self) -> None:
        now = self._clock()
        if abs(now - self._last) > _ASLEEP:
            # After a standby or a suspended machine, the daemons are only now being run again.
            self._awake_since = self._not_before = now
        if now >= self._not_before:
            self._deliver()
        self._last = self._clock()

    def _deliver(self) -> None:
        try:
            while not self._stop.is_set() and self._courier.send_next(self._awake_since):
                pass
            if not self._stop.is_set():
                self._courier.send_digest()
        except Undelivered as error:
            _log.warning("%s. Trying again in %d s.", error, self._wait.total_seconds())
            self._not_before, self._wait = self._clock() + self._wait, min(2 * self._wait, _LONGEST_WAIT)
        else:
            self._wait = _FIRST_WAIT
