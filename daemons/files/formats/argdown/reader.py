"""Reads an Argdown map."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from daemons.errors import BadInput
from daemons.files.formats import kept_ids
from daemons.files.formats.argdown.config import in_strict_project
from daemons.files.formats.argdown.draft import Draft, mark_twins
from daemons.files.formats.argdown.grammar import parse
from daemons.files.formats.argdown.includes import Spliced
from daemons.files.formats.argdown.metadata import OF_DESCRIPTION, Metadata
from daemons.files.formats.argdown.relations import Relations
from daemons.files.formats.argdown.structures import add_structures, take_linked
from daemons.files.formats.argdown.syntax import Element, Fault, SyntaxTree
from daemons.model.fragment import Document, Ref
from daemons.settings import Settings


def read_argdown(
    content: bytes,
    file: str,
    settings: Settings,
    given: Sequence[Path] = (),
    edited: Mapping[Path, str] | None = None,
) -> Document:
    """An include may reach into a folder of `given` that holds the map."""
    spliced = Spliced(file, given, edited)
    try:
        outline = parse(text := spliced.text(content))
        if outline.strict is None:
            outline.strict = in_strict_project(Path(file), spliced.notes)
        document = _document(outline, Draft(file, spliced.place), settings)
        document.id_notes = kept_ids.COMMENT.findall(text)
    except Fault as fault:
        raise BadInput(f"{file}: {spliced.place(fault.line)}: {fault.cause}") from fault
    document.skipped += spliced.notes
    return document


def _document(outline: SyntaxTree, draft: Draft, settings: Settings) -> Document:
    for line, cause in outline.slips:
        draft.skip(line, cause)
    mark_twins(outline)
    classes: dict[Ref, list[Element]] = defaultdict(list)
    for element in outline.elements:
        classes[draft.ref(element)].append(element)
    reconstructed, inferences = add_structures(draft, outline)
    for ref in take_linked(draft, outline, reconstructed, inferences):
        del classes[ref]
    relations = Relations(draft, reconstructed, inferences)
    relations.add(outline)
    for ref, members in classes.items():
        if ref not in reconstructed or ref in relations.sketched:
            _add_claim(draft, ref, members)
            continue
        for member in members:
            if member.text:
                draft.skip(member.line, f"the description of {member.name}, whose premises stand for it")
    named = {
        members[0].name: ref if ref in draft.document.nodes else reconstructed[ref].conclusion
        for ref, members in classes.items()
        if members[0].title is not None
    }
    metadata = Metadata(draft, settings.importing.placeholder, named)
    for ref, members in classes.items():
        whole = reconstructed.get(ref)
        for member in members:
            metadata.describe(whole.conclusion if whole else ref, member, inherited=bool(whole))
            if isinstance(own := member.data.get(OF_DESCRIPTION), dict) and ref in draft.document.nodes:
                metadata.describe(ref, replace(member, data=own, tags=[], urls=[]))
        if whole:
            metadata.credit_all(whole.statements | ({ref} & relations.sketched), members)
    metadata.finish()
    return draft.finished()


def _add_claim(draft: Draft, ref: Ref, members: list[Element]) -> None:
    # The fullest wording, not the last, so that moving a paragraph changes nothing.
    chosen = max(members, key=lambda text: (_is_canonical(text), len(text.text), text.text))
    draft.node(ref, {"text": chosen.text or chosen.title}, chosen.line)
    for member in members:
        if member.text not in ("", chosen.text):
            there = draft.place(chosen.line)
            draft.skip(member.line, f"another wording of the title on {there}, whose text is kept")


def _is_canonical(element: Element) -> bool:
    return bool(element.text) and str(element.data.get("isCanonical")).lower() == "true"
