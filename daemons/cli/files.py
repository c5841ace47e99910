"""`import`, `retractions`, `export` and `patch`: files into the graph, and the graph into files."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from daemons.cli.common import Columns, DryRun, OnlyDebate, Operator, connect, person
from daemons.cli.output import AsJson, emit_json, end_with_json, line, paragraph, say
from daemons.errors import BadInput
from daemons.terminal import one_line

if TYPE_CHECKING:
    from daemons.api.files import Difference, Report, Summary

app = typer.Typer()
_SHOWN, _WIDTH, _LEAD = 10, 120, 30
_TITLES = {
    "added": "Added",
    "changed": "Changed",
    "removed": "Removed",
    "kept": "Gone from the file, but kept",
    "conflict": "Conflicts, where the graph stays as it is unless you give --overwrite",
}
_HEADINGS = {
    "retracted": "Marked as retracted",
    "reinstated": "Reinstated, and no longer marked",
    "updated": "Already retracted, and given the notice",
    "kept": "Left as a person set them, though the list says otherwise",
    "noted": "With a notice that is no retraction, and not marked",
}


@app.command("import")
def import_(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Files or folders.")] = None,
    neutral: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A moderator. May be repeated.")
    ] = None,
    dry_run: DryRun = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Settle conflicts in the file's favour.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List every difference and all that was skipped.")
    ] = False,
    abandon: Annotated[
        bool, typer.Option("--abandon", help="Give up an unfinished import. What it wrote stays.")
    ] = False,
    columns: Columns = None,
    name: Operator = None,
    as_json: AsJson = False,
) -> None:
    """Bring in Argdown, Kialo, AIF, OVA, RDF, tables, native files or decisions, or follow edits to them."""
    if abandon:
        if dry_run:
            raise typer.BadParameter("it cannot go with --dry-run", param_hint="--abandon")
        with connect() as client:
            line(f"Unfinished imports given up: {client.files.abandon_imports(person(name))}.")
        return
    if not paths:
        raise typer.BadParameter("name a file or a folder", param_hint="PATH...")
    with connect() as client:
        summary, warnings = client.files.import_(
            person(name),
            paths,
            neutral=neutral or (),
            dry_run=dry_run,
            overwrite=overwrite,
            columns=columns or (),
        )
    for message in (*summary.errors, *warnings):
        say(message)
    if as_json:
        emit_json(vars(summary) | {"differences": list(map(asdict, summary.differences))})
    else:
        _print_summary(summary, paths, verbose)
        if summary.undo:
            command = shlex.join(["daemons", "undo", summary.undo, "--as", person(name).name])
            line(f"\nTo take this import back: {command}")
    if summary.errors or summary.conflicts:
        raise typer.Exit(2 if summary.errors else 1)


def _print_summary(summary: "Summary", paths: list[Path], verbose: bool) -> None:
    sound = summary.files - len(summary.errors)
    added = ", ".join(f"{what} {count:,}" for what, count in summary.added.items())
    verb = "Would add" if summary.dry_run else "Added"
    line(f"Files read: {sound:,} of {summary.files:,}. {verb}: {added or 'nothing'}.")
    if summary.decisions:
        line(f"Decisions {'to take' if summary.dry_run else 'taken'} in: {summary.decisions:,}.")
    if summary.edited:
        line(f"Edited since they were imported: {summary.edited:,}.")
    if summary.read_again:
        line(f"Unchanged, but this release reads more in them: {summary.read_again:,}.")
    for move in summary.moved if verbose else summary.moved[:_SHOWN]:
        line(f"Moved: {move['from']} is now {move['to']}")
    if not verbose and len(summary.moved) > _SHOWN:
        line(f"Moved in all: {len(summary.moved):,} (--verbose lists all)")
    if summary.unchanged:
        line(f"Unchanged since they were imported: {summary.unchanged:,}.")
    if summary.errors:
        line(f"Wrong, and not written: {len(summary.errors):,}. Each is named above, with its cause.")
    if summary.skipped:
        shown = summary.skipped if verbose else summary.skipped[:_SHOWN]
        line(
            f"Skipped: {len(summary.skipped):,}"
            + ("" if shown == summary.skipped else " (--verbose lists all)")
        )
        for message in shown:
            paragraph(message, 2)
    _print_differences(summary.differences, verbose)
    if summary.dry_run:
        line("\nThis was a dry run: nothing was written.")
    for name in summary.likely_moderators:
        command = shlex.join(["daemons", "import", *map(str, paths), "--neutral", name])
        line(f"{name} looks like a moderator. If so: {command}")


def _print_differences(differences: list["Difference"], verbose: bool) -> None:
    for kind, title in _TITLES.items():
        found = [one for one in differences if one.kind == kind]
        shown = found if verbose else found[:_SHOWN]
        if found:
            line(f"\n{title}: {len(found):,}" + " (--verbose lists all)" * (len(shown) < len(found)), "bold")
        for one in shown:
            _print_difference(one, verbose)


def _print_difference(one: "Difference", verbose: bool) -> None:
    head = ": ".join(filter(None, (one.file, one.place, one.item)))
    reason = f" ({one.reason})" if one.reason else ""
    if one.key is None:
        value = one.in_graph if one.in_file is None else one.in_file
        paragraph(head + ("" if value is None else f" {_value(value, verbose)}") + reason, 2)
        return
    paragraph(f"{head}, {one.key}{reason}", 2)
    # Two long texts are cut to where they part.
    pairs = list(zip(str(one.in_graph), str(one.in_file), strict=False))
    alike = next((i for i, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))
    start = alike - _LEAD if alike > _WIDTH - _LEAD else 0
    paragraph(f"graph: {_value(one.in_graph, verbose, start)}", 4)
    paragraph(f"file: {_value(one.in_file, verbose, start)}", 4)


def _value(value: object, verbose: bool, start: int = 0) -> str:
    if value is None:
        return "not set"
    if isinstance(value, dict):
        return ", ".join(f"{key} {one}" for key, one in value.items()) or "none"
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else str(value)
    return f"“{value if verbose else one_line('…' * bool(start) + value[start:], _WIDTH)}”"


@app.command()
def retractions(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Retraction Watch's CSV.")],
    dry_run: DryRun = False,
    name: Operator = None,
    as_json: AsJson = False,
) -> None:
    """Mark the sources that Retraction Watch lists as retracted."""
    with connect() as client:
        report = client.files.mark_retractions(person(name), file, dry_run=dry_run)
    end_with_json(as_json, asdict(report))
    _print_retractions(report)


def _print_retractions(report: "Report") -> None:
    matched = {match.source for match in report.matches}
    line(f"Notices: {report.notices:,}. Sources: {report.sources:,}. Matched: {len(matched):,}.")
    if report.sources_without_doi:
        line(f"Sources with no DOI, which cannot be checked: {report.sources_without_doi:,}.")
    for outcome, heading in _HEADINGS.items():
        if matches := [match for match in report.matches if match.outcome == outcome]:
            line(f"{heading}: {len({match.source for match in matches}):,}")
        for match in matches:
            notice = ", ".join(filter(None, (match.notice.nature, match.notice.date, match.notice.reason)))
            paragraph(
                f"{match.title} ({match.source}): {notice}. Claims citing it: {len(match.cited_by):,}.", 2
            )
    if unchanged := sum(match.outcome == "unchanged" for match in report.matches):
        line(f"Already up to date: {unchanged:,}.")
    if report.dry_run:
        line("This was a dry run: nothing was written.")
    elif any(match.outcome == "retracted" and match.cited_by for match in report.matches):
        line("To see what rests on them: daemons check staleness")


@app.command()
def export(
    format_: Annotated[
        Literal["native", "aif", "turtle", "argdown", "kialo"],
        typer.Option(
            "--format",
            case_sensitive=False,
            metavar="FORMAT",
            help="native or turtle, which read back whole; or aif, argdown or kialo.",
        ),
    ] = "native",
    debate: OnlyDebate = None,
    decisions: Annotated[
        bool, typer.Option("--decisions", help="Write the rejections and confirmations instead.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write people's graph, with what they accepted, to standard output."""
    if decisions and format_ != "native":
        raise BadInput("--decisions has a format of its own, so it takes no --format")
    if decisions and debate is not None:
        raise BadInput("--decisions writes those of every debate, so it takes no --debate")
    if as_json and format_ not in ("native", "aif"):
        raise BadInput(f"--json and --format {format_} ask for different things; give one of them")
    with connect() as client:
        files = client.files
        text, left_out = files.export_decisions() if decisions else files.export(format_, debate)
    sys.stdout.buffer.write(text.encode())
    for message in left_out:
        say(f"Left out: {message}")


@app.command()
def patch(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Imported files or folders.")],
    write: Annotated[bool, typer.Option("--write", help="Change the files too.")] = False,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Print a diff that carries accepted changes into the Argdown, table or native files they came from."""
    with connect() as client:
        made = client.files.patch(paths, write=write, columns=columns or ())
    if as_json:
        emit_json(asdict(made))
    else:
        # As bytes, since `patch` must find each line as the file has it.
        sys.stdout.buffer.write(made.diff.encode(errors="surrogateescape"))
        sys.stdout.buffer.flush()
        for left in made.left_out:
            say(f"Left out: {left.file}: {left.change}: {left.reason}")
        if made.written:
            say(f"Changes carried: {len(made.carried):,}. Written: {', '.join(made.written)}")
    for message in made.errors:
        say(message)
    if made.errors:
        raise typer.Exit(2)
    if made.left_out:
        raise typer.Exit(1)
