"""`spend`: what Claude has cost today, and what is waiting."""

from collections import Counter
from typing import Any

import typer

from daemons.cli.common import workspace
from daemons.cli.finding_text import section
from daemons.cli.output import AsJson, console, emit_json, line, table

app = typer.Typer()
_LISTED = 20


@app.command()
def spend(as_json: AsJson = False) -> None:
    """Show today's use of Claude by daemon, and estimate the waiting work. Makes no call."""
    from daemons.service.asking.statement import statement

    with workspace() as space:
        view = statement(space)
    if as_json:
        emit_json(view)
        return
    off = "Claude is off, and nothing is sent. `enabled = true` under [llm] in daemons.toml turns it on."
    line(f"Claude is on: {view['model']}." if view["enabled"] else off)
    rows = table(f"{view['day']} (UTC)", "Calls", "Tokens", "USD")
    for daemon in view["daemons"]:
        rows.add_row(daemon["name"], *_cells(daemon))
    for title, key in (("Total", "total"), ("Ceiling", "ceilings"), ("Waiting (estimate)", "waiting")):
        rows.add_row(title, *_cells(view[key], "none" if key == "ceilings" else "no price set"))
    line()
    console().print(rows)
    causes = Counter(question["cause"] for question in view["blocked"])
    section("Blocked", [f"{count:,} waiting: {cause}" for cause, count in causes.items()])
    unusable = [f"{q['finding']}  {q['rule']}: {q['cause']}" for q in view["unusable"]]
    more = [f"and {len(unusable) - _LISTED:,} more, in --json"] * (len(unusable) > _LISTED)
    section("No usable answer, and not asked again", unusable[:_LISTED] + more)


def _cells(cost: dict[str, Any], unknown: str = "no price set") -> list[str]:
    return [
        f"{cost['calls']:,}",
        f"{cost['tokens']:,}",
        unknown if cost["usd"] is None else f"{cost['usd']:.4f}",
    ]
