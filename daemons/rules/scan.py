"""Runs a daemon's rules over a scene, and gives what they see its identity."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from daemons.errors import Blocked
from daemons.model.finding import Finding
from daemons.rules.guard import RuleFault
from daemons.rules.spec import Agenda, Commit, Rule, Scene, Unchecked


@dataclass
class Result:
    """All that one rule saw."""

    rule: str
    findings: dict[str, Finding] = field(default_factory=dict)
    unchecked: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    """What it requires of a graph, and this one does not have."""
    agenda: Agenda | None = None
    blocked: str | None = None
    failed: bool = False
    """Set where it is blocked by a mistake of its own, in a plug-in."""


def scan(daemon: str, rules: Iterable[Rule], whole: Scene) -> Iterator[Commit | Result]:
    """Each commit as soon as it is made, and a result as each rule ends."""
    whole.shared.clear()
    narrowed = cache(whole.narrowed)
    for rule in rules:
        scene, result = narrowed() if rule.scope == "debate" else whole, Result(rule.name)
        try:
            for item in rule.find(scene):
                if isinstance(item, Commit):
                    yield item
                elif isinstance(item, Agenda):
                    result.agenda = item
                elif isinstance(item, Unchecked):
                    result.unchecked += [f"{item.what}: {item.count:,}"] if item.count else []
                else:
                    finding = Finding.of(daemon, rule.name, item, scene.graph, scene.debates)
                    result.findings[finding.id] = finding
            if not result.findings:
                result.lacking = [one.missing for one in rule.requires if not one.met(scene.graph)]
        except Blocked as cause:
            result.blocked = str(cause)
        except RuleFault as cause:
            result.blocked, result.failed = str(cause), True
        yield result
