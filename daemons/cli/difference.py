"""An import's differences, for a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from daemons.cli.output import line, paragraph
from daemons.terminal import one_line

if TYPE_CHECKING:
    from daemons.service.imports.difference import Difference

_SHOWN, _WIDTH, _LEAD = 10, 120, 30
_TITLES = {
    "added": "Added",
    "changed": "Changed",
    "removed": "Removed",
    "kept": "Gone from the file, but kept",
    "conflict": "Conflicts, where the graph stays as it is unless you give --overwrite",
}


def print_differences(differences: Sequence["Difference"], verbose: bool) -> None:
    for kind, title in _TITLES.items():
        found = [one for one in differences if one.kind == kind]
        shown = found if verbose else found[:_SHOWN]
        if found:
            line(f"\n{title}: {len(found):,}" + " (--verbose lists all)" * (len(shown) < len(found)), "bold")
        for one in shown:
            _print(one, verbose)


def _print(one: "Difference", verbose: bool) -> None:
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


def _value(value: Any, verbose: bool, start: int = 0) -> str:
    if value is None:
        return "not set"
    if isinstance(value, dict):
        return ", ".join(f"{key} {one}" for key, one in value.items()) or "none"
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else str(value)
    return f"“{value if verbose else one_line('…' * bool(start) + value[start:], _WIDTH)}”"
