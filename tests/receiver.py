"""A server on loopback that takes posts, as a webhook's receiver or as an address of Apprise's."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
_STATUSES = {"answered": 200, "refused": 503, "redirected": 307}


class Receiver(ThreadingHTTPServer):
    """A post meets a fate: one of `_STATUSES`, or "taken in silence" or "dropped", which get no answer."""

    def __init__(self, *, signed=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.signed, self.up = signed, True
        self.fates = []
        """Those of the next posts."""
        self.trap = None
        """Lets a fault strike between a post and its answer. Its action gives the fate."""
        self.posts, self.taken = [], []
        """Each as its webhook id and its JSON."""
        place = f"127.0.0.1:{self.server_port}/s3cret"
        self.url = f"json://{place}"
        self.settings = f"[[notify.webhooks]]\nurl = 'http://{place}'\nsecret = '{SECRET}'\n"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    @property
    def messages(self):
        return [message for _, message in self.taken[:]]

    @property
    def causes(self):
        return [message["title"].split()[1] for message in self.messages]

    def fate_of(self, body):
        if (trap := self.trap) and trap.is_due(body):
            self.trap, fate = None, trap.action()
            trap.sprung.set()
            return fate
        if self.fates:
            return self.fates.pop(0)
        return "answered" if self.up else "refused"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        try:
            message = Webhook(SECRET).verify(body, self.headers) if receiver.signed else json.loads(body)
        except WebhookVerificationError:
            # The sender's clock has jumped, or it died before it had sent the body.
            self._answer(400)
            return
        post, fate = (self.headers["webhook-id"], message), receiver.fate_of(body)
        receiver.posts.append(post)
        if fate in ("answered", "taken in silence"):
            receiver.taken.append(post)
        if fate in _STATUSES:
            self._answer(_STATUSES[fate])

    def _answer(self, status):
        with suppress(ConnectionError):
            # Apprise wants a 200. A webhook must take any success.
            self.send_response(204 if status == 200 and self.server.signed else status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    def log_message(self, *_):
        pass
