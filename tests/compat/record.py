"""Records what a release offers, by running that release on a Neo4j of its own.

    RELEASE/.venv/bin/python tests/compat/record.py tests/compat/NAME

RELEASE is a clean checkout of it, after `make install`. A record is made once and never edited: if the
test fails, the code has broken a promise. Record again only to make the scenario richer.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from neo4j import GraphDatabase

import daemons

# Last on the path, so that the release's `daemons` and its test helpers win, and only `tests.compat` is ours.
sys.path.append(str(Path(__file__).resolve().parents[2]))

from daemons.store.database import Database
from tests.compat import plugin, promises, scenario, stored
from tests.conftest import environment_with_home, managed
from tests.world import World

RELEASE = Path(daemons.__file__).parents[1]
# An import stores its file's whole path, so the example is read from one that says nothing of the machine.
NEUTRAL = Path("/tmp/graph-daemons-example")
SETTINGS = scenario.SETTINGS + '\n[daemons.upkeep]\noff = ["embeddings", "similar-claims"]\n'
DECISIONS = (
    "accept {same-claim} --reason 'One point.'",
    "accept {sorry-frontier} --move cite --with url=https://example.org/takings",
    "accept {expired} --move reaffirm --with valid_until=2027-03-31",
    "accept {circular-support} --move retract --with link=lively:PREMISE_OF:a14 --reason Circular.",
    "accept {inconsistent-author}",
    "accept {existing-descent}",
    "undo {existing-descent} --reason 'Too hasty.'",
    "reject {unsupported-value} --reason 'It needs none.'",
    "reject {misrepresentation} --reason 'They did say so.'",
    "snooze {undefended-premise} --until 2026-07-01",
    "note {aged-evidence} --text 'A new count is due.'",
)


def write_graph(world, folder):
    tour = scenario.Tour(world)
    tour.write("daemons.toml", SETTINGS)
    NEUTRAL.mkdir()
    try:
        tour.cli(f"import {shutil.copy(RELEASE / 'daemons' / 'example.json', NEUTRAL)} --as Ada")
    finally:
        shutil.rmtree(NEUTRAL)
    (folder / "debate.json").write_text(tour.cli("export"), encoding="utf-8")
    tour.cli("run")
    raised = {one["id"]: one["rule"] for one in world.json("queue")["findings"]}
    tour.names |= {rule: id_ for id_, rule in raised.items()}
    for decision in DECISIONS:
        tour.cli(f"{decision} --as Ada")
    tour.cli("judgment source add counts --as Bo")
    judgment = tour.json(f"judgment create --as Dee --public {scenario.TERMS}")["id"]
    tour.cli(f"judgment commit {judgment} --as Dee")
    tour.cli(f"judgment append {judgment} --as Dee --text 'Bo counts in June.'")
    tour.cli("reviewer add Cy")
    (folder / "graph.jsonl").write_text(stored.dump_graph(world), encoding="utf-8")
    home = json.dumps(stored.dump_home(world), indent=2)
    (folder / "throw-away-home.json").write_text(home + "\n", encoding="utf-8")
    return {
        "findings": {id_: [rule, world.json("show", id_)["status"]] for id_, rule in raised.items()},
        "judgment": judgment,
        "log": world.json("log", "verify"),
    }


def record(new_world, folder):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(RELEASE / "examples" / "figures", folder / "plugin", ignore=ignored, dirs_exist_ok=True)
    with stored.on_day(1):
        found = {"graph": write_graph(new_world(), folder)}
    found |= {
        "plugin": plugin.findings(new_world(), folder),
        "commands": promises.commands(),
        "names": promises.public_names(),
        "settings": promises.settings(folder / "debate.json"),
        **scenario.take(new_world()),
    }
    for name, facts in found.items():
        text = yaml.safe_dump(facts, default_flow_style=None, sort_keys=False, width=110, allow_unicode=True)
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")


def main(folder):
    with tempfile.TemporaryDirectory() as scratch, environment_with_home(scratch):
        # `python -m daemons` would prefer a package in the working directory to the release.
        os.chdir(scratch)
        with (
            managed(Path(scratch)) as address,
            GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver,
            Database(address) as database,
        ):
            record(lambda: World(database, driver, Path(tempfile.mkdtemp(dir=scratch))).emptied(), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
