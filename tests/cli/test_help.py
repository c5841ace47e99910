import re

import pytest
import typer.main
from typer.testing import CliRunner

from daemons.cli.main import TASKS, application


def help_of(*path):
    result = CliRunner().invoke(application(*path[:1]), [*path, "--help"])
    assert result.exit_code == 0, result.output
    return re.sub(r"\x1b\[[\d;]*m", "", result.output)


def paths(command, path=()):
    yield path
    for name, below in getattr(command, "commands", {}).items():
        yield from paths(below, (*path, name))


def test_help_lists_every_command_under_its_task_and_the_newcomers_first():
    panels = re.findall(r"^╭─ (.+?) ─+╮$(.+?)^╰", help_of(), re.MULTILINE | re.DOTALL)
    shown = [(title, " ".join(re.findall(r"^│ (\w[\w-]*)", rows, re.MULTILINE))) for title, rows in panels]
    assert shown == [("Options", ""), *TASKS.items()]
    assert shown[1][1].startswith("demo ")


def test_no_help_shows_a_python_type():
    for path in paths(typer.main.get_command(application())):
        assert not re.search(r"<[a-z]", help_of(*path)), path


@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("export", r"(?s)--format +FORMAT +native or turtle.* aif,.* argdown.* kialo"),
        ("purge", "--reason +REASON "),
        ("purge", "--json +Print"),
    ],
)
def test_help_shows_what_an_option_takes(command, row):
    assert re.search(row, help_of(command))
