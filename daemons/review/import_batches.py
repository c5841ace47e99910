"""What undoing an import must know that undoing an edit need not: the files' records, and daemons' links."""

import json
from collections.abc import Sequence

from daemons.errors import Refused
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty, item_of
from daemons.model.fragment import Edge, Ref
from daemons.model.vocabulary import MACHINE_EDGES
from daemons.store.reader import Reader


def require_no_later_import(reader: Reader, id_: str, inverse: Sequence[Operation]) -> None:
    """Refuses if a file's record would be left saying what the graph no longer has."""

    def refusal(cause: str) -> Refused:
        return Refused(f"{id_} cannot be undone, and nothing was changed: {cause}")

    imports = reader.records("records", {"label": "Import"})
    if any(run.get("undo") == id_ and run["state"] != "done" for run in imports):
        raise refusal("the import is unfinished. Repeat it, or run `daemons import --abandon`")
    own = {item_of(operation) for operation in inverse if _is_record(operation)}
    leaving = {row_name(item_of(step)) for step in inverse if isinstance(step, RemoveNode | RemoveEdge)}
    leaving -= {row_name(item_of(step)) for step in inverse if isinstance(step, AddNode | AddEdge)}
    for part in reader.records("records", {"label": "Origin"}):
        if Ref("Origin", part["id"]) not in own:
            for *name, place, _ in json.loads(part["items"]) if leaving else ():
                if place is not None and tuple(name) in leaving:
                    raise refusal(f"{part['file']} also gives {' '.join(name)}. Take it out there first")
        elif part["import_id"] != id_:
            raise refusal(f"{part['file']} has been imported since. Undo {part['import_id']} first")


def is_daemons_link(operation: Operation) -> bool:
    """Such a link went with its claim or author, and its other end may have gone since."""
    return (
        isinstance(operation, AddEdge)
        and operation.edge.type in MACHINE_EDGES
        and "accepted_by" not in operation.props
    )


def content_of(change: Sequence[Operation]) -> list[Operation]:
    """The part of a change that is worth telling: all but records, places and daemons' links."""
    return [
        operation
        for operation in change
        if not (_is_record(operation) or is_daemons_link(operation))
        if not (isinstance(operation, SetProperty) and operation.key == "origin")
    ]


def _is_record(operation: Operation) -> bool:
    return isinstance(operation, AddNode | RemoveNode) and operation.node.label == "Origin"


def row_name(item: Ref | Edge) -> tuple[str, ...]:
    """As a file's record names it."""
    return tuple(item) if isinstance(item, Ref) else (item.type, item.start.id, item.end.id)
