"""`debates`, `residues`, `search` and `strength`: finding one's way in the graph."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from daemons.cli.common import ClaimId, connect
from daemons.cli.output import AsJson, console, emit_json, end_with_json, line, paragraph, say, table
from daemons.terminal import one_line

if TYPE_CHECKING:
    from daemons.api.claims import WeighedArgument
    from daemons.api.debates import DebateMap, DebatePage, DebateView, Row

app = typer.Typer()

_SHOWN = 30
_SIGNS = {"conclusion": "", "for": "+ ", "against": "- ", "undercut": "/ "}
_ARGUMENTS_SHOWN = 20
_WHY_NOT = {
    "ring": "not counted: it rests on this claim, or says it again",
    "repeat": "not counted: it repeats {repeats}",
    "weaker": "not counted: it lends no more than the claim has",
}


@app.command()
def debates(
    debate: Annotated[
        str | None,
        typer.Argument(metavar="[DEBATE]", help="Its id, a claim's id, or words of its title."),
    ] = None,
    root: Annotated[
        str | None, typer.Option(metavar="CLAIM", help="Only what is beneath this claim.")
    ] = None,
    depth: Annotated[int | None, typer.Option(min=0, help="Only so many levels of reasons.")] = None,
    retired: Annotated[bool, typer.Option("--retired", help="List the claims that were retired.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help=f"All, and not only the {_SHOWN} largest.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the debates, or show one as an outline."""
    with connect() as client:
        if name := debate or root:
            shown = client.debates.show(name, root)
            shown["rows"] = [row for row in shown["rows"] if depth is None or row["depth"] <= depth]
            (emit_json if as_json else _print_retired if retired else _print_outline)(shown)
        else:
            (emit_json if as_json else _print_list)(
                client.debates.listed(0, None if everything or as_json else _SHOWN)
            )


def _print_list(page: "DebatePage") -> None:
    if not page["debates"]:
        line("The graph has no claims. `daemons import PATH` brings some in.")
        return
    for one in page["debates"]:
        paragraph(one_line(one["title"], 150), style="bold")
        line(f"  {one_line(one['id'])}  {_counts(one)}")
    if page["next_offset"]:
        line(f"{page['total'] - page['next_offset']:,} smaller ones: daemons debates --all")
    line(f"\nRead one: daemons debates {shlex.quote(page['debates'][0]['id'])}")


def _counts(debate: "DebateView") -> str:
    counts = debate["size"], debate["open_findings"], debate["open_objections"]
    return "Claims: {:,}. Open findings: {:,}. Open objections: {:,}.".format(*counts)


def _print_outline(shown: "DebateMap") -> None:
    paragraph(shown["title"], style="bold")
    line(_counts(shown) + f" Retired: {len(shown['retired']):,} (see --retired)." * bool(shown["retired"]))
    line("+ for, - against, / undercuts an argument, & is linked with the premise before it\n", "dim")
    for row in shown["rows"]:
        sign = "& " if row["linked"] else _SIGNS[row["side"]]
        paragraph(f"{sign}{one_line(row['text'], 300)} [{'; '.join(_marks(row))}]", 2 * row["depth"])


def _print_retired(shown: "DebateMap") -> None:
    for row in shown["retired"]:
        why = row["reason"] or f"it hangs only on {row['under']}"
        paragraph(f"{_SIGNS[row['side']]}{one_line(row['text'], 300)} [{row['claim']}; {one_line(why, 200)}]")
    if not shown["retired"]:
        line("No claim of this debate is retired.")


