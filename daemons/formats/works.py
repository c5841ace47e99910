"""Makes one source of a file's several addresses for one work."""

import re
from dataclasses import replace

from daemons.formats.addresses import identities
from daemons.formats.dois import spellings
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.vocabulary import SOURCE

_MADE_ID = re.compile(r"source[-:][0-9a-f]{8,}|(doi:|https?://).+", re.IGNORECASE)
"""The ids that readers make of an address."""
_NAMES = ("url", "doi", "title")


def one_source_per_work(document: Document) -> Document:
    """Sources that people gave ids of their own stay apart, and so do those that the file says differ."""
    nodes, works, merged = dict(document.nodes), dict[str, Ref](), dict[Ref, Ref]()
    made = (ref for ref in nodes if ref.label == SOURCE and _MADE_ID.fullmatch(ref.id))
    # The order of the file must not decide which id stays.
    for ref in sorted(made, key=lambda ref: ("doi" not in nodes[ref], _is_plain_http(nodes[ref]), ref.id)):
        names = sorted(identities(nodes[ref]))
        same = (works[name] for name in names if name in works)
        if kept := next((one for one in same if _agree(nodes[one], nodes[ref])), None):
            nodes[kept], merged[ref] = nodes.pop(ref) | nodes[kept], kept
        for name in names:
            works.setdefault(name, kept or ref)
    if not merged:
        return document

    def moved(edge: Edge) -> Edge:
        return edge._replace(end=merged.get(edge.end, edge.end))

    places = {moved(at) if isinstance(at, Edge) else at: place for at, place in document.places.items()}
    return replace(
        document,
        nodes=nodes,
        edges={moved(edge): props for edge, props in document.edges.items()},
        places={at: place for at, place in places.items() if at not in merged},
    )


def _is_plain_http(source: Props) -> bool:
    return str(source.get("url")).lower().startswith("http:")


def _agree(one: Props, other: Props) -> bool:
    dois = [set(spellings(source.get("doi"))) for source in (one, other)]
    if all(dois) and dois[0].isdisjoint(dois[1]):
        return False
    return all(one[key] == other[key] for key in one.keys() & other.keys() if key not in _NAMES)
