"""One tour of every command that prints JSON and of every route. A release and this code both take it."""

import json
import re
import shlex
import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import datetime, timedelta

import httpx2

from tests.claude import Claude, message, says
from tests.compat import promises

SETTINGS = "[nli]\nenabled = false\n"
WITH_CLAUDE = """
[llm]
enabled = true
max_calls_per_day = 2
max_usd_per_day = 5
usd_per_million_input = 3
usd_per_million_output = 15
"""
CLAIMS = """id,text,supports,author,source,doi,colour
tea,Drink more tea.,,North,,,green
colds,Tea cures 40% of colds.,tea,North,A trial of tea,10.5555/tea.1,
warm,Tea is warm.,tea,South,,,
"""
NOTICES = """Record ID,Title,RetractionDate,RetractionDOI,OriginalPaperDOI,RetractionNature,Reason
1,A trial of tea,7/3/2021 0:00,10.5555/notice.1,10.5555/tea.1,Retraction,+Error;
"""
TERMS = (
    "--proposition 'Footfall will rise.' --rationale 'It did elsewhere.' --confidence 0.8 "
    "--falsified-if 'The count shows less.' --source counts --opens {yesterday} --closes {later} "
    "--claim close"
)


class Tour:
    """Notes each answer under its request, in which `{name}` stands for a value that varies."""

    def __init__(self, world):
        self.world, self.environment = world, {}
        today = datetime.now().astimezone().date()
        self.names = {"home": world.home, "yesterday": today - timedelta(1), "later": today + timedelta(30)}
        self._answers = defaultdict(list)

    def cli(self, command, code=0):
        words = [word.format_map(self.names) for word in shlex.split(command)]
        return self.world.cli(*words, code=code, env=self.environment).stdout

    def json(self, command, code=0):
        printed = self.cli(f"{command} --json", code)
        return self.note(f"{command.replace(TERMS, 'TERMS')} -> exit {code}", json.loads(printed or "{}"))

    def http(self, client, request, body=None, status=200):
        method, path = request.format_map(self.names).split()
        answer = client.request(method, path, json=body)
        assert answer.status_code == status, f"{request}: {answer.text}"
        return self.note(f"{request} -> {status}", answer.json())

    def note(self, heading, answer):
        self._answers[heading].append(answer)
        return answer

    def write(self, name, text):
        (self.world.home / name).write_text(text, encoding="utf-8")

    def fields(self):
        found = {heading: promises.fields(*answers) for heading, answers in self._answers.items()}
        self._answers.clear()
        return found


def take(world):
    """The fields that the commands printed and the routes gave, and the OpenAPI document's routes."""
    tour = Tour(world)
    tour.write("daemons.toml", SETTINGS)
    for part in (_review, _files, _judge, _ask_claude, _report):
        part(tour)
    printed = tour.fields()
    with _served(tour) as client:
        documented = promises.routes(client.get("/api/openapi.json").json())
        _call_routes(tour, client)
    answered = tour.fields()
    for part in (_damage, _keep_local_server):
        part(tour)
    return {"json": printed | tour.fields(), "http": answered, "openapi": documented}


def _review(tour):
    tour.names |= {one["rule"]: one["id"] for one in tour.json("demo")["findings"]}
    tour.json("accept {same-claim} --as Ada --dry-run")
    tour.json("show {same-claim}")
    tour.json("accept {same-claim} --as Ada --reason Alike.")
    tour.json("accept {expired} --as Ada --move reaffirm --with valid_until={later}")
    tour.json("undo {expired} --as Ada")
    tour.json("reject {existing-descent} --as Ada --reason No.")
    tour.json("reject {unsupported-value} --as Ada --reason No.")
    tour.json("reopen {unsupported-value} --as Ada")
    tour.json("snooze {sorry-frontier} --as Ada --until 3d")
    tour.json("note {circular-support} --as Ada --text Later.")
    tour.json("show {circular-support}")
    tour.json("queue --snoozed")
    tour.json("accept {existing-descent} --as Ada", 1)
    tour.json("show f-00000000", 2)
    tour.json("queue --no-such-option", 2)


