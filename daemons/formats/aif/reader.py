"""Reads AIF and xAIF: imports what is sound, and lists the rest."""

from daemons.errors import BadInput
from daemons.formats.aif.nodeset import Nodeset, read_nodeset
from daemons.formats.aif.relations import add_relations
from daemons.formats.aif.speech import add_speech
from daemons.model.fragment import Document, Props, Ref
from daemons.model.vocabulary import CLAIM
from daemons.settings.importing import Importing

_WRAPPERS = ("AIF", "aif")
_TYPES = ("I", "RA", "CA", "MA", "L", "YA", "TA")


def is_aif(data: Props) -> bool:
    return "claims" not in data and any(key in data for key in (*_WRAPPERS, "nodes"))


def read_aif(data: Props, file: str, settings: Importing) -> Document:
    body = next((data[key] for key in _WRAPPERS if key in data), data)
    if not isinstance(body, dict) or "nodes" not in body:
        raise BadInput(f'{file}: AIF: expected an object with "nodes" and "edges"')
    nodeset = read_nodeset(body, file)
    document = Document(file=file, skipped=nodeset.skipped, scope=nodeset.fingerprint())
    _add_claims(document, nodeset)
    add_relations(document, nodeset)
    add_speech(document, nodeset, settings.placeholder)
    return document


def _add_claims(document: Document, nodeset: Nodeset) -> None:
    for id_, node in nodeset.nodes.items():
        if node.type not in _TYPES:
            document.skipped.append(f"node {id_}: the graph has no place for the type {node.type}")
        elif node.type == "I" and not node.text:
            document.skipped.append(f"node {id_}: a claim with no text")
        elif node.type == "I":
            document.nodes[Ref(CLAIM, id_)] = {"text": node.text}
            document.places[Ref(CLAIM, id_)] = f"node {id_}"
