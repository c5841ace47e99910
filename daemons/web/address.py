"""The address of the web page. `serve` leaves its port in the home, for links that commands print."""

from contextlib import suppress
from pathlib import Path

from daemons.settings.web import Web

_FILE = "web-port"


def remember(home: Path, web: Web, port: int) -> str:
    # A home that cannot be written is no reason not to serve.
    with suppress(OSError):
        (home / _FILE).write_text(str(port), encoding="utf-8")
    return _address(web, port)


def last_served(home: Path, web: Web) -> str:
    try:
        return _address(web, int((home / _FILE).read_bytes()))
    except (OSError, ValueError):
        return _address(web, web.port)


def _address(web: Web, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(web.host, web.host)
    return web.url.rstrip("/") if web.url else f"http://{f'[{host}]' if ':' in host else host}:{port}"
