import json
import re
import sys

import pytest

from daemons.cli.main import main
from daemons.cli.running import EXAMPLE
from tests.graphs import Sketch
from tests.service.rules import expired_claims

CONTRACT = {"id", "daemon", "rule", "tier", "about", "summary", "signals", "moves"}
NO_SERVER = {"NEO4J_URI": ""}


@pytest.fixture
def command(world, monkeypatch, capfd):
    """The command's entry point in this process, which spares its start."""
    for name, value in world.environment().items():
        monkeypatch.setenv(name, value)

    def command(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["daemons", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        said = capfd.readouterr()
        assert ended.value.code == code, said
        return said

    return command


def imported(world, *arguments):
    result = world.cli(*arguments, env=NO_SERVER | {"PYTHONPROFILEIMPORTTIME": "1"})
    return result.stdout, set(re.findall(r"\| +(\w+)$", result.stderr, re.MULTILINE))


def test_demo_finds_something_for_every_rule_and_says_what_next(world, command):
    assert "daemons accept" in world.cli("demo").stdout
    rules = {rule.name for daemon in world.space.daemons for rule in daemon.rules if not rule.commits}
    findings = json.loads(command("queue", "--json").out)["findings"]
    assert {finding["rule"] for finding in findings} == rules
    for finding in findings:
        assert finding.keys() >= CONTRACT
        assert "What to do" in command("show", finding["id"]).out


def test_demo_keeps_out_of_a_graph_that_has_claims(world, command):
    world.load(Sketch().claim("mine"))
    before = world.export()
    assert "claims of its own" in command("demo", code=1).err
    assert world.export() == before


def test_help_loads_no_driver_and_no_model(world):
    _, modules = imported(world, "--help")
    assert "typer" in modules
    assert not modules & {"neo4j", "numpy", "onnxruntime", "rdflib"}


def test_checking_a_file_for_coherence_needs_no_database_and_no_model(world):
    out, modules = imported(world, "check", "coherence", "--file", EXAMPLE, "--json")
    assert {finding["daemon"] for finding in json.loads(out)["findings"]} == {"coherence"}
    assert "numpy" in modules
    assert not modules & {"onnxruntime", "tokenizers"}
    assert list(world.home.iterdir()) == []


def test_check_is_uncapped_and_writes_nothing(world, command):
    world.load(expired_claims(60))
    nodes = "MATCH (n) RETURN properties(n) ORDER BY elementId(n)"
    before = world.cypher(nodes)
    findings = json.loads(command("check", "--json").out)["findings"]
    assert [finding.keys() >= CONTRACT for finding in findings] == [True] * 60
    assert json.loads(command("check", "--as-of", "2019-05-01", "--json").out)["findings"] == []
    assert world.cypher(nodes) == before


def test_deciding_exits_0_when_done_1_when_refused_and_2_when_misused(world, command):
    world.load(expired_claims(2))
    assert json.loads(command("run", "staleness", "--json").out)["runs"][0]["wrote"] == {"raised": 2}
    first, second = (record.id for record in world.queue())
    command("accept", first, code=2)
    command("accept", "nothing", "--as", "Ada", code=2)
    command("accept", first, "--as", "staleness", code=1)
    assert json.loads(command("accept", first, "--as", "Ada", "--json").out)["status"] == "confirmed"
    assert "already confirmed, by Ada" in command("reject", first, "--as", "Bo", code=1).err
    assert first in command("queue", "--confirmed").out
    world.cypher("MATCH (c:Claim) SET c.text = 'Reworded.'")
    assert "invalidated" in command("accept", second, "--as", "Ada", code=1).err


@pytest.mark.parametrize("terminal", ["0", "1"])
def test_escape_sequences_and_markup_stay_text(world, command, monkeypatch, terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", terminal)
    text = "[bold]Hi[/nope] :smile: \x1b[2J\x1b]0;title\x07\x9b"
    world.load(Sketch().claim("c", text, valid_until="2020"))
    world.run("staleness")
    command("pause", "staleness", "--as", "Ada", "--reason", text)
    for arguments in (["queue"], ["show", world.queue()[0].id], ["check", "staleness"], ["status"]):
        out = command(*arguments).out
        assert "[bold]Hi[/nope] :smile:" in out
        assert not re.search("\x1b\\[2J|\x1b]|\x07|\x9b", out)
    assert json.loads(command("queue", "--json").out)["findings"][0]["texts"] == [text]


@pytest.mark.parametrize(
    ("toml", "arguments", "named"),
    [
        ("[brakes]\nmax_opne = 3", "status", "max_opne"),
        ("[daemons.stalenes]\nevery = '1h'", "run", "stalenes"),
        ("[daemons.staleness]\noff = ['expierd']", "check", "expierd"),
        ("", "run coherance", "coherance"),
        ("", "pause coherance --as Ada", "coherance"),
        ("", "queue --daemon coherance", "coherance"),
        ("", "queue --rule expierd", "expierd"),
        ("", "queue --daemon coherence --rule expired", "coherence has no rule 'expired'"),
        ("", "resume staleness --without expierd --as Ada", "expierd"),
        ("", "resume staleness --without expired --with expired --as Ada", "expired"),
        ("", "check --as-of someday", "--as-of"),
    ],
)
def test_a_wrong_setting_daemon_or_rule_is_refused_by_name(world, command, toml, arguments, named):
    (world.home / "daemons.toml").write_text(toml)
    said = command(*arguments.split(), code=2)
    assert named in said.err
    assert said.out == ""


def test_db_status_gives_json_and_starts_nothing(command):
    said = json.loads(command("db", "status", "--json").out)
    assert said == {"running": False} | dict.fromkeys(("uri", "username", "password", "browser"))
