"""The product on the tests' own Neo4j: in this process, or through the real command."""

import io
import json
import os
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from functools import partial

import pytest

from daemons.api import Client
from daemons.cli.main import main
from daemons.files.formats.native.writer import dumps
from daemons.files.importing.importing import Importer
from daemons.model.actor import Person
from daemons.model.events import timestamp
from daemons.review import lookup
from daemons.review.requests import Request
from daemons.runs.run import plan_run, run
from daemons.runs.snapshot import take_snapshot
from daemons.runs.worker import Worker
from daemons.settings import read_settings
from daemons.workspace import Workspace
from tests.graphs import OFF_BY_DEFAULT, TODAY

STRUCTURAL = ("staleness", "completeness", "coherence")
# Starting a child takes about a second, so the tests share one.
WORKER = Worker()


def with_all_rules(toml):
    configured = tomllib.loads(toml).get("daemons", {})
    missing = {daemon: on for daemon, on in OFF_BY_DEFAULT.items() if daemon not in configured}
    return toml + "".join(f"\n[daemons.{daemon}]\non = {table['on']}\n" for daemon, table in missing.items())


class World:
    def __init__(self, database, driver, home):
        self.driver, self.home = driver, home
        self.now = datetime.combine(TODAY, time(12), UTC)
        home.mkdir(exist_ok=True)
        if not (home / "daemons.toml").exists():
            (home / "daemons.toml").write_text(with_all_rules(""))
        self.space = Workspace(home, read_settings(home), database, clock=self._tick)

    @property
    def client(self):
        return Client.over(self.space)

    def _tick(self):
        self.now += timedelta(milliseconds=1)
        return self.now

    def emptied(self):
        self.cypher("MATCH (n) DETACH DELETE n")
        self.space.anchor.path.unlink(missing_ok=True)
        return self

    def cypher(self, query, **values):
        """Someone's own tool, which goes round the gate."""
        return [record.data() for record in self.driver.execute_query(query, values).records]

    def configure(self, toml, *, all_rules=True):
        """The rules that ship switched off are on, unless `toml` has its own say on their daemon."""
        (self.home / "daemons.toml").write_text(with_all_rules(toml) if all_rules else toml)
        self.space = replace(self.space, settings=read_settings(self.home))
        self.space.database.mapping = self.space.settings.mapping

    def with_daemons(self, *daemons):
        return replace(self.space, load_daemons=lambda: daemons)

    def wait(self, **span):
        self.now += timedelta(**span)

    def load(self, fragment, name=None):
        """Adds to the graph. Under a name that was used before, it is an edit of that file."""
        text, path = dumps(fragment), self.home / (name or "graph.json")
        if name is None and path.exists() and path.read_text(encoding="utf-8") != text:
            path = self.home / f"graph-{len(list(self.home.glob('graph*.json')))}.json"
        path.write_text(text, encoding="utf-8")
        summary = Importer(self.space, Person("Tester")).run([path])
        assert summary.errors == []
        return summary

    def run(self, *daemons, snapshot=None):
        """Daemons by name or as they are; the structural ones by default. Gives the reports by name."""
        known = {daemon.name: daemon for daemon in self.space.daemons}
        chosen = [known[one] if isinstance(one, str) else one for one in daemons or STRUCTURAL]
        return {daemon.name: self._run(daemon, snapshot) for daemon in chosen}

    def _run(self, daemon, snapshot):
        read = (lambda: snapshot) if snapshot else partial(take_snapshot, self.space)
        return run(self.space, plan_run(self.space, daemon), daemon, read, WORKER)

    def act(self, work, name="Ada"):
        return self.space.gate.write(Person(name), work)

    def decide(self, action, id_, reason="", *, name="Ada", move=None, **more):
        return self.space.decide(Person(name), Request(action, id_, reason, move, **more))

    def read(self, work):
        return self.space.database.read(work)

    def queue(self, rule=None):
        records = self.read(lambda reader: lookup.waiting(reader, timestamp(self.now)))
        return [record for record in records if rule in (None, record.props["rule"])]

    def status(self, id_):
        return self.read(lambda reader: lookup.find(reader, id_)).status

    def export(self):
        return dumps(self.read(lambda reader: reader.everything()))

    def events(self, kind=None):
        events = self.read(lambda reader: reader.records("events", after=0, limit=100_000))
        return [event for event in events if kind in (None, event["kind"])]

    def environment(self, **more):
        address = self.space.database.address
        login = {
            "NEO4J_URI": address.uri,
            "NEO4J_USERNAME": address.username,
            "NEO4J_PASSWORD": address.password,
        }
        return os.environ | login | {"DAEMONS_HOME": str(self.home)} | more

    def start(self, *arguments, env=None, **options):
        """The real command as a process, on the real clock."""
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [sys.executable, "-m", "daemons", *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment(**(env or {})), text=True, **options)

    def cli(self, *arguments, code=0, env=None, typed=""):
        """The command's entry point in this process, which spares its start. It is on the real clock."""
        streams = [
            io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", write_through=True)
            for text in (typed, "", "")
        ]
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
            for name, value in self.environment(**(env or {})).items():
                patch.setenv(name, value)
            for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
                patch.setattr(sys, name, stream)
            if not env:
                patch.setattr("daemons.runs.run.Worker", lambda: nullcontext(WORKER))
            patch.setattr(sys, "argv", ["daemons", *map(str, arguments)])
            main()
        _, out, err = (stream.buffer.getvalue().decode() for stream in streams)
        assert ended.value.code == code, out + err
        return subprocess.CompletedProcess(arguments, code, out, err)

    def spawn(self, *arguments, code=0, env=None, typed=""):
        """The same, as a process of its own."""
        with self.start(*arguments, env=env) as process:
            try:
                out, err = process.communicate(typed, timeout=240)
            finally:
                process.kill()
        assert "Traceback" not in err, err
        assert process.returncode == code, out + err
        return subprocess.CompletedProcess(arguments, code, out, err)

    def json(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--json", **options).stdout)
