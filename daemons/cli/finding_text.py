"""A finding in plain words, for a terminal."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from daemons.cli.output import line, paragraph
from daemons.terminal import first_few, one_line

if TYPE_CHECKING:
    from daemons.api.debates import FoundClaim
    from daemons.api.findings import FullFinding, Offer, Strength

_TEXTS_IN_BRIEF = 3
_PLACES_IN_BRIEF = 3
_TEXTS_IN_FULL = 30


def print_list(views: Sequence[Mapping[str, Any]], limit: int | None = None) -> None:
    """By daemon, in the order given, with at most `limit` of each."""
    order = list(dict.fromkeys(view["daemon"] for view in views))
    several = len({view["debate"] for view in views}) > 1
    for daemon, group in groupby(
        sorted(views, key=lambda v: order.index(v["daemon"])), lambda v: v["daemon"]
    ):
        found = list(group)
        line(f"{raiser(found[0])} ({len(found):,})", "bold")
        for view in found[:limit]:
            _print_brief(view, several)
        if limit and len(found) > limit:
            line(f"  {len(found) - limit:,} more: daemons queue --all --daemon {shlex.quote(daemon)}\n")


def raiser(view: Mapping[str, Any]) -> str:
    return one_line(view.get("flagged_by") or view["daemon"])


def print_already_said(claims: Sequence[FoundClaim]) -> None:
    lines = [f"{one['id']}: “{one_line(one['text'], 200)}”" for one in claims]
    advice = ["To use one of them, give --with premise=ID in place of the text."] * bool(lines)
    section("These claims may say it already", lines + advice)


def _print_brief(view: Mapping[str, Any], name_debate: bool) -> None:
    assigned = f", for {one_line(view['assignee'])}" if view.get("assignee") else ""
    line(
        f"  {view['id']}  {view['rule']} ({'flag' if view['tier'] == 'flag' else 'proposal'}){assigned}",
        "cyan",
    )
    if name_debate and view.get("debate_title"):
        paragraph(f"In: {one_line(view['debate_title'], 90)}", 4, "dim")
    for place in view.get("places", ())[:_PLACES_IN_BRIEF]:
        line(f"    {one_line(place)}")
    for text in view["texts"][:_TEXTS_IN_BRIEF]:
        paragraph(f"“{one_line(text, 200)}”", 4)
    paragraph(view["summary"], 4, "dim")
    if view.get("second_opinion"):
        paragraph(view["second_opinion"], 4, "dim")
    line()


def print_full(view: FullFinding) -> None:
    kind = "flag" if view["tier"] == "flag" else "proposal"
    basis = "" if view["basis"] == "said" else f"{view['basis']} "
    line(f"{view['id']}  {view['rule']}: a {basis}{kind} from {raiser(view)}", "bold cyan")
    line(_status_line(view))
    if view["debate"]:
        paragraph(f"Debate {view['debate']}: {one_line(view['debate_title'], 90)}")
    line()
    if view["agent"]:
        inquiry = ", and opens a new line of inquiry" if view["kind"] == "question" else ""
        line(f"It rests on an agent's word{inquiry}:", "bold")
    paragraph(view["summary"])
    texts = zip(view["about"], view["texts"], strict=True)
    claims = [f"{id_}: “{text}”{_background(view, id_)}" for id_, text in texts]
    section("Claims", first_few(claims, _TEXTS_IN_FULL))
    section("Evidence", view["evidence"])
    section("Signals", signal_lines(view))
    section("Accepting would", view["change_in_words"] if view["undecided"] else [])
    section("Strength", strength_lines(view["strength"]))
    section("History", history_lines(view))
    _print_choices(view)


def _background(view: FullFinding, claim: str) -> str:
    authors = view["backgrounds"][claim]["authors"] if claim in view["backgrounds"] else []
    parts = [f"asserted by {', '.join(authors)}" if authors else "", view["origins"].get(claim, "")]
    return f" ({'; '.join(filter(None, parts))})" if any(parts) else ""


def section(title: str, lines: Sequence[str]) -> None:
    if lines:
        line(f"\n{title}", "bold")
        for text in lines:
            paragraph(text, 2)


def _status_line(view: FullFinding) -> str:
    said = f"{view['status']} since {view['status_at'][:10]}"
    if view["status_by"]:
        said += f", by {view['status_by']}"
    if view["assignee"]:
        said += f", assigned to {view['assignee']}"
    if view["snoozed_until"]:
        said += f", snoozed until {view['snoozed_until'][:16].replace('T', ' ')} UTC"
    return one_line(said + (f": {view['status_reason']}" if view["status_reason"] else ""))


def signal_lines(view: FullFinding) -> list[str]:
    # It loads numpy, which `--help` does without.
    from daemons.model.finding import signal_line

    lines = list(map(signal_line, view["signals"]))
    told = any(signal["mechanism"] == "llm" for signal in view["signals"])
    return [*lines, view["second_opinion"]] if view["second_opinion"] and not told else lines


def strength_lines(rows: Sequence[Strength]) -> list[str]:
    return [f"{_strength(row)}  {row['claim']}: “{one_line(row['text'], 70)}”" for row in rows]


def _strength(row: Strength) -> str:
    before, after = ("none" if value is None else f"{value:.3f}" for value in (row["before"], row["after"]))
    return ("" if row["exact"] else "about ") + (before if before == after else f"{before} → {after}")


def history_lines(view: FullFinding) -> list[str]:
    """Left out while it says no more than that the finding was raised."""
    return [
        f"{event['at'][:16].replace('T', ' ')}  {event['actor']} {event['act']}"
        + (f": {event['reason']}" if event["reason"] else "")
        + "".join(f" {text}" for text in event["change_in_words"][:_TEXTS_IN_BRIEF])
        for event in view["history"]
        if len(view["history"]) > 1
    ]


def _print_choices(view: FullFinding) -> None:
    id_, flag = view["id"], view["tier"] == "flag"
    if not (
        view["undecided"] or view["offers"] or view["undoable"] or view["status"] in ("undone", "expired")
    ):
        return
    line("\nWhat to do", "bold")
    as_seen = f" --if-version {view['version']}"
    print_offers(view["offers"])
    if view["undecided"]:
        meaning = "It is true, and stays listed until it is mended" if flag else "Apply the change"
        _print_choice(meaning, f"daemons accept {id_} --as NAME{'' if flag else as_seen}")
        _print_choice("It is wrong", f"daemons reject {id_} --as NAME --reason '…'")
    elif view["status"] in ("rejected", "undone", "expired"):
        _print_choice("Put it back in the queue", f"daemons reopen {id_} --as NAME{as_seen}")
    if view["undoable"] and view["status"] != "rejected":
        _print_choice("Take the last decision back", f"daemons undo {id_} --as NAME{as_seen}")


def print_offers(offers: Sequence[Offer]) -> None:
    for offer in offers:
        meaning = one_line(": ".join(filter(None, (offer["meaning"], offer["acts_on"]))))
        _print_choice(meaning, f"{offer['command']} --if-version {offer['version']}")
        hints = [
            f"{p['key']}: {p['hint']}"
            for p in offer["parameters"]
            if p["choices"] or not (p["required"] or p["usual"])
        ]
        for text in ["; ".join(hints)] * bool(hints) + [
            f"strength {s}" for s in strength_lines(offer["strength"])
        ]:
            paragraph(text, 6, "dim")


def _print_choice(meaning: str, command: str) -> None:
    line(f"  {meaning}:\n    {command}")
