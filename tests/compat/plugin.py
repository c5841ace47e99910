"""Runs a release's example plug-in, as an installed package, on that release's graph."""

import json
import os
import shutil
import tomllib

FIGURE = {"id": "share", "text": "Traffic fell by 12.5 per cent."}


def findings(world, folder):
    site = shutil.copytree(folder / "plugin", world.home / "site")
    groups = tomllib.loads((site / "pyproject.toml").read_text(encoding="utf-8"))["project"]["entry-points"]
    (info := site / "daemon_figures-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: daemon-figures\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "".join(f"[{group}]\nfigures = {points['figures']}\n" for group, points in groups.items())
    )
    debate = json.loads((folder / "debate.json").read_text(encoding="utf-8"))
    debate["claims"].append(FIGURE)
    (file := world.home / "figures.json").write_text(json.dumps(debate), encoding="utf-8")
    path = os.pathsep.join(filter(None, (str(site), os.environ.get("PYTHONPATH"))))
    # Entry points are read once in a process, so this takes a new one.
    printed = world.spawn("check", "figures", "--file", file, "--json", env={"PYTHONPATH": path}).stdout
    kept = ("daemon", "rule", "tier", "about", "summary", "moves")
    return {one["id"]: {key: one[key] for key in kept} for one in json.loads(printed)["findings"]}
