"""Marks authors as neutral by name."""

from collections.abc import Sequence
from difflib import get_close_matches

from daemons.gate.tiers import Tier
from daemons.gate.transaction import Transaction
from daemons.model.actor import folded
from daemons.model.change import SetProperty
from daemons.model.fragment import Ref
from daemons.model.vocabulary import AUTHOR


def mark_neutral(tx: Transaction, names: Sequence[str]) -> list[str]:
    """Marks every author who has one of these names or ids. Gives a warning for each that nobody has."""
    authors = [row for row in tx.reader.rows("authors") if isinstance(row["id"], str)]
    change: dict[str, object] = {}
    warnings = []
    for name in names:
        found = [row for row in authors if _key(name) in (_key(row["id"]), _key(row["name"] or row["id"]))]
        change |= {row["id"]: row["neutral"] for row in found if row["neutral"] is not True}
        if not found:
            near = get_close_matches(name, [str(row["name"]) for row in authors], 1)
            warnings.append(
                f"No author is called {name!r}." + (f" Did you mean {near[0]!r}?" if near else "")
            )
    if change:
        tx.apply(
            [SetProperty(Ref(AUTHOR, id_), "neutral", was, True) for id_, was in change.items()], Tier.IMPORT
        )
        for id_ in change:
            tx.log("author.neutral", "authors", {"author": id_})
    return warnings


def _key(name: object) -> str:
    # Names without letters all fold to nothing, which does not make them one.
    return folded(str(name)) or str(name)
