"""`strength`: one claim's strength, by what feeds it."""

from typing import TYPE_CHECKING

import typer

from daemons.cli.common import ClaimId, connect
from daemons.cli.output import AsJson, emit_json, line, paragraph

if TYPE_CHECKING:
    from daemons.api.claims import WeighedArgument

app = typer.Typer()

_SHOWN = 20
_WHY_NOT = {
    "ring": "not counted: it rests on this claim, or says it again",
    "repeat": "not counted: it repeats {repeats}",
    "weaker": "not counted: it lends no more than the claim has",
}


@app.command()
def strength(claim: ClaimId, as_json: AsJson = False) -> None:
    """Explain a claim's strength by its base and the arguments for and against it."""
    with connect() as client:
        view = client.claims.strength(claim)
    if as_json:
        emit_json(view)
        return
    paragraph(f"{view['claim']}: {view['text']}", style="bold")
    line(f"Strength {view['strength']:.3f}, on a scale from 0 to 1")
    line(f"Base {view['base']:.3f}: {view['base_reason']}")
    if view["same_as"]:
        paragraph(f"Counted as one claim with {', '.join(view['same_as'])}")
    _print_side(f"For, {view['support']:.3f} together", view["for"])
    _print_side(f"Against, {view['attack']:.3f} together", view["against"])
    _print_side("Undercuts", view["undercuts"])
    if not view["for"] and not view["against"]:
        line("No argument supports or attacks it.")


def _print_side(title: str, arguments: list["WeighedArgument"]) -> None:
    if arguments:
        line(f"\n{title}", "bold")
    for argument in arguments[:_SHOWN]:
        paragraph(_heading(argument), 2, "" if argument["counted"] else "dim")
        for premise in argument["premises"]:
            looped = argument["counted"] and premise["counts_as"] != premise["strength"]
            note = f" (in a loop with this claim, so taken as {premise['counts_as']:.3f})" if looped else ""
            paragraph(f"{premise['strength']:.3f} {premise['claim']}: {premise['text']}{note}", 7)
    if len(arguments) > _SHOWN:
        line(f"  and {len(arguments) - _SHOWN:,} more, which --json lists")


def _heading(argument: "WeighedArgument") -> str:
    name = f"argument {argument['argument']}" if argument["argument"] else "borrowed through REUSES"
    parts = [f"{argument['strength']:.3f} {name}"]
    if argument["target"]:
        parts.append(f"against {argument['target']}")
    if len(argument["premises"]) > 1:
        parts.append("as strong as its weakest premise")
    if argument["undercut"]:
        parts.append("undercut")
    if argument["why_not"]:
        parts.append(_WHY_NOT[argument["why_not"]].format_map(argument))
    return ", ".join(parts)
