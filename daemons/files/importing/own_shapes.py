"""Holds a whole file to the user's shapes before any of it is written.

A batch cannot be: the edge that a shape asks for may come in the next one.
"""

from collections.abc import Sequence

from daemons.errors import BadInput, Stale
from daemons.gate.shapes import Violation
from daemons.model.change import Operation, applied, touched
from daemons.model.fragment import Document, Fragment
from daemons.store.reader import Reader
from daemons.workspace import Workspace


def require_fit(workspace: Workspace, document: Document) -> None:
    """For a new file, under the ids that it will have in the graph."""
    if (own := workspace.gate.own_shapes()).labels:
        faults = workspace.database.read(lambda reader: own.file_faults(reader, document))
        if said := _said(document, faults):
            raise BadInput(said)


def unfit_edit(
    workspace: Workspace,
    document: Document,
    batches: Sequence[Sequence[Operation]],
    unwritten: Fragment | None,
    dry_run: bool,
) -> str:
    """What is wrong with all that an edited file changes, if anything."""
    if not (own := workspace.gate.own_shapes()).labels:
        return ""
    change = [operation for batch in batches for operation in batch]
    nodes, edges = touched(change)
    extra = unwritten or Fragment()

    def faults(reader: Reader) -> set[Violation]:
        before = reader.fragment(nodes, edges)
        start = Fragment(extra.nodes | before.nodes, extra.edges | before.edges)
        return own.new_faults(reader, before, applied(start, change))

    try:
        return _said(document, workspace.database.read(faults))
    except Stale:
        # A dry run has not written the edit of another file that this one builds on.
        if dry_run:
            return ""
        raise


def _said(document: Document, faults: set[Violation]) -> str:
    places = {fault: document.places.get(fault.item) if fault.item else None for fault in faults}
    lines = sorted(": ".join(filter(None, (document.file, place, str(f)))) for f, place in places.items())
    return "\n".join(lines[:10] + [f"{document.file}: and {len(lines) - 10:,} more"] * (len(lines) > 10))
