"""Loads the queries in `cypher/`. Values go as parameters; only names of the schema are filled in."""

import re
from functools import cache

from daemons import places
from daemons.model.vocabulary import PROPERTIES, RESERVED_LABEL

Names = str | tuple[str, ...]
VERDICT = "DaemonVerdict"
"""People create these with no id, so a `Ref` to one holds Neo4j's element id."""
_SLOT = re.compile(r"\{\{(\w+):(.*?)\}\}|<<(\w+)>>")
"""`<<name>>` takes a name, and `{{name:text}}` repeats the text for each of several."""


@cache
def query(name_: str, /, **names: Names) -> str:
    """Several names in one slot are all required, but in `types` or `…labels` they are alternatives."""

    def fill(slot: re.Match[str]) -> str:
        value = names[slot[3]]
        parts = (value,) if isinstance(value, str) else value
        return ("|" if slot[3].endswith(("types", "labels")) else ":").join(map(_quoted, parts))

    def repeat(part: re.Match[str]) -> str:
        return "".join(part[2].replace(f"<<{part[1]}>>", _quoted(name)) for name in names[part[1]])

    text = (places.shipped("cypher") / f"{name_}.cypher").read_text(encoding="utf-8")
    # In one pass, so that nothing in a name is taken for a slot.
    return _SLOT.sub(lambda found: repeat(found) if found[1] else fill(found), text)


def labels(label: str) -> tuple[str, ...]:
    """How a label is matched. A user may have an `Event` or a `Run` of their own, and we must not see it."""
    return (label,) if label in PROPERTIES else (RESERVED_LABEL, label)


def _quoted(name: str) -> str:
    # Cypher reads \u0060 as a backtick even between backticks.
    return "`" + name.replace("\\u0060", "`").replace("`", "``") + "`"
