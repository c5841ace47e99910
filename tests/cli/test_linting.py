"""`check --file` as a linter. No database is there to be had."""

import csv
import io
import json
import sys
from pathlib import Path

import pytest

import daemons
from daemons.cli.main import main
from daemons.errors import Blocked
from daemons.files.formats.json_spans import lines_of
from daemons.rules import registry
from daemons.rules.spec import Daemon, Rule
from daemons.runs.reports.finding_table import as_csv

MAP = """{"claims": [
  {"id": "c", "text": "Close the street. ]},"},

  {"id": "p", "text": "[See](x) {0}", "valid_until": "2001"}],
 "arguments": [
  {"id": "a", "premises": ["p"], "supports": "c"}]}
"""
PROVED = ("staleness", "--file", "my map.json")


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DAEMONS_HOME", str(tmp_path / "home"))
    Path("my map.json").write_text(MAP)

    def check(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["daemons", "check", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        said = capsys.readouterr()
        assert ended.value.code == code, said
        return said

    return check


def test_every_format_names_file_and_line(check):
    assert "    my map.json:4\n" in check(*PROVED).out
    (finding,) = json.loads(check(*PROVED, "--json").out)["findings"]
    assert finding["locations"] == [{"file": "my map.json", "line": 4, "label": "Claim", "id": "p"}]
    (row,) = csv.DictReader(io.StringIO(check(*PROVED, "--format", "csv").out))
    assert row["locations"] == "my map.json:4"
    (run,) = json.loads(check(*PROVED, "--format", "sarif", "--fail-on", "flag", code=1).out)["runs"]
    (result,) = run["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20map.json", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 4},
    }
    assert (
        run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "staleness/expired"
    )
    assert result["level"] == "error"
    assert result["partialFingerprints"] == {
        "findingId/v1": finding["id"],
        "primaryLocationLineHash": finding["id"],
    }
    assert r"\[See\](x) {{0}}" in result["message"]["text"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_in_json_however_it_is_saved(encoding):
    xaif = '{"x": "nodes",\r\n"AIF": {"edges": [], "nodes": [\r\n{"nodeID": 1},\r\n{"nodeID": "é"}]}}'
    assert lines_of(xaif.encode(encoding), {"node 1", "node é"}) == {"node 1": 3, "node é": 4}
    assert lines_of('{"claims":\n{"id": 1}}'.encode(encoding), {"claims[0]"}) == {"claims[0]": 2}


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        *((word, 1, "match: 1") for word in ("any", "proved", "flag", "Staleness", "proposal, expired")),
        ("proposal,aged-evidence", 0, ""),
        ("expird", 2, "did you mean 'expired'"),
        ("", 2, "no class of finding"),
        ("circular-support", 1, "coherence is not among the daemons"),
    ],
)
def test_fail_on(check, words, code, said):
    assert said in check(*PROVED, "--fail-on", words, code=code).err


def test_what_was_not_checked_never_passes(check, monkeypatch):
    def find(scene):
        raise Blocked("no model")

    Path("home").mkdir()
    Path("home/daemons.toml").write_text('[daemons.staleness]\noff = ["expired"]')
    assert "switched off" in check(*PROVED, "--fail-on", "expired", code=1).err
    installed = registry.installed()
    judge = Daemon("judge", "1", "Judges.", (Rule("judging", find, needs=("nli",)),))
    monkeypatch.setattr(registry, "installed", lambda: (*installed, judge))
    for word in ("any", "flag", "judge", "judging"):
        assert "not checked: judging: no model" in check("judge", *PROVED, "--fail-on", word, code=1).err
    (run,) = json.loads(check("judge", *PROVED, "--fail-on", "proved", "--format", "sarif").out)["runs"]
    assert run["invocations"][0]["executionSuccessful"] is False
    assert "judging was blocked" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


@pytest.mark.parametrize("others", [(), PROVED])
def test_a_wrong_file_exits_2_and_is_in_the_log(check, others):
    Path("bad.json").write_text("{\n,")
    said = check(*others, "--file", "bad.json", "--fail-on", "any", "--format", "sarif", code=2)
    note = json.loads(said.out)["runs"][0]["invocations"][0]["toolExecutionNotifications"][0]
    assert note["locations"][0]["physicalLocation"]["region"] == {"startLine": 2}
    assert "bad.json: line 2" in said.err


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((f"{sign}1+1", f"'{sign}1+1") for sign in "=+-@＝"),
        (" \u200b=A1", "' \u200b=A1"),
        ("\t=A1", "\t'=A1"),
        ('a;"=A1\r@b', "a;'\"=A1\n'@b"),
        ('a, "b" - é\r\nc\x1b', 'a, "b" - é\nc\\x1b'),
        ("1234e5678901", "'1234e5678901"),
        pytest.param("x" * 40_000, "x" * 32_766 + "…", id="long"),
    ],
)
def test_a_cell_stays_text(text, cell):
    table = as_csv([{"id": text, "texts": [text], "signals": []}], ("id", "texts")).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(table, newline=""))) == [["id", "texts"], [cell, cell]]


def test_sarif_keeps_to_the_most_results_that_github_takes_and_says_so(world, monkeypatch):
    for module in ("runs.reports.sarif", "api.runs"):
        monkeypatch.setattr(f"daemons.{module}.MOST_RESULTS", 2)
    example = Path(daemons.__file__).with_name("example.json")
    done = world.cli(
        "check",
        "staleness",
        "completeness",
        "--file",
        example,
        "--format",
        "sarif",
        "--fail-on",
        "staleness",
        code=1,
    )
    (run,) = json.loads(done.stdout)["runs"]
    assert [result["level"] for result in run["results"]] == ["error"] * 2
    assert "the 2 most severe of" in str(run["invocations"]) and "the 2 most severe of" in done.stderr
