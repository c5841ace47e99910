"""`rule`: what a rule looks for."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from daemons.cli.common import connect
from daemons.cli.output import AsJson, emit_json, line, paragraph

if TYPE_CHECKING:
    from daemons.api.rules import Explanation

app = typer.Typer()


@app.command()
def rule(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="With none, every rule is listed.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Explain a rule: when it fires, with an example, its settings and its moves."""
    with connect() as client:
        if name is not None:
            (emit_json if as_json else _print_rule)(client.rules.explain(name))
            return
        rules = client.rules.list()
    if as_json:
        emit_json({"rules": rules})
        return
    for daemon, own in groupby(rules, lambda one: one["daemon"]):
        line(daemon, "bold")
        for one in own:
            paragraph(f"{one['name']}{'' if one['on'] else ' (off)'}: {one['title']}", 2)
    line("`daemons rule NAME` explains one.")


def _print_rule(rule: "Explanation") -> None:
    line(f"{rule['name']} ({rule['daemon']}, {rule['level']}{'' if rule['on'] else ', off'})", "bold")
    paragraph(rule["title"])
    for text in rule["explanation"]:
        line()
        paragraph(text)
    sections = {
        "Example": [rule["example"]] if rule["example"] else [],
        "It can find nothing if": rule["finds_nothing_if"],
        "Settings": [
            f"[{one['table']}] {one['key']} "
            + ("is not set" if one["value"] is None else f"= {one['value']}")
            + (one["meaning"] and f": {one['meaning']}")
            for one in rule["settings"]
        ],
        "Moves": [f"{move}: {meaning}" for move, meaning in rule["moves"].items()],
    }
    for heading, texts in sections.items():
        if texts:
            line(f"\n{heading}", "bold")
        for text in texts:
            paragraph(text, 2)
