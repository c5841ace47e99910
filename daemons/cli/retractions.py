"""`retractions`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daemons.cli.common import Operator, person, workspace
from daemons.cli.output import AsJson, emit_json, line, paragraph, progress_bars

if TYPE_CHECKING:
    from daemons.service.imports.retractions import Report

app = typer.Typer()
_HEADINGS = {
    "retracted": "Marked as retracted",
    "reinstated": "Reinstated, and no longer marked",
    "updated": "Already retracted, and given the notice",
    "kept": "Left as a person set them, though the list says otherwise",
    "noted": "With a notice that is no retraction, and not marked",
}


@app.command()
def retractions(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Retraction Watch's CSV.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change.")] = False,
    name: Operator = None,
    as_json: AsJson = False,
) -> None:
    """Mark the sources that Retraction Watch lists as retracted."""
    from daemons.formats.files import read_retractions
    from daemons.service.imports.retractions import apply_notices
    from daemons.service.workspace import configured

    # A wrong file should not have to wait for a database.
    with progress_bars() as progress:
        notices = read_retractions(file, configured()[0], progress)
    with workspace() as space, progress_bars() as progress:
        report = apply_notices(space, person(name), notices, dry_run=dry_run, progress=progress)
    if as_json:
        emit_json(asdict(report))
    else:
        _print(report)


def _print(report: "Report") -> None:
    line(f"Notices: {report.notices:,}. Sources: {report.sources:,}. Matched: {len(report.matches):,}.")
    if report.sources_without_doi:
        line(f"Sources with no DOI, which cannot be checked: {report.sources_without_doi:,}.")
    for outcome, heading in _HEADINGS.items():
        if matches := [match for match in report.matches if match.outcome == outcome]:
            line(f"{heading}: {len(matches):,}")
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
