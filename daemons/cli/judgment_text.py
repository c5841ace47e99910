"""Judgment records in plain words, for a terminal."""

from daemons.cli.finding_text import View, section
from daemons.cli.output import console, line, paragraph, table
from daemons.terminal import one_line

_TERMS = {
    "proposition": "Proposition",
    "rationale": "Rationale",
    "confidence": "Confidence",
    "falsified_if": "False if",
    "source": "Source",
    "fallback": "Fallback",
    "opens": "Opens",
    "closes": "Closes",
    "claim": "About claim",
}


def _state(view: View) -> str:
    state = f"settled {view['outcome']}" if view["outcome"] else view["state"]
    return str(state) + (f", and disputed by {view['disputed_by']}" if view["disputed_by"] else "")


def print_standing(view: View) -> None:
    state = "a draft" if view["state"] == "draft" else _state(view)
    paragraph(
        f"{view['id']} is {state}" + (f", since {view['cause']}." if view["cause"] else "."), style="bold"
    )
    section("Missing", [f"--{key.replace('_', '-')}" for key in view["missing"]])
    section("It could not be settled", view["obstacles"])
    if view["state"] == "draft":
        next_ = "edit" if view["missing"] or view["obstacles"] else "commit"
        line(f"\nNext: daemons judgment {next_} {view['id']} --as NAME")


def print_record(view: View) -> None:
    print_standing(view)
    section("Changed behind the product's back", [f"It {fault}." for fault in view["faults"]])
    terms = [f"{title}: {view[key]}" for key, title in _TERMS.items() if view[key] is not None]
    section(f"{'Public' if view['public'] else 'Internal'}, by {one_line(view['subject'])}", terms)
    if view["so_far"]:
        line(f"\nSo far {view['so_far']['rejected']} of {view['so_far']['decided']} were rejected.")
    section("Timeline (UTC)", list(map(_step, view["timeline"])))


def _step(step: View) -> str:
    known = f" (available from {_time(step['available_at'])})" if step["available_at"] else ""
    return f"{_time(step['at'])}  {step['actor']} {step['act']}{known}" + (
        f": {step['text']}" if step["text"] else ""
    )


def _time(at: str) -> str:
    return at[:16].replace("T", " ")


def print_list(views: list[View]) -> None:
    if not views:
        line("There is no such judgment yet. `daemons judgment create --help` shows how to draft one.")
        return
    rows = table("Id", "State", "Subject", "Closes", "Claim", "Proposition")
    for view in views:
        words = view["proposition"] or ("" if view["public"] else "(internal)")
        cells = (view["id"], _state(view), view["subject"], view["closes"], view["claim"], words)
        rows.add_row(*(one_line(cell or "-", 80) for cell in cells))
    console().print(rows)


def print_calibration(view: View) -> None:
    for title, scores in (
        (view["subject"]["name"], view["subject"]),
        *((f"Forecasts about {d['name']}", d) for d in view["daemons"]),
    ):
        if not scores["settled"]:
            paragraph(f"{title}: nothing is settled true or false yet.")
            continue
        figures = f"Brier score {scores['brier']:.3f}, reliability {scores['reliability']:.3f}"
        paragraph(f"{title}: {scores['settled']:,} settled. {figures}.", style="bold")
        for one in scores["bins"]:
            line("  Of {count:,} held at about {confidence:.0%}, {came_true:.0%} came true.".format_map(one))
    line("Both figures are best at 0. Always saying 50% gives a Brier score of 0.25.", "dim")


def print_verdict(verdict: View) -> None:
    line(f"The export {'verifies' if verdict['ok'] else 'is broken'}. Records: {verdict['records']:,}.")
    section("Faults", verdict["faults"])
    section("Not proved, as a name was taken out", verdict["unproved"])
