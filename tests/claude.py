"""A loopback server that speaks the Messages API, for the real SDK to talk to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-ant-test-not-a-real-key"
USAGE = {
    "input_tokens": 100,
    "output_tokens": 20,
    "cache_creation_input_tokens": 300,
    "cache_read_input_tokens": None,
}


def message(text, stop_reason="end_turn"):
    body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude-test", "usage": USAGE}
    return 200, body | {"content": [{"type": "text", "text": text}], "stop_reason": stop_reason}, {}


def says(verdict, **more):
    def reply(request):
        fields = request["output_config"]["format"]["schema"]["properties"]
        answer = {"verdict": verdict, "reason": "It reads so.", "claims": ["c1"]}
        offered = {"residue": "none", "premise": ""} | more
        return message(json.dumps(answer | {key: offered[key] for key in offered if key in fields}))

    return reply


def error(status, type_, said, code=None, **headers):
    details = {"details": {"error_code": code}} if code else {}
    return status, {"type": "error", "error": {"type": type_, "message": said} | details}, headers


class Claude(ThreadingHTTPServer):
    """Gives the replies of `script` in turn, and the last one from then on. `None` hangs up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.script = [], [says("yes")]
        self.environment = {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "ANTHROPIC_API_KEY": KEY,
        }
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def next_reply(self, request):
        self.requests.append(request)
        reply = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return reply(request) if callable(reply) else reply


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        assert (self.path, self.headers["authorization"]) == ("/v1/messages", f"Bearer {KEY}")
        reply = self.server.next_reply(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        if reply is None:
            return
        status, body, headers = reply
        kind, data = ("text/html", body) if isinstance(body, str) else ("application/json", json.dumps(body))
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (
                {"content_type": kind, "content_length": len(data.encode())} | headers
            ).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            self.wfile.write(data.encode())

    def log_message(self, *_):
        pass
