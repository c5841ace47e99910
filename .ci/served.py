"""Waits for the `daemons serve` of DAEMONS_HOME to be healthy, then asks it for a file and a page."""

import os
from http.client import HTTPConnection
from pathlib import Path

from tenacity import retry, stop_after_delay, wait_fixed


def expect(path: str, status: int, text: str) -> None:
    port = int(Path(os.environ["DAEMONS_HOME"], "web-port").read_text())
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    connection.request("GET", path)
    response = connection.getresponse()
    body = response.read().decode()
    if response.status != status or text not in body:
        raise RuntimeError(f"{path} gave {response.status}: {body[:500]}")
    print(path, status)


retry(stop=stop_after_delay(120), wait=wait_fixed(0.2), reraise=True)(expect)("/healthz", 200, "running")
expect("/static/base.css", 200, "body")
expect("/", 401, "<form")
