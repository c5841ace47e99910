import subprocess
import sys

import pytest

from daemons import startup


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        (
            "daemons.api.routes, daemons.rules.reuse, daemons.rules.coherence",
            "pyshacl lark markdown_it yaml fastapi anthropic apprise py3langid httpx2 "
            "scipy.sparse scipy.special",
        ),
        ("daemons.api.findings, daemons.api.runs", "rdflib lxml apscheduler cryptography tomlkit chardet"),
        ("daemons.api.findings", "daemons.signals.lexical daemons.rules.completeness filelock"),
        ("daemons.runs.worker", "neo4j rdflib daemons.rules.reuse daemons.rules.upkeep"),
    ],
)
def test_a_library_waits_until_it_is_used(module, unwanted):
    code = f"import sys, {module}; print(sorted(sys.modules.keys() & {unwanted.split()}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_child_started_ahead_is_handed_over_once_or_else_ended(monkeypatch):
    made, ended = iter("abc"), []
    monkeypatch.setattr(startup, "_spawned", lambda: next(made))
    monkeypatch.setattr(startup, "end", ended.append)
    with startup.child_ahead():
        assert [startup.child(), startup.child()] == ["a", "b"]
    with pytest.raises(KeyError), startup.child_ahead():
        raise KeyError
    assert ended == ["c"]
