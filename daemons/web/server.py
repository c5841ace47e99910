"""Serves the application from a thread, beside the scheduler."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from daemons.api import Client
from daemons.errors import DaemonsError
from daemons.web.app import create_app


@contextmanager
def serving(client: Client, port: int | None = None) -> Iterator[str]:
    """Gives the address. A `port` that is asked for must be free; the usual one gives way to any other."""
    web = client.reviewers.web
    with _listening(web.host, web.port if port is None else port, insist=port is not None) as listener:
        # An access log would hold the tokens of sign-in links.
        config = uvicorn.Config(
            create_app(client),
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
        address = client.reviewers.served_on(listener.getsockname()[1])
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()


def _listening(host: str, port: int, *, insist: bool) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE and not insist:
            return _listening(host, 0, insist=True)
        raise DaemonsError(
            f"the web page cannot be served on {host}, port {port}: {error.strerror}"
        ) from error
