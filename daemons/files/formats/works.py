"""What the readers share on authors and sources: which are one, and what a citation quotes."""

import re
from dataclasses import replace

from daemons.model.addresses import address_of, dois_differ
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.vocabulary import AUTHOR, LONGEST_PASSAGE, PASSAGE, SOURCE

_MADE_ID = re.compile(r"source[-:][0-9a-f]{8,}|(doi:|https?://).+", re.IGNORECASE)
_NAMES = ("url", "doi", "title")


def author_named(name: str, document: Document, placeholder: re.Pattern[str]) -> tuple[Ref, Props]:
    """A placeholder, such as "Speaker 1", is another person in each file."""
    if placeholder.search(name):
        return Ref(AUTHOR, f"{document.scope}:{name}"), {"name": name, "placeholder": True}
    return Ref(AUTHOR, name), {"name": name}


def has_made_id(ref: Ref) -> bool:
    """Whether it is a source whose id a reader made of its address."""
    return ref.label == SOURCE and bool(_MADE_ID.fullmatch(ref.id))


def one_source_per_address(document: Document) -> Document:
    """Sources that people gave ids of their own stay apart, and so do those that the file says differ."""
    nodes, first, merged = document.nodes, dict[str, Ref](), dict[Ref, Ref]()
    made = filter(has_made_id, nodes)
    # The order of the file must not decide which id stays.
    for ref in sorted(made, key=lambda ref: ("doi" not in nodes[ref], _is_plain_http(nodes[ref]), ref.id)):
        address = address_of(nodes[ref])
        kept = first.setdefault(address, ref)
        if address and kept != ref and _agree(nodes[kept], nodes[ref]):
            merged[ref] = kept
    return merge_sources(document, merged)


def merge_sources(document: Document, into: dict[Ref, Ref]) -> Document:
    """The source that stays keeps its own values, and gains the others'."""
    if not into:
        return document
    nodes = dict(document.nodes)
    for ref, kept in into.items():
        nodes[kept] = nodes.pop(ref) | nodes.get(kept, {})

    def moved(edge: Edge) -> Edge:
        return edge._replace(end=into.get(edge.end, edge.end))

    places = {moved(at) if isinstance(at, Edge) else at: place for at, place in document.places.items()}
    for ref in into.keys() & places.keys():
        places.setdefault(into[ref], places.pop(ref))
    merged = replace(document, nodes=nodes, edges={}, places=places, skipped=list(document.skipped))
    for edge, props in document.edges.items():
        merged.edges.setdefault(moved(edge), props)
        if PASSAGE in props:
            add_passage(merged, moved(edge), props[PASSAGE], document.places.get(edge, ""))
    return merged


def _is_plain_http(source: Props) -> bool:
    return str(source.get("url")).lower().startswith("http:")


def _agree(source: Props, other: Props) -> bool:
    shared = source.keys() & other.keys() - set(_NAMES)
    return not dois_differ(source, other) and all(source[key] == other[key] for key in shared)


def add_passage(document: Document, citation: Edge, quote: str, place: str) -> None:
    """Several quotes of one source by one claim are joined. What passes the limit is cut, and reported."""
    props = document.edges[citation]
    held = props.get(PASSAGE, "")
    if quote in held:
        return
    passage = quote if held in quote else f"{held} […] {quote}"
    if len(passage) > LONGEST_PASSAGE:
        passage = passage[: LONGEST_PASSAGE - 1] + "…"
        document.skipped.append(f"{place}: the end of a passage of over {LONGEST_PASSAGE:,} characters")
    document.edges[citation] = props | {PASSAGE: passage}
