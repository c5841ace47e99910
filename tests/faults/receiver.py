"""A webhook's receiver on loopback. It lets a fault strike between a post and its answer."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

SECRET = "whsec_" + "soak" * 8


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.taken, self.trap = [], None
        self.settings = (
            f"[[notify.webhooks]]\nurl = 'http://127.0.0.1:{self.server_port}'\nsecret = '{SECRET}'\n"
        )
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        try:
            event = Webhook(SECRET).verify(body, self.headers)["data"]
        except WebhookVerificationError:
            # The sender's clock has jumped, or it died before it had sent the body.
            return self._answer(400)
        fate = "answered"
        if (trap := receiver.trap) and trap.is_due(body):
            receiver.trap, fate = None, trap.action()
            trap.sprung.set()
        if fate in ("answered", "taken in silence"):
            receiver.taken.append((event["seq"], self.headers["webhook-id"]))
        if fate in ("answered", "refused"):
            self._answer(204 if fate == "answered" else 503)
        return None

    def _answer(self, status):
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()

    def log_message(self, *_):
        pass
