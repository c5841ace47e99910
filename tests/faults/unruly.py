"""Two plug-in daemons that misbehave whenever they are not paused."""

import itertools
import time

from daemons import Daemon, Rule


def hang(scene):
    print("The hang begins.", flush=True)
    # One call that never lets go of the interpreter's lock, as a runaway regular expression does.
    return [sum(itertools.repeat(0))]


def eat(scene):
    hoard = []
    # It has an end, so that a broken limit fails the test and not the machine.
    for _ in range(100):
        hoard.append(b"x" * 10_000_000)
        time.sleep(0.01)
    return []


hanger = Daemon("hanger", "1", "It hangs.", (Rule("hang", hang),))
eater = Daemon("eater", "1", "It eats memory.", (Rule("eat", eat),))


def install(site):
    (info := site / "unruly-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: unruly\nVersion: 1\n")
    points = "".join(f"{name} = {__name__}:{name}\n" for name in ("hanger", "eater"))
    (info / "entry_points.txt").write_text(f"[graph_daemons.daemons]\n{points}")
