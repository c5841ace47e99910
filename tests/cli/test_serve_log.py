import json
import socket
import subprocess
import sys
from urllib.parse import urlsplit

NOISY = r"""
import contextlib, logging, subprocess, sys, typer, warnings
from daemons.cli.serve_log import logging_as
with contextlib.suppress(typer.Exit), logging_as("json"):
    logging.getLogger("daemons").info("two\nlines \x1b")
    warnings.warn("careful")
    subprocess.run([sys.executable, "-c", r"import os; os.write(2, b'child \xff')"])
    1 / 0
"""


def test_every_line_is_json_down_to_uvicorns_and_the_last_error(world):
    world.configure('[logging]\nformat = "json"')
    world.cypher("CREATE (:DaemonMade:Log {id: 'log', schema_version: 99})")
    refused = json.loads(world.spawn("serve", "--port", 0, code=1).stderr)
    assert (refused["level"], "schema version 99" in refused["message"]) == ("ERROR", True)
    world.emptied().configure("")
    lines = []
    with world.start("serve", "--port", 0, "--log-format", "json") as process:
        try:
            for line in map(json.loads, process.stderr):
                lines.append(line)
                if line["message"].startswith("The web page is at"):
                    port = urlsplit(line["message"].split()[5].rstrip(".")).port
                    with socket.create_connection(("127.0.0.1", port), 60) as client:
                        client.sendall(b"nonsense\r\n\r\n")
                        client.recv(100)
                    process.terminate()
            assert (process.wait(), process.stdout.read()) == (0, "")
        finally:
            process.kill()
    assert all(line.keys() >= {"time", "level", "logger", "message"} for line in lines)
    assert "uvicorn.error" in {line["logger"] for line in lines}
    assert lines[-1]["message"] == "Stopped"


def test_what_is_printed_past_logging_is_json_too():
    ended = subprocess.run([sys.executable, "-c", NOISY], capture_output=True, text=True)
    *lines, last = [json.loads(line) for line in ended.stderr.splitlines()]
    assert lines[0]["message"] == "two\nlines \x1b"
    assert "careful" in lines[1]["message"]
    assert lines[-1]["message"] == "child \ufffd"
    assert "ZeroDivisionError" in last["traceback"]
