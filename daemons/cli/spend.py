"""`spend` and `ask-again`: what language models have cost today, and what is waiting."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from daemons.cli.common import Operator, connect, person
from daemons.cli.finding_text import section
from daemons.cli.output import AsJson, console, end_with_json, line, table
from daemons.terminal import first_few

if TYPE_CHECKING:
    from daemons.api.daemons import Amount, Destination

app = typer.Typer()
_LISTED = 20


@app.command()
def spend(as_json: AsJson = False) -> None:
    """Show today's use of language models by daemon, and estimate the waiting work. Makes no call."""
    with connect() as client:
        view = client.daemons.spend()
    end_with_json(as_json, view)
    if not view["enabled"]:
        line("Nothing is sent to a model until you set `enabled = true` under [llm] in daemons.toml.")
    for destination in filter(None, (view, view["second"])):
        line(_where(destination, "go" if view["enabled"] else "would go"))
    rows = table(f"{view['day']} (UTC)", "Calls", "Tokens", "USD")
    for daemon in view["daemons"]:
        rows.add_row(daemon["name"], *_cells(daemon))
    rows.add_row("Total", *_cells(view["total"]))
    rows.add_row("Ceiling", *_cells(view["ceilings"], "none"))
    rows.add_row("Waiting (estimate)", *_cells(view["waiting"]))
    line()
    console().print(rows)
    causes = Counter(question["cause"] for question in view["blocked"])
    section("Blocked", [f"{count:,} waiting: {cause}" for cause, count in causes.items()])
    unusable = [f"{q['finding']}  {q['rule']}: {q['cause']}" for q in view["unusable"]]
    section(
        "No usable answer (`daemons ask-again` reopens these)", first_few(unusable, _LISTED, ", in --json")
    )


@app.command()
def ask_again(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Findings. All, if none is named.")
    ] = None,
    name: Operator = None,
    as_json: AsJson = False,
) -> None:
    """Have the next run ask again what got no usable answer. Each call is paid for."""
    with connect() as client:
        done = client.daemons.ask_again(person(name), ids or ())
    end_with_json(as_json, done)
    line(f"Questions that the next run will ask again: {len(done['findings']):,}.")


def _where(destination: "Destination", verb: str) -> str:
    model, address, setting = destination["model"], destination["address"], destination["address_setting"]
    if not address:
        return f"{model}: {setting} is not an http or https address, so nothing can be sent."
    sent = "claims and the key" if destination["key_variable"] else "claims"
    return f"{model}: {sent} {verb} to {address}. {setting} decides that."


def _cells(cost: "Amount", unknown: str = "no price set") -> list[str]:
    usd = unknown if cost["usd"] is None else f"{cost['usd']:.4f}"
    return [f"{cost['calls']:,}", f"{cost['tokens']:,}", usd]
