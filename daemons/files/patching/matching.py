"""Tells whether an edited file says what it should, and which ids it must be told to keep."""

from collections import defaultdict
from collections.abc import Hashable

from daemons.files.formats import kept_ids
from daemons.files.formats.merge import in_scope, shapes
from daemons.model.fragment import Document, Edge, Fragment, Props, Ref, ends_of
from daemons.model.vocabulary import ARGUMENT, DETAILS, LISTS, PROPERTIES, SHARED


def agrees(said: Fragment, wanted: Fragment) -> bool:
    return _links(said) == _links(wanted) and _content(said) == _content(wanted)


def _links(fragment: Fragment) -> dict[Edge, str | None]:
    return {link: props.get(DETAILS.get(link.type, "")) for link, props in fragment.edges.items()}


def _content(fragment: Fragment) -> dict[Ref, Hashable]:
    # Most formats name an author or a source only where it is used.
    used = ends_of(fragment.edges)
    return {
        ref: _properties(ref, props)
        for ref, props in fragment.nodes.items()
        if ref in used or ref.label not in SHARED
    }


def _properties(ref: Ref, props: Props) -> Hashable:
    keys = [key for key in PROPERTIES[ref.label] if key in props]
    if "doi" in keys and props["doi"].lower() in props.get("url", "").lower():
        keys.remove("doi")  # A reader may take it from the address.
    return ref.label, tuple((key, str(props[key])) for key in keys)


def needed_notes(
    read: Document, imported: Document, wanted: Fragment, judged: set[Ref], scope: str | None
) -> dict[str, str]:
    """Pairs the nodes by what they say, and notes the ids that `import` would not find by itself.

    `imported` is `read` under the ids that it does find. An import into an empty graph has only the notes,
    so an id that a rejection or a property names gets one in any case. A note that still holds stays.
    """
    likely = dict(zip(read.nodes, imported.nodes, strict=True))
    plain = dict(zip(read.nodes, in_scope(read, scope).nodes, strict=True))
    names, present, notes = _paired(read, wanted, likely), set(read.id_notes), {}
    named = {ref.id for ref in judged} | _ids_in_properties(wanted)
    for ref, kept in names.items():
        note = kept_ids.note(ref.label, ref.id.removeprefix(f"{read.scope}:"), kept.id)
        if kept != likely[ref] or note in present or (kept != plain[ref] and kept.id in named):
            notes[note] = read.places.get(ref, "")
    for link in read.edges:
        start, end = names.get(link.start, link.start), names.get(link.end, link.end)
        if link.type == kept_ids.TURNED and Edge(link.type, start, end) not in wanted.edges:
            note = kept_ids.note(link.type, end.id, start.id)
            if Edge(link.type, end, start) not in imported.edges or note in present or {start, end} <= judged:
                notes[note] = read.places.get(link, "")
    return notes


def _ids_in_properties(fragment: Fragment) -> set[str]:
    listed = {id_ for props in fragment.nodes.values() for key in LISTS for id_ in props.get(key, ())}
    return listed | {props["superseded_by"] for props in fragment.nodes.values() if "superseded_by" in props}


def _paired(read: Document, wanted: Fragment, likely: dict[Ref, Ref]) -> dict[Ref, Ref]:
    ours, theirs = shapes(read.edges), shapes(wanted.edges)
    same, names = {ref: ref for ref in wanted.nodes}, dict[Ref, Ref]()
    free: dict[Hashable, dict[Ref, None]] = defaultdict(dict)
    for ref, props in wanted.nodes.items():
        free[_meaning(ref, props, theirs[ref], same)][ref] = None
    # Arguments wait for their premises and targets, which may be arguments themselves.
    while ready := {
        ref: meaning
        for ref, props in read.nodes.items()
        if ref not in names and free.get(meaning := _meaning(ref, props, ours[ref], names))
    }:
        for ref in sorted(ready, key=lambda ref: likely[ref] not in free[ready[ref]]):
            if fitting := free[ready[ref]]:
                names[ref] = likely[ref] if likely[ref] in fitting else next(iter(fitting))
                del fitting[names[ref]]
    return names


def _meaning(ref: Ref, props: Props, shape: set[Edge], names: dict[Ref, Ref]) -> Hashable:
    if ref.label != ARGUMENT:
        return _properties(ref, props)
    return frozenset((link.type, names.get(link.end if link.start == ref else link.start)) for link in shape)
