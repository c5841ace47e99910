"""The `Decision` nodes: who decided what, how it counts, and how to take it back."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence

from daemons.errors import Refused
from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.change import AddNode, Operation, RemoveEdge, RemoveNode, item_of
from daemons.model.codec import canonical, decode, encode
from daemons.model.fragment import Props, Ref
from daemons.model.record import Record
from daemons.review.lookup import SHORTEST_PREFIX
from daemons.store.reader import Reader

EDIT = "edit"
IMPORT = "import"
"""The move of an edit that is one batch of an import. The batches share the import's id."""
_LONGEST_PLAIN = 50_000
_DONE = {"accept": "accepted it", "confirm": "confirmed it", "reject": "rejected it"}


def decision_ref(finding: str, event: int) -> Ref:
    return Ref("Decision", f"decision:{finding}:{event:012}")


def standing(reader: Reader, finding: str) -> list[Props]:
    """The decisions on a finding that nobody has taken back, oldest first."""
    found = reader.records("records_by_prefix", label="Decision", prefixes=[f"decision:{finding}:"])
    return [decision for decision in found if decision["verdict"] != "undo" and "undone_at" not in decision]


def of_deleted(reader: Reader, id_: str) -> list[Props]:
    """The standing decisions on the one finding whose id starts so, if its node is gone or it is an edit."""
    prefix = id_.strip().lower()
    if len(prefix) < SHORTEST_PREFIX or not prefix.isalnum():
        return []
    found = reader.records("records_by_prefix", label="Decision", prefixes=[f"decision:{prefix}"])
    if len({decision["finding"] for decision in found}) != 1:
        return []
    last = found[-1]
    if last["verdict"] == EDIT and "undone_at" in last:
        what = IMPORT if last["move"] == IMPORT else EDIT
        raise Refused(f"{what} {last['finding']} was undone already, by {last['undone_by']}")
    return standing(reader, last["finding"])


def applied(reader: Reader, *, imports: bool = False) -> list[Props]:
    """The decisions and edits, or else the batches of imports, oldest first. Undone ones are among them."""
    return reader.records("applied_decisions", imports=imports)


def keep(
    tx: Transaction,
    on: Record | str,
    verdict: str,
    reason: str,
    change: Sequence[Operation] = (),
    **more: str,
) -> None:
    """Records the decision that the newest event logged, on a finding or under an edit's own id.

    An edit has no daemon, so that no brake counts it and no purge takes it.
    """
    id_, event = on if isinstance(on, str) else on.id, tx.head["seq"]
    decision: Props = {"finding": id_, "verdict": verdict, "event": event, "name": f"{verdict} by {tx.actor}"}
    decision |= {"by": str(tx.actor), "at": tx.at, "reason": reason, "inverse": stored(tx.inverse(change))}
    if isinstance(on, Record):
        decision |= {key: on.props[key] for key in ("daemon", "rule")}
        if verdict in ("reject", "undo"):
            decision["counts_as"] = "reject"
        # A flag that is confirmed, then mended in two moves, was right once and not three times.
        elif all(earlier.get("counts_as") != "accept" for earlier in standing(tx.reader, id_)):
            decision["counts_as"] = "accept"
    tx.apply([AddNode(decision_ref(id_, event), decision | more)], Tier.DECIDE)


def describe(decision: Props) -> str:
    """Who did what."""
    if decision.get("move") == IMPORT:
        return f"{decision['by']} made the import {decision['finding']}"
    if "suggested_by" in decision:
        return f"{decision['by']} mended it with {decision['move']}, as {decision['suggested_by']} suggested"
    if decision["verdict"] == EDIT:
        return f"{decision['by']} made the move {decision['move']}"
    done = f"mended it with {decision['move']}" if "move" in decision else _DONE.get(decision["verdict"])
    return f"{decision['by']} {done}"


def inverse_of(decision: Props) -> list[Operation]:
    return _restored(decision["inverse"])


def require_reversible(reader: Reader, change: Sequence[Operation]) -> None:
    """Refuses to remove what people's own tools made, if an undo could not put all of it back."""
    for operation in change:
        if _restored(stored([operation])) != [operation]:
            why = "it has a value of a type that cannot be kept"
        elif isinstance(operation, RemoveNode | RemoveEdge) and not reader.is_plain(item_of(operation)):
            why = "it has labels of your own, or a parallel link with other properties"
        else:
            continue
        raise Refused(
            f"{item_of(operation)} could not be restored by an undo: {why}. Edit it with your own tool."
        )


def stored(change: Sequence[Operation]) -> str:
    """A long one is compressed: an import's holds the file's whole record, twice."""
    text = canonical(encode(change))
    return text if len(text) <= _LONGEST_PLAIN else b64encode(zlib.compress(text.encode(), 1)).decode()


def _restored(text: str) -> list[Operation]:
    return list(decode(json.loads(text if text.startswith("[") else zlib.decompress(b64decode(text)))))
