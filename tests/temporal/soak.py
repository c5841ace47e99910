"""Kills Temporal's workers and its server at drawn moments of a run. Nothing may be lost or doubled."""

from tests.graphs import Sketch
from tests.temporal.cluster import clustered, eventually

_CLAIMS = 150


def soak(world, folder, random, faults):
    world.configure('[temporal]\nheartbeat_timeout = "5s"\n[brakes]\nmax_open = 100000')
    for daemon in world.space.daemons[1:]:
        world.cli("pause", daemon.name)

    def raised():
        return world.cypher("MATCH (f:Finding) RETURN count(f) AS n")[0]["n"]

    def is_writing():
        query = "SHOW TRANSACTIONS YIELD activeLockCount WHERE activeLockCount > 50 RETURN count(*) AS n"
        return world.cypher(query)[0]["n"] or raised() == expected

    def token():
        return world.cypher("MATCH (d:Daemon {name: 'staleness'}) RETURN d.token AS token")

    with clustered(world, folder) as cluster:
        worker = cluster.worker("worker")
        cluster.serve()
        for number in range(1, faults + 1):
            victim, moment = random.choice([("worker", "scan"), ("worker", "write"), ("server", "scan")])
            print(f"Temporal {number}/{faults}: the {victim} is killed in mid-{moment}", flush=True)
            sketch, before, expected = Sketch(), token(), number * _CLAIMS
            for claim in range(_CLAIMS):
                sketch.claim(f"c{number}-{claim}", valid_until="2020")
            world.load(sketch)
            eventually(is_writing if moment == "write" else lambda before=before: token() != before)
            (killed := worker if victim == "worker" else cluster.server).kill()
            killed.wait()
            if victim == "worker":
                worker = cluster.worker("worker")
            else:
                cluster.start_server()
            eventually(lambda expected=expected: raised() >= expected)
            assert raised() == len(world.events("finding.raised")) == expected
        (staleness, *_) = world.client.daemons.status()["daemons"]
        assert (staleness["state"], staleness["failures"]) == ("active", 0)
    world.cli("audit")
    world.cli("log", "verify")
