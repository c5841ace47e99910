"""`import`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemons.cli.common import Operator, person, workspace
from daemons.cli.difference import print_differences
from daemons.cli.output import AsJson, emit_json, line, paragraph, progress_bars, say
from daemons.model.actor import folded

if TYPE_CHECKING:
    from daemons.service.imports.importing import Summary

app = typer.Typer()
_SKIPPED_SHOWN = 10


def _abandon(name: str | None) -> None:
    from daemons.service.imports.origins import abandon_imports

    with workspace() as space:
        line(f"Unfinished imports given up: {space.gate.write(person(name), abandon_imports)}.")


@app.command("import")
def import_(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Files or folders.")] = None,
    neutral: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A moderator. May be repeated.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the difference, and write nothing.")
    ] = False,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Where both file and graph were edited, take the file's value."),
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="List every difference and all that was skipped.")
    ] = False,
    abandon: Annotated[
        bool, typer.Option("--abandon", help="Give up an unfinished import. What it wrote stays.")
    ] = False,
    name: Operator = None,
    as_json: AsJson = False,
) -> None:
    """Bring in native, AIF, xAIF, Argdown, Kialo, CSV or TSV files, or update the graph from edited ones."""
    from daemons.formats.files import find_files
    from daemons.service.imports.importing import Importer
    from daemons.service.imports.neutrals import mark_neutral

    if abandon:
        if dry_run:
            raise typer.BadParameter("it cannot go with --dry-run", param_hint="--abandon")
        _abandon(name)
        return
    if not paths:
        raise typer.BadParameter("name a file or a folder", param_hint="PATH...")
    # A mistyped path should not have to wait for a database.
    find_files(paths)
    with workspace() as space:
        with progress_bars() as progress:
            summary = Importer(space, person(name), progress, dry_run=dry_run, overwrite=overwrite).run(paths)
        unknown = (
            space.gate.write(person(name), lambda tx: mark_neutral(tx, neutral))
            if neutral and not dry_run
            else []
        )
    named = {folded(one) for one in (*(neutral or ()), *space.settings.neutral_authors)}
    summary.likely_moderators = [one for one in summary.likely_moderators if folded(one) not in named]
    for message in (*summary.errors, *unknown):
        say(message)
    if as_json:
        emit_json(vars(summary) | {"differences": list(map(asdict, summary.differences))})
    else:
        _print_summary(summary, paths, verbose)
    if summary.errors:
        raise typer.Exit(2)


def _print_summary(summary: "Summary", paths: list[Path], verbose: bool) -> None:
    sound = summary.files - len(summary.errors)
    added = ", ".join(f"{what} {count:,}" for what, count in summary.added.items())
    verb = "Would add" if summary.dry_run else "Added"
    line(f"Files read: {sound:,} of {summary.files:,}. {verb}: {added or 'nothing'}.")
    if summary.edited:
        line(f"Edited since they were imported: {summary.edited:,}.")
    for move in summary.moved if verbose else summary.moved[:_SKIPPED_SHOWN]:
        line(f"Moved: {move['from']} is now {move['to']}")
    if not verbose and len(summary.moved) > _SKIPPED_SHOWN:
        line(f"Moved in all: {len(summary.moved):,} (--verbose lists all)")
    if summary.unchanged:
        line(f"Unchanged since they were imported: {summary.unchanged:,}.")
    if summary.errors:
        line(f"Wrong, and not written: {len(summary.errors):,}. Each is named above, with its cause.")
    if summary.skipped:
        shown = summary.skipped if verbose else summary.skipped[:_SKIPPED_SHOWN]
        line(
            f"Skipped: {len(summary.skipped):,}"
            + ("" if shown == summary.skipped else " (--verbose lists all)")
        )
        for message in shown:
            paragraph(message, 2)
    print_differences(summary.differences, verbose)
    if summary.dry_run:
        line("\nThis was a dry run: nothing was written.")
    for name in summary.likely_moderators:
        command = shlex.join(["daemons", "import", *map(str, paths), "--neutral", name])
        line(f"{name} looks like a moderator. If so: {command}")
