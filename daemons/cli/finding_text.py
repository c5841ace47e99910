"""A finding in plain words, for a terminal."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from daemons.cli.output import line, paragraph
from daemons.terminal import one_line

View = dict[str, Any]
_TEXTS_IN_BRIEF = 3
_TEXTS_IN_FULL = 30


def print_list(views: Sequence[View], limit: int | None = None) -> None:
    """By daemon, in the order given, with at most `limit` of each."""
    order = list(dict.fromkeys(view["daemon"] for view in views))
    for daemon, group in groupby(
        sorted(views, key=lambda v: order.index(v["daemon"])), lambda v: v["daemon"]
    ):
        found = list(group)
        line(f"{daemon} ({len(found):,})", "bold")
        for view in found[:limit]:
            _print_brief(view)
        if limit and len(found) > limit:
            line(f"  {len(found) - limit:,} more: daemons queue --all --daemon {daemon}\n")


def _print_brief(view: View) -> None:
    line(f"  {view['id']}  {view['rule']} ({'flag' if view['tier'] == 'flag' else 'proposal'})", "cyan")
    for text in view["texts"][:_TEXTS_IN_BRIEF]:
        paragraph(f"“{one_line(text, 200)}”", 4)
    paragraph(view["summary"], 4, "dim")
    line()


def print_full(view: View) -> None:
    kind = "flag" if view["tier"] == "flag" else "proposal"
    line(f"{view['id']}  {view['rule']}: a {view['basis']} {kind} from {view['daemon']}", "bold cyan")
    line(_standing(view))
    line()
    paragraph(view["summary"])
    claims = [f"{id_}: “{text}”" for id_, text in zip(view["about"], view["texts"], strict=True)]
    more = [f"and {len(claims) - _TEXTS_IN_FULL:,} more"] * (len(claims) > _TEXTS_IN_FULL)
    section("Claims", claims[:_TEXTS_IN_FULL] + more)
    section("Evidence", view["evidence"])
    section(
        "Signals", [f"{s['mechanism']}, {s['name']} {s['value']:.2f}: {s['detail']}" for s in view["signals"]]
    )
    section("Accepting would", view["change"])
    _print_choices(view)


def section(title: str, lines: Sequence[str]) -> None:
    if lines:
        line(f"\n{title}", "bold")
        for text in lines:
            paragraph(text, 2)


def _standing(view: View) -> str:
    said = f"{view['status']} since {view['status_at'][:10]}"
    if view["status_by"]:
        said += f", by {view['status_by']}"
    return one_line(said + (f": {view['status_reason']}" if view["status_reason"] else ""))


def _print_choices(view: View) -> None:
    if view["status"] != "open":
        return
    line("\nWhat to do", "bold")
    meaning = (
        "It is true, and stays listed until it is mended" if view["tier"] == "flag" else "Apply the change"
    )
    line(f"  {meaning}:\n    daemons accept {view['id']} --as NAME")
    line(f"  It is wrong:\n    daemons reject {view['id']} --as NAME --reason '…'")
