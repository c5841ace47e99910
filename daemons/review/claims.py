"""One claim with what surrounds it, as plain data."""

from daemons.errors import NotFound
from daemons.model.fragment import Props, Ref
from daemons.model.graph import is_text
from daemons.model.record import Record
from daemons.model.vocabulary import CLAIM, CLAIM_LINKS, PROPERTIES, PROVENANCE
from daemons.review import strengths
from daemons.review.views import View, record_view
from daemons.store.reader import Reader

_PARTS = {
    "authors": ("ASSERTS", "AGREES_WITH", "DISPUTES", "ATTRIBUTED_TO"),
    "sources": ("CITES",),
    "links": CLAIM_LINKS,
    "similar": ("SIMILAR_TO",),
}
_MOST = 100


def claim_view(reader: Reader, id_: str) -> View:
    """`authors`, `sources`, `links`, `similar` and `findings` each hold at most 100 entries."""
    props = reader.node(Ref(CLAIM, id_)) or {}
    if not is_text(props.get("text")):
        raise NotFound(f"there is no claim {id_!r}")
    findings = reader.records("claim_findings", id=id_, limit=_MOST)
    return {
        "id": id_,
        "text": props["text"],
        "properties": _plain(props, [key for key in (*PROPERTIES[CLAIM], "origin") if key != "text"]),
        "provenance": _provenance(props),
        "strength": strengths.explain(reader, id_),
        "findings": [record_view(Record.of(finding)) for finding in findings],
        **{part: _linked(reader, id_, types) for part, types in _PARTS.items()},
    }


def _linked(reader: Reader, id_: str, types: tuple[str, ...]) -> list[View]:
    keys = ["id", "text", "name", *PROPERTIES["Source"]]
    found = [
        _plain(row["other"], keys)
        | {"type": row["type"], "outgoing": row["outgoing"], "provenance": _provenance(row["props"])}
        | _plain(row["props"], ["cosine"])
        for row in reader.rows("claim_links", {"types": types}, id=id_, limit=_MOST)
    ]
    return sorted(found, key=lambda one: (one["type"], str(one.get("id"))))


def _provenance(props: Props) -> Props | None:
    return _plain(props, list(PROVENANCE)) if "daemon" in props else None


def _plain(props: Props, keys: list[str]) -> Props:
    # People's tools may store dates, points or bytes, which JSON has no type for.
    return {
        key: props[key] if isinstance(props[key], str | int | float) else _text(props[key])
        for key in keys
        if key in props
    }


def _text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
