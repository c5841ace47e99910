"""One Neo4j, one home and the processes on them, with a note of all that they were asked to do."""

import itertools
import os
import random
from collections import Counter, deque
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil
from neo4j import GraphDatabase

from daemons.gate.gate import local_time
from daemons.progress import unwatched
from daemons.review import brakes, daemon_state
from daemons.service.admin.audit import Audit
from daemons.store.database import Database
from daemons.store.local_neo4j import LocalServer, system
from tests.claude import Claude
from tests.faults import unruly
from tests.faults.processes import Command, eventually
from tests.faults.proxy import Proxy
from tests.graphs import Sketch
from tests.receiver import Receiver
from tests.servers import NO_REPLANNING
from tests.world import World

ROOT = Path(__file__).parents[2]
OPERATOR = "Operator"
SETTINGS = """
[nli]
enabled = false
[brakes]
threshold = 1
max_open = 1000
max_failures = 3
[daemons.staleness]
every = "2s"
# An edit that commits together with one of the scheduler's own is seen only by this.
full_pass_every = "15s"
[daemons.upkeep]
every = "30s"
off = ["same-author", "embeddings", "similar-claims"]
[daemons.hanger]
every = "3s"
time_limit = "6s"
[daemons.eater]
every = "3s"
memory_limit = "400MB"
"""


@contextmanager
def rigged(folder, seed):
    server = LocalServer(folder, heap="512m", page_cache="64m", settings=NO_REPLANNING)
    with ExitStack() as stack:
        stack.callback(server.stop)
        yield Rig(folder, server, stack, seed)


class Rig:
    def __init__(self, folder, server, stack, seed):
        self.random, self.folder, self.server, self._stack = random.Random(seed), folder, server, stack
        address = server.start(lambda _: None, unwatched)
        self.proxy = Proxy(address.uri)
        stack.callback(self.proxy.close)
        database = stack.enter_context(Database(replace(address, uri=self.proxy.uri)))
        self.world = World(database, self._direct(address), folder / "home")
        self.model, self.receiver = stack.enter_context(Claude()), stack.enter_context(Receiver(signed=True))
        self.configure()
        self.world.space.clock = local_time
        self.cypher, self.audit = self.world.cypher, Audit(database)
        self.service, self.commands, self._numbers = None, deque(maxlen=4), itertools.count()
        self._flagged, self.feed, self.ceiling = [], [], 0
        self.decisions, self.lengths, self.tally = [], {}, Counter()
        stack.callback(lambda: [command.kill() for command in self.commands])
        stack.callback(lambda: self.service and self.service.kill())
        unruly.install(folder / "site")
        self.world.load(Sketch().claim("sound"))
        for name in {d.name for d in self.world.space.daemons} - {"staleness", "upkeep"} | {
            "hanger",
            "eater",
        }:
            self.pause(name)

    def _direct(self, address):
        return self._stack.enter_context(
            GraphDatabase.driver(
                address.uri, auth=(address.username, address.password), notifications_min_severity="OFF"
            )
        )

    def configure(self, more=""):
        self.world.configure(SETTINGS + self.receiver.settings + more)
        # A webhook hears of nothing from before the settings were saved, and this one is to hear all.
        os.utime(self.world.home / "daemons.toml", (0, 0))

    def name(self, kind):
        return f"{kind}-{next(self._numbers):05}"

    def start(self, *arguments, module="daemons"):
        env = self.world.environment(PYTHONPATH=f"{ROOT}:{self.folder / 'site'}")
        self.commands.append(command := Command(module, arguments, env))
        return command

    def scheduler(self):
        return self.start("serve", "--port", 0, module="tests.faults.shifted")

    def serving(self):
        if self.service is None:
            self.service = self.scheduler()
            self.service.says("holds the lease\n")
        return self.service

    def stop_serving(self):
        if self.service:
            self.service.stop()
        self.service = None

    def pause(self, daemon):
        self.world.act(lambda tx: daemon_state.pause(tx, daemon, "person", "not needed"), OPERATOR)

    def resume(self, daemon):
        self.world.act(lambda tx: brakes.resume(tx, daemon, "its turn"), OPERATOR)

    def set_lease(self, seconds):
        self.cypher("MATCH (l:Lease) SET l.expires = timestamp() + $left", left=seconds * 1000)

    def bury_scheduler(self):
        """Spares the wait for a killed one's lease, and for its hold on what it was delivering."""
        self.service.ended()
        self.set_lease(0)
        self.cypher("MATCH (o:Outbox) WHERE o.held_until IS NOT NULL SET o.held_until = 0")
        self.service = None

    def plant(self, claim=None):
        """An expired claim, which `staleness` must flag once."""
        claim = claim or self.name("claim")
        self.cypher("CREATE (:Claim {id: $id, text: $id, valid_until: '2001-01-01'})", id=claim)
        return claim

    def flagged(self):
        """A claim with an open finding that nobody has used yet."""
        if not self._flagged or not self.finding(self._flagged[-1]):
            self._flagged = [self.plant() for _ in range(8)]
            self.world.run("staleness")
        return self._flagged.pop()

    def mend(self, claim):
        self.cypher("MATCH (c:Claim {id: $id}) REMOVE c.valid_until", id=claim)

    def finding(self, claim, status="open"):
        query = "MATCH (f:Finding {status: $status})-[:ABOUT]->(:Claim {id: $id}) RETURN f.id AS id"
        return next((row["id"] for row in self.cypher(query, id=claim, status=status)), None)

    def tended(self, claim, status="open"):
        eventually(lambda: self.finding(claim, status) or not self.service.is_running, f"{claim}: {status}")
        assert self.service.is_running, "the scheduler has ended"

    def kill_neo4j(self):
        if pid := self.server.pid:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(pid).kill()
            eventually(lambda: not system.is_alive(pid), "Neo4j to die")

    def restart_neo4j(self):
        said = []
        address = self.server.start(said.append, unwatched)
        self.tally["torn ends cut"] += any(line.startswith("Cut") for line in said)
        self.world.driver.close()
        self.proxy.target, self.world.driver = address.uri, self._direct(address)
