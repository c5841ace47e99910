"""A loopback TCP proxy in front of Neo4j. It lets a fault strike at a chosen point of the conversation."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit
from weakref import WeakSet

# Bolt's COMMIT message, in its chunk.
COMMIT = b"\x00\x02\xb0\x12\x00\x00"
# Every logged write sends an event, and only an event has this key.
LOGGED = b"payload_digest"


@dataclass
class Trap:
    """Springs once, on the request that comes `skip` after the first to hold `marker`."""

    action: Callable[[], object]
    marker: bytes = b""
    skip: int = 0
    sprung: threading.Event = field(default_factory=threading.Event)

    def is_due(self, request):
        if self.marker not in request:
            return False
        self.marker, self.skip = b"", self.skip - 1
        return self.skip < 0


@dataclass
class Cut:
    """Closes the connection at the commit of a write that holds `marker`, after `skip` have gone through."""

    delivered: bool
    """Whether Neo4j gets the commit, so that only its reply is lost."""
    skip: int = 0
    marker: bytes = LOGGED
    sprung: threading.Event = field(default_factory=threading.Event)


class Proxy:
    def __init__(self, uri):
        self.target, self.trap, self.cut, self.requests = uri, None, None, 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._turn, self._clients = threading.Lock(), WeakSet()
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        _in_background(self._accept)

    def close(self):
        _close(self._listener)

    def drop(self):
        """Ends the connections that are open."""
        for client in list(self._clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                _in_background(self._relay, self._listener.accept()[0])

    def _relay(self, client):
        target, muted, marked = urlsplit(self.target), threading.Event(), False
        self._clients.add(client)
        with client, suppress(OSError), socket.create_connection((target.hostname, target.port)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            _in_background(_replies, server, client, muted)
            try:
                while request := client.recv(1 << 16):
                    marked |= bool((cut := self.cut) and cut.marker in request)
                    if marked and request.endswith(COMMIT):
                        marked = False
                        if cut := self._cut_due():
                            muted.set()
                            cut.sprung.set()
                            if not cut.delivered:
                                return
                    server.sendall(request)
                    if trap := self._trap_due(request):
                        trap.action()
                        trap.sprung.set()
            finally:
                _close(server)

    def _cut_due(self):
        with self._turn:
            if cut := self.cut:
                cut.skip -= 1
                if cut.skip < 0:
                    self.cut = None
                    return cut
            return None

    def _trap_due(self, request):
        with self._turn:
            self.requests += 1
            if (trap := self.trap) and trap.is_due(request):
                self.trap = None
                return trap
            return None


def _replies(server, client, muted):
    with suppress(OSError):
        while (reply := server.recv(1 << 16)) and not muted.is_set():
            client.sendall(reply)
    with suppress(OSError):
        client.shutdown(socket.SHUT_RDWR)


def _close(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()