def _files(tour):
    tour.write("tea.csv", CLAIMS)
    tour.write("notices.csv", NOTICES)
    tour.json("import {home}/tea.csv --as Ada")
    (tour.world.home / "tea.csv").unlink()
    tour.write("moved.csv", CLAIMS.replace("is warm", "is hot"))
    tour.write("wrong.json", "{")
    tour.json("import {home}/moved.csv {home}/wrong.json --as Ada --dry-run", 2)
    tour.json("retractions {home}/notices.csv --as Ada")
    tour.json("export")
    tour.json("export --format aif")
    tour.write("debate.json", tour.cli("export"))
    check = "check staleness coherence --file {home}/debate.json"
    tour.json(f"{check} --fail-on any", 1)
    tour.note("check --format sarif", json.loads(tour.cli(f"{check} --format sarif")))
    for command in (check, "queue"):
        header = tour.cli(f"{command} --format csv").splitlines()[0].lstrip("\ufeff")
        tour.note(f"{command} --format csv", dict.fromkeys(header.split(",")))


def _judge(tour):
    tour.json("judgment source add counts --as Bo")
    tour.json("judgment source add claims --as Bo --query 'MATCH (c:Claim) RETURN count(c)'")
    tour.json("judgment source list")
    tour.names["judgment"] = tour.json("judgment create --as Dee --public")["id"]
    tour.json("judgment commit {judgment} --as Dee", 1)
    tour.json(f"judgment edit {{judgment}} --as Dee {TERMS} --fallback claims")
    tour.json("judgment commit {judgment} --as Dee")
    tour.json("judgment append {judgment} --as Dee --text 'Bo counts.'")
    tour.json("judgment observe {judgment} --as Bo --source counts --value 'It rose.'")
    tour.json("judgment settle {judgment} --as Cy --outcome true --reason Counted.")
    tour.json("judgment calibration --as Dee")
    tour.write("judgments.json", json.dumps(tour.json("judgment export --as Dee")))
    tour.json("judgment verify {home}/judgments.json")
    tour.json("judgment dispute {judgment} --as Bo --reason Miscounted.")
    tour.json("judgment show {judgment} --as Cy")
    tour.json("pause stance --as Ada --reason Noisy.")
    forecast = "--at-most 1 --of 5 --by {later} --confidence 0.7 --reason Mended."
    tour.names["forecast"] = tour.json(f"resume stance --as Ada {forecast}")["judgment"]
    tour.json("judgment show {forecast} --as Cy")
    tour.json("judgment list")


def _ask_claude(tour):
    """A stand-in on loopback gives one useless answer and one veto. Then the ceiling blocks the rest."""
    tour.write("daemons.toml", SETTINGS + WITH_CLAUDE)
    with Claude() as claude:
        claude.script, tour.environment = [message("Nonsense."), says("no")], claude.environment
        try:
            tour.json("run staleness completeness")
            tour.json("spend")
        finally:
            claude.shutdown()
    tour.environment = {}
    tour.write("daemons.toml", SETTINGS)


def _report(tour):
    tour.json("pause reuse --as Ada --reason Noisy.")
    for command in ("queue", "status", "calibrate", "digest", "strength close", "strength disabled-1"):
        tour.json(command)
    for command in ("init", "doctor", "browser --no-open", "log --limit 1000", "log --limit 1", "log verify"):
        tour.json(command)
    for line in tour.cli("log export").splitlines():
        tour.note("log export", json.loads(line))
    tour.json("health", 1)
    tour.names["token"] = tour.json("reviewer add Cy")["token"]
    tour.json("reviewer list")


@contextmanager
def _served(tour):
    # A daemon that ran beside the requests would make their answers a matter of timing.
    for daemon in json.loads(tour.cli("status --json"))["daemons"]:
        tour.cli(f"pause {daemon['name']} --as Ada")
    with tour.world.start("serve", "--port", "0") as process:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                said += (line := process.stderr.readline())
                assert line, said
            headers = {"Authorization": f"Bearer {tour.names['token']}"}
            with httpx2.Client(base_url=address[0], headers=headers, timeout=60, trust_env=False) as client:
                deadline = time.monotonic() + 60
                while (health := client.get("/healthz")).status_code != 200:
                    assert time.monotonic() < deadline, health.text
                    time.sleep(0.1)
                yield client
        finally:
            process.terminate()
            process.communicate()


