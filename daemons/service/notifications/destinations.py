"""The places that hear of interrupts and digests: Apprise addresses and the home. Webhooks hear all."""

import json
import logging
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from daemons.errors import BadInput, DaemonsError
from daemons.model.codec import digest as hashed
from daemons.model.fragment import Props
from daemons.service.notifications import digest_text
from daemons.service.notifications.digest import Digest
from daemons.service.notifications.interrupts import Interrupt
from daemons.settings import Settings, serving

_log = logging.getLogger(__name__)
SEND_SECONDS = 30
Describe = Callable[[Props], Mapping[str, object]]
"""Gives an event as the HTTP API shows it."""


class Undelivered(DaemonsError):
    """A destination did not take a message. Trying again is safe."""


class Destination(Protocol):
    key: str
    name: str
    """Safe to print."""

    def interrupt(self, interrupt: Interrupt) -> None: ...

    def digest(self, digest: Digest) -> None: ...


class Home:
    """Interrupts go to the scheduler's log, and digests to files."""

    key, name = "home", "the home folder"

    def __init__(self, home: Path) -> None:
        self._folder = home / "digests"

    def interrupt(self, interrupt: Interrupt) -> None:
        _log.warning("Interrupt: %s", interrupt.text)

    def digest(self, digest: Digest) -> None:
        path = self._folder / f"{datetime.fromisoformat(digest['until']).astimezone():%Y-%m-%d}.md"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            # A day that began with a caught-up digest has two.
            with path.open("a", encoding="utf-8") as file:
                file.write(("\n" if file.tell() else "") + digest_text.as_markdown(digest))
        except OSError as error:
            raise Undelivered(f"{path}: {error.strerror}") from error
        _log.info("The digest is in %s", path)


class Address:
    def __init__(self, url: str, place: int) -> None:
        import apprise

        # Apprise's own messages may quote an address.
        logging.getLogger("apprise").disabled = True
        service = apprise.Apprise.instantiate(url)
        if service is None:
            raise BadInput(
                f"daemons.toml: notify.urls: address {place} is not one that Apprise can use. "
                "It is not shown, as it may hold a secret."
            )
        if service.overflow_mode == apprise.OverflowMode.UPSTREAM:
            # A service that refuses a long message would refuse every retry too.
            service.overflow_mode = apprise.OverflowMode.TRUNCATE
        self.key, self.name = hashed(url)[:32], f"address {place} ({service.service_name})"
        self._apprise = apprise.Apprise(service)

    def interrupt(self, interrupt: Interrupt) -> None:
        self._send(f"graph-daemons: {interrupt.cause}", digest_text.defused(interrupt.text), "warning")

    def digest(self, digest: Digest) -> None:
        self._send(f"graph-daemons: {digest_text.title(digest)}", digest_text.as_notification(digest), "info")

    def _send(self, title: str, body: str, kind: str) -> None:
        if not self._apprise.notify(body, title, kind, body_format="text", timeout=SEND_SECONDS):
            raise Undelivered(f"{self.name} in notify.urls did not take the message")


class Webhook:
    """Takes every event of the log, signed as https://www.standardwebhooks.com describes."""

    def __init__(self, settings: serving.Webhook, place: int, describe: Describe) -> None:
        import httpx2
        import standardwebhooks

        # Its messages quote the address.
        logging.getLogger("httpx2").setLevel(logging.WARNING)
        self._url, self._describe = settings.url.get_secret_value(), describe
        self.key, self.name = hashed(f"webhook {self._url}")[:32], f"webhook {place}"
        self._signer = standardwebhooks.Webhook(settings.secret.get_secret_value())
        self._http = httpx2.Client(timeout=SEND_SECONDS / 2)

    def post(self, event: Props) -> None:
        import httpx2

        body = json.dumps({"type": event["kind"], "timestamp": event["at"], "data": self._describe(event)})
        # A number is used again after a restore, and a hash is not.
        id_, now = f"msg_{event['hash']}", datetime.now(UTC)
        headers = {
            "webhook-id": id_,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(id_, now, body),
            "content-type": "application/json",
        }
        try:
            with self._http.stream("POST", self._url, content=body, headers=headers) as answer:
                fault = None if answer.is_success else f"status {answer.status_code}"
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            fault = type(error).__name__
        if fault:
            raise Undelivered(f"{self.name} in notify.webhooks did not take event {event['seq']} ({fault})")


def webhooks(settings: Settings, describe: Describe) -> list[Webhook]:
    """Of two with one address, the last counts."""
    made = (Webhook(one, place, describe) for place, one in enumerate(settings.notify.webhooks, 1))
    return list({one.key: one for one in made}.values())


def addresses(settings: Settings) -> list[Address]:
    """An address that is listed twice counts once."""
    urls = [url.get_secret_value().strip() for url in settings.notify.urls]
    return [Address(url, urls.index(url) + 1) for url in dict.fromkeys(urls)]
