"""Reads an Argdown map."""

import re
from collections import defaultdict
from unicodedata import normalize

from daemons.errors import BadInput
from daemons.formats.argdown.draft import Draft, mark_twins
from daemons.formats.argdown.grammar import parse
from daemons.formats.argdown.metadata import Metadata
from daemons.formats.argdown.relations import Relations
from daemons.formats.argdown.structures import add_structures
from daemons.formats.argdown.syntax import Element, Fault, Outline
from daemons.formats.faults import decoded
from daemons.model.fragment import Document, Ref
from daemons.settings import Settings

LARGEST_MEGABYTES = 10
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_INCLUDE = re.compile(r"@include\([^()]*+\)")


def read_argdown(content: bytes, file: str, settings: Settings) -> Document:
    if len(content) > LARGEST_MEGABYTES * 1_000_000:
        raise BadInput(f"{file}: an Argdown map may be at most {LARGEST_MEGABYTES} MB; split it")
    try:
        return _document(parse(_tidied(decoded(content, file))), file, settings)
    except Fault as fault:
        raise BadInput(f"{file}: {fault}") from fault


def _tidied(text: str) -> str:
    # A tab is one step of indentation in Argdown, and YAML allows none.
    text = re.sub(r"\r\n?", "\n", text).replace("\t", " ").replace("\xa0", " ")
    if control := _CONTROL.search(text):
        cause = f"it holds the control character {control[0]!r}; save the file as plain UTF-8 text"
        raise Fault(text.count("\n", 0, control.start()) + 1, cause)
    return normalize("NFC", text)


def _document(outline: Outline, file: str, settings: Settings) -> Document:
    draft = Draft(file)
    mark_twins(outline)
    classes: dict[Ref, list[Element]] = defaultdict(list)
    for element in outline.elements:
        if _INCLUDE.search(element.text):
            raise Fault(element.line, "@include is not followed; put that file's text here instead")
        classes[draft.ref(element)].append(element)
    reconstructed, inferences = add_structures(draft, outline)
    relations = Relations(draft, reconstructed, inferences)
    relations.add(outline)
    metadata = Metadata(draft, settings.importing.placeholder)
    for ref, members in classes.items():
        if ref not in reconstructed or ref in relations.sketched:
            _add_claim(draft, ref, members)
    for ref, members in classes.items():
        whole = reconstructed.get(ref)
        for member in members:
            metadata.describe(whole.conclusion if whole else ref, member, inherited=bool(whole))
        if whole:
            metadata.credit_all(whole.statements | ({ref} & relations.sketched), members)
    metadata.finish()
    return draft.finished()


def _add_claim(draft: Draft, ref: Ref, members: list[Element]) -> None:
    # The fullest wording, not the last, so that moving a paragraph changes nothing.
    chosen = max(members, key=lambda one: (_is_canonical(one), len(one.text), one.text))
    draft.node(ref, {"text": chosen.text or chosen.title}, chosen.line)
    for member in members:
        if member.text not in ("", chosen.text):
            draft.skip(member.line, f"another wording of the title on line {chosen.line}, whose text is kept")


def _is_canonical(element: Element) -> bool:
    return bool(element.text) and str(element.data.get("isCanonical")).lower() == "true"
