"""`make soak`: seeded faults against real processes and a Neo4j of its own, and then a simulated year."""

import argparse
import logging
import os
import signal
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from tests.faults import in_commands, in_service, jobs, promises, year
from tests.faults.rig import rigged
from tests.servers import JAVA_OPTIONS
from tests.temporal import soak as temporal_soak
from tests.world import World

# A round is 100 faults, of which twelve end Neo4j. Those in `serve` come together, which spares its starts.
IN_SERVICE = {
    "scheduler killed": (3, in_service.killed),
    "Neo4j killed in a run": (1, in_service.neo4j_killed),
    "commit cut in a run": (2, in_service.commit_cut),
    "clock jumps": (1, in_service.clock_jumps),
    "daemon hangs": (1, in_service.daemon_hangs),
    "daemon eats memory": (1, in_service.daemon_eats_memory),
    "disk full in a run": (1, in_service.disk_full),
    "scheduler killed in a delivery": (4, in_service.killed_in_a_delivery),
    "Neo4j killed in a delivery": (1, in_service.neo4j_killed_in_a_delivery),
    "commit cut in a delivery": (2, in_service.commit_cut_in_a_delivery),
    "receiver fails": (2, in_service.receiver_fails),
}
_STRIKES = {
    "{job} killed": in_commands.killed,
    "commit cut in {a} {job}": in_commands.commit_cut,
    "Neo4j killed in {a} {job}": in_commands.neo4j_killed,
    "disk full in {a} {job}": in_commands.disk_full,
    "disk full under Neo4j in {a} {job}": in_commands.disk_full_under_neo4j,
}
# How often each of those strikes a job in a round.
_JOBS = {
    ("a", "decision", jobs.Decision): (8, 4, 1, 1, 1),
    ("an", "import", jobs.Import): (7, 3, 1, 1, 1),
    ("a", "move", jobs.Move): (11, 5, 1, 1, 0),
    ("an", "undo", jobs.Undo): (7, 4, 1, 1, 0),
    ("an", "import's undo", jobs.UndoImport): (5, 2, 1, 0, 1),
    ("a", "reading", jobs.Reading): (4, 2, 1, 0, 0),
}
IN_COMMANDS = {
    name.format(a=a, job=job): (count, partial(strike, make=make))
    for (a, job, make), counts in _JOBS.items()
    for (name, strike), count in zip(_STRIKES.items(), counts, strict=True)
    if count
} | {
    "reading killed in a call": (1, partial(in_commands.model_cut, kill=True)),
    "model hangs up": (1, partial(in_commands.model_cut, kill=False)),
    "commit cut in a charge": (2, in_commands.charge_cut),
    "disk full in a reading": (1, in_commands.disk_full_in_a_reading),
    "log torn": (1, in_commands.log_torn),
}
# These are slow, and have no random moment.
ONCE = {
    "holder frozen": (1, in_service.frozen),
    "scheduler killed while a daemon hangs": (1, in_service.killed_while_a_daemon_hangs),
    "holder frozen in a write": (1, in_service.frozen_in_a_write),
}
FAULTS = IN_SERVICE | IN_COMMANDS | ONCE


def drawn(random, count):
    names = []
    while len(names) < count:
        for group in (IN_SERVICE, IN_COMMANDS):
            names += random.sample(
                list(group), counts=(counts := [n for n, _ in group.values()]), k=sum(counts)
            )
    return [*names[:count], *ONCE]


def inflict(rig, name, **options):
    if name in IN_COMMANDS:
        rig.stop_serving()
    try:
        FAULTS[name][1](rig, **options)
        promises.check(rig)
    except BaseException as error:
        for command in dict.fromkeys(filter(None, (*rig.commands, rig.service))):
            error.add_note(f"\n{' '.join(command.process.args[3:])}:\n{command.output[-3000:]}")
        raise


def soak(folder, options):
    began, done = time.monotonic(), Counter()
    with rigged(folder, options.seed) as rig:
        names = options.only or drawn(rig.random, options.faults)
        for number, name in enumerate(names, 1):
            print(f"{time.monotonic() - began:5.0f} s  {number}/{len(names)}  {name}", flush=True)
            inflict(rig, name)
            done[name] += 1
        in_service.catches_up(rig)
        rig.stop_serving()
        promises.check(rig)
        print(f"\nSeed {options.seed}: {done.total()} faults survived in {time.monotonic() - began:.0f} s.")
        for name, count in (*sorted(done.items()), *sorted(rig.tally.items())):
            print(f"{count:5}  {name}", flush=True)
        if options.temporal:
            world = World(rig.world.space.database, rig.world.driver, folder / "temporal").emptied()
            temporal_soak.soak(world, world.home, rig.random, options.temporal)
        if options.year:
            world = World(rig.world.space.database, rig.world.driver, folder / "year").emptied()
            samples = year.live_through(world, 365, 3, lambda d: d % 30 or print(f"Day {d}", flush=True))
            print("At half a year, and at a year:", *samples, sep="\n  ")


def _out_of_time(*_):
    raise TimeoutError("the soak has run out of time")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults.soak", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=300, help="how many to draw")
    parser.add_argument("--only", action="append", choices=list(FAULTS), help="in place of a draw")
    parser.add_argument("--year", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--temporal", type=int, default=12, help="how many faults to draw under Temporal")
    parser.add_argument("--minutes", type=int, default=120, help="fail if it takes longer")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("NEO4J_", "ANTHROPIC_"))]:
        del os.environ[name]
    os.environ.setdefault("JAVA_TOOL_OPTIONS", JAVA_OPTIONS)
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    signal.signal(signal.SIGALRM, _out_of_time)
    signal.alarm(options.minutes * 60)
    with tempfile.TemporaryDirectory(prefix="daemons-soak-") as folder:
        soak(Path(folder), options)


if __name__ == "__main__":
    main()
