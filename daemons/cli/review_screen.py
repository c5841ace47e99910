"""One finding on one screen, for `review`."""

from collections.abc import Sequence

from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from daemons.api.findings import FullFinding, Offer, marked
from daemons.cli.finding_text import history_lines, section, signal_lines, strength_lines
from daemons.cli.output import console, line, paragraph
from daemons.terminal import first_few, one_line

_TEXTS, _LINES, _LONGEST = 4, 4, 600
_KEYS = "a {accept}  r reject  s skip  b back  w reason  u undo last  z snooze  n note  i in full  q quit"


def draw(view: FullFinding, place: str, said: Sequence[str], reason: str) -> None:
    console().clear()
    flag = view["tier"] == "flag"
    line(
        f"{place}  {view['id']}  {view['rule']} ({'flag' if flag else 'proposal'}, {view['status']})",
        "bold cyan",
    )
    paragraph(view["summary"])
    console().print(_side_by_side(view))
    for text in first_few(view["evidence"], _LINES) + signal_lines(view):
        paragraph(text, 0, "dim")
    if change := view["change_in_words"]:
        section("Accepting would", first_few(change + strength_lines(view["strength"]), _LINES))
    section("History", history_lines(view)[-_LINES:])
    section("Moves", [f"{key}  {_move(offer)}" for key, offer in enumerate(view["offers"][:9], 1)])
    line()
    for text in [*said, *[f"Reason for the next decision: {reason}"] * bool(reason)]:
        paragraph(text, 0, "bold")
    line(_KEYS.format(accept="confirm" if flag else "accept"), "reverse")


def _side_by_side(view: FullFinding) -> Table:
    texts = [one_line(text, _LONGEST) for text in view["texts"][:_TEXTS]]
    panels = [
        Panel(
            Text.assemble(*((piece, "bold underline" if differs else "") for piece, differs in pieces)),
            title=Text(one_line(id_, 30)),
            title_align="left",
        )
        for id_, pieces in zip(view["about"], marked(texts), strict=False)
    ]
    grid = Table.grid(expand=True)
    for _ in panels[:2]:
        grid.add_column(ratio=1)
    for start in range(0, len(panels), 2):
        grid.add_row(*panels[start : start + 2])
    if more := len(view["texts"]) - len(panels):
        grid.add_row(f"and {more:,} more")
    return grid


def _move(offer: Offer) -> str:
    given = one_line(", ".join(value for _, value in offer["arguments"]), 60)
    return f"{offer['move']}: {offer['meaning']}" + (f" ({given})" if given else "")