def _call_routes(tour, client):
    for path in (
        *("findings?limit=200", "findings?limit=1", "findings?status=accepted"),
        *("findings/{circular-support}", "findings/{misrepresentation}"),
        *("claims/close", "claims/on-foot", "claims/disabled-1", "daemons", "log", "digest"),
        *("judgments?limit=1", "judgments/{judgment}", "judgments/{forecast}"),
    ):
        tour.http(client, f"GET /api/{path}")
    move = {"move": "reaffirm", "arguments": {"valid_until": str(tour.names["later"])}}
    for path, body in (
        ("findings/{expired}/preview", move),
        ("findings/{expired}/accept", move),
        ("findings/{expired}/undo", None),
        ("findings/{undefended-premise}/reject", {"reason": "No."}),
        ("findings/{undefended-premise}/reopen", None),
        ("findings/{undefended-premise}/note", {"reason": "Later."}),
        ("findings/{undefended-premise}/snooze", {"until": "3d"}),
        ("judgments/{judgment}/append", {"text": "More."}),
        ("judgments/{judgment}/settle", {"outcome": False, "reason": "Counted again."}),
    ):
        tour.http(client, f"POST /api/{path}", body)
    subject = {"Authorization": f"Bearer {json.loads(tour.cli('reviewer add Dee --json'))['token']}"}
    tour.note("GET /api/calibration -> 200", client.get("/api/calibration", headers=subject).json())
    tour.http(client, "POST /api/judgments/{judgment}/dispute", {"reason": "Still wrong."})
    tour.world.cypher("MATCH (c:Claim {id: 'parking'}) SET c.text = 'Reworded.'")
    tour.http(client, "POST /api/findings/{supports-and-attacks}/accept", status=409)
    tour.http(client, "GET /api/findings/f-00000000", status=404)
    tour.http(client, "GET /api/findings?limit=0", status=400)
    tour.http(client, "GET /healthz")
    metrics = re.findall(r"^# TYPE (\w+)", client.get("/metrics").text, re.MULTILINE)
    tour.note("GET /metrics", dict.fromkeys(metrics))
    tour.json("health")
    tour.http(client, "POST /api/daemons/stance/resume", {"reason": "Mended."})
    tour.http(client, "POST /api/daemons/stance/pause", {"reason": "Noisy."})
    tour.json("reviewer revoke Cy")
    tour.http(client, "GET /api/daemons", status=401)


def _damage(tour):
    tour.world.cypher("MATCH (c:Claim {id: 'market'}) SET c.kind = 'rumour'")
    tour.json("audit", 1)
    tour.json("purge staleness --yes --as Ada")
    for head in (tour.world.home / "log-heads").iterdir():
        head.write_text(json.dumps({"seq": 100_000, "hash": "0" * 64}), encoding="utf-8")
    tour.json("log verify", 1)
    tour.json("log reanchor --as Ada --reason Restored.")
    tour.world.cypher("MATCH (n) DETACH DELETE n")
    tour.world.cypher(
        "CREATE (:Point {id: 'a', body: 'Tea is a warm drink for a cold day.'})-[:SUPPORTS]->"
        "(:Point {id: 'b', body: 'Everyone should drink more tea in winter.'})"
    )
    tour.json("init")


def _keep_local_server(tour):
    """On a store of empty files, which spares a second Neo4j. `db start` prints what `db status` does."""
    tour.environment = {"NEO4J_URI": ""}
    for name in ("neo4j", "system"):
        (tour.world.home / "neo4j/data/databases" / name).mkdir(parents=True)
        tour.write(f"neo4j/data/databases/{name}/store", "")
    tour.write("neo4j/password", "throw-away")
    for command in ("status", "stop", "backup {home}/backup.zip", "restore {home}/backup.zip --yes"):
        tour.json(f"db {command}")