def _marks(row: "Row") -> list[str]:
    marks = {
        row["claim"]: True,
        f"{row['strength']}": row["strength"] is not None,
        f"undercuts the argument from {row['undercuts']}": row["undercuts"],
        "unanswered": row["unanswered"],
        "conceded": row["conceded"],
        f"same as {', '.join(twin['claim'] for twin in row['same'])}": row["same"],
        f"ends: {row['terminus']}": row["terminus"],
        "sorry": row["sorry"],
        "aged": row["aged"],
        "repeated": row["repeated"],
        "goes on under --root": row["continues"],
    }
    return [
        *(mark for mark, holds in marks.items() if holds),
        *(f"{f['rule']} {f['id']}" + f" by {f['by']}" * bool(f["by"]) for f in row["findings"]),
        *(f"{s['what']} suggested by {s['by']}, accepted by {s['accepted_by']}" for s in row["suggestions"]),
    ]


@app.command()
def residues(
    residue: Annotated[str | None, typer.Argument(metavar="[RESIDUE]", help="Only this one.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="The most termini to list for each.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show where arguments end across all debates, and how much rests there."""
    with connect() as client:
        shown = client.debates.residues(residue, 0, limit)
    end_with_json(as_json, shown)
    if not shown["residues"]:
        line("No claim is a terminus yet. Mark one: daemons edit CLAIM --move terminus --with residue=value")
    for one in shown["residues"]:
        paragraph(f"{one_line(one['name'], 90)}: {one['share']:.0%} of the load on termini", style="bold")
        rows = table("  Origin", "Termini", "Load", "Fresh", "Aged", "Undated", "Timeless")
        for origin, part in one["origins"].items():
            loads = (f"{load:,.1f}" for load in (part["load"], *part["by_age"].values()))
            rows.add_row(f"  {origin}", f"{part['termini']:,}", *loads)
        console().print(rows)
        for end in one["termini"]:
            marks = f"{end['id']}; load {end['load']:,.1f}; {end['age']}; {end['origin']}"
            paragraph(f"“{one_line(end['text'], 300)}” [{marks}]", 2)
            paragraph(f"In: {one_line(end['debate_title'], 90)}", 4, "dim")
        if more := one["total"] - len(one["termini"]):
            line(f"  and {more:,} more, which --limit lists")
        line()


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help='Words, or a "phrase".')],
    limit: Annotated[int, typer.Option(min=1, max=200, help="The most claims to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Find claims by their words and their meaning, and sources by their words."""
    with connect() as client:
        found = client.debates.search(" ".join(words), limit)
    end_with_json(as_json, found)
    for claim in found["claims"]:
        line(f"{one_line(claim['id'])}  by {' and '.join(claim['found_by'])}", "cyan")
        paragraph(f"“{one_line(claim['text'], 400)}”", 2)
        paragraph(f"In: {one_line(claim['debate_title'] or 'a new debate', 90)}", 2, "dim")
    for source in found["sources"]:
        line(f"{one_line(source['id'])}  a source, cited by {source['citations']:,}", "cyan")
        paragraph(" ".join(filter(None, (source["title"], source["url"], source["doi"]))), 2)
    if not found["claims"] and not found["sources"]:
        line(f"Nothing was found{' in what could be searched' * bool(found['unsearched'])}.")
    for reason in found["unsearched"]:
        say(f"Not searched {reason}.")


@app.command()
def strength(claim: ClaimId, as_json: AsJson = False) -> None:
    """Explain a claim's strength by its base and the arguments for and against it."""
    with connect() as client:
        view = client.claims.strength(claim)
    end_with_json(as_json, view)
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
    for argument in arguments[:_ARGUMENTS_SHOWN]:
        paragraph(_heading(argument), 2, "" if argument["counted"] else "dim")
        for premise in argument["premises"]:
            looped = argument["counted"] and premise["counts_as"] != premise["strength"]
            note = f" (in a loop with this claim, so taken as {premise['counts_as']:.3f})" if looped else ""
            paragraph(f"{premise['strength']:.3f} {premise['claim']}: {premise['text']}{note}", 7)
    if len(arguments) > _ARGUMENTS_SHOWN:
        line(f"  and {len(arguments) - _ARGUMENTS_SHOWN:,} more, which --json lists")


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
