"""Where in the checked files the things stand that findings name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from typing_extensions import TypedDict

from daemons.files.formats.json_spans import lines_of
from daemons.model.finding import Finding
from daemons.model.fragment import Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import ARGUMENT, CLAIM, SOURCE
from daemons.review.views import FindingView, finding_view

if TYPE_CHECKING:
    from daemons.runs.check import DocumentPlaces

_LINE = re.compile(r"line (?P<line>\d+)(?: of (?P<table>.+))?", re.DOTALL)
_IN_JSON = re.compile(r"node |\w+\[\d+\]$")


class Location(TypedDict):
    file: str
    line: int | None
    """`None` where the file cannot be read a second time, as a pipe cannot."""
    label: str
    id: str


class LocatedView(FindingView):
    locations: list[Location]


def located(
    findings: Sequence[Finding], graph: ArgumentGraph, documents: Iterable["DocumentPlaces"]
) -> list[LocatedView]:
    """For each finding: its claims in each file that has them, then its witness's arguments and sources."""
    named = [_named(finding) for finding in findings]
    wanted = {ref for refs in named for ref in refs}
    found: dict[Ref, list[Location]] = defaultdict(list)
    for document in documents:
        places = document.places(wanted)
        lines = _json_lines(document.file, {place for place in places.values() if _IN_JSON.match(place)})
        for ref, place in places.items():
            file, line = document.file, lines.get(place)
            if line is None and (said := _LINE.fullmatch(place)):
                file, line = _table(file, said["table"]), int(said["line"])
            found[ref].append(Location(file=file, line=line, label=ref.label, id=ref.id))
    return [
        {
            **finding_view(finding, [graph.text[graph.claims.index[c]] for c in finding.seen.about]),
            "locations": [location for ref in refs for location in found[ref]],
        }
        for finding, refs in zip(findings, named, strict=True)
    ]


def spelt(location: Location) -> str:
    return f"{location['file']}:{location['line']}" if location["line"] else location["file"]


def _named(finding: Finding) -> list[Ref]:
    claims = [Ref(CLAIM, id_) for id_ in dict.fromkeys(finding.seen.about)]
    return claims + sorted(ref for ref in finding.nodes() if ref.label in (ARGUMENT, SOURCE))


def _table(file: str, table: str | None) -> str:
    """A document of several tables names the one beside it that holds the item."""
    return str(Path(file).parent / table) if table else file


def _json_lines(file: str, places: set[str]) -> dict[str, int]:
    try:
        return lines_of(Path(file).read_bytes(), places) if places and Path(file).is_file() else {}
    except (OSError, ValueError, IndexError, RecursionError):
        # It changed after it was read. The findings stand, and name the file alone.
        return {}
