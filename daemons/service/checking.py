"""`check`: every finding, uncapped, with nothing written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from daemons.errors import BadInput
from daemons.formats.files import find_files, read_file
from daemons.formats.merge import Merger
from daemons.instruments.registry import active_rules
from daemons.instruments.scan import Result, scan
from daemons.instruments.spec import Daemon, Scene
from daemons.model.finding import Finding, heaviest_first
from daemons.model.graph import ArgumentGraph
from daemons.progress import Progress
from daemons.settings import Settings


@dataclass
class Checked:
    findings: list[Finding] = field(default_factory=list)
    blocked: list[dict[str, str]] = field(default_factory=list)
    unchecked: list[dict[str, str]] = field(default_factory=list)


def check(scene: Scene, daemons: Sequence[Daemon]) -> Checked:
    checked = Checked()
    for daemon in daemons:
        rules = [rule for rule in active_rules(daemon, scene.settings) if not rule.commits]
        asking, rules = [r for r in rules if r.conclude], [r for r in rules if not r.conclude]
        never = "it needs Claude, which `check` never calls"
        checked.unchecked += [{"daemon": daemon.name, "rule": rule.name, "reason": never} for rule in asking]
        results = [item for item in scan(daemon.name, rules, scene) if isinstance(item, Result)]
        checked.findings += heaviest_first([f for result in results for f in result.findings.values()])
        for result in results:
            where = {"daemon": daemon.name, "rule": result.rule}
            checked.blocked += [where | {"reason": result.blocked}] if result.blocked else []
            checked.unchecked += [where | {"reason": line} for line in result.unchecked]
    return checked


def graph_of_files(
    paths: Sequence[Path], settings: Settings, progress: Progress, passed_over: list[str] | None = None
) -> tuple[ArgumentGraph, list[str]]:
    """The sound files as one graph, and what is wrong with each of the others."""
    files, merger, wrong = find_files(paths, passed_over), Merger(), []
    for done, path in enumerate(files, 1):
        try:
            merger.add(read_file(path, settings))
        except BadInput as error:
            wrong.append(str(error))
        progress("Reading files", done, len(files))
    if len(wrong) == len(files):
        raise BadInput("\n".join(wrong))
    return ArgumentGraph.of(merger.fragment), wrong
