"""The words in a node's box."""

from daemons.api.claims import Excerpt, Subject
from daemons.model.fragment import Props, Ref
from daemons.model.vocabulary import CLAIM
from daemons.web.drawing.diagram import Box
from daemons.web.wording import counted

NOTES = {
    "valid_until": "valid until {}",
    "published": "published {}",
    "as_of": "as of {}",
    "reviewed_at": "reviewed {}",
    "retracted": "retracted",
    "superseded_by": "superseded",
    "sorry": "marked sorry",
}


def box_of(node: Ref, subject: Subject, excerpt: Excerpt) -> Box:
    if node not in excerpt.nodes:
        if node in subject.proposed.nodes:
            return Box(node.label.lower(), _name(node, subject.proposed.nodes[node]), ("new",), "proposed")
        return Box("deleted", subject.texts.get(node, node.id), ("since deleted",))
    props = excerpt.nodes[node]
    notes = _status_notes(node, subject, props)
    mark = subject.mark if node in subject.claims or notes else ""
    if node.label != CLAIM:
        return Box(node.label.lower(), _name(node, props), tuple(notes or [node.label.lower()]), mark)
    if props.get("terminus") not in (None, False, "false", ""):
        notes.append(f"terminus: {props['terminus']}")
    if subject.alone and node in subject.claims and (cited := excerpt.degree(node, "CITES", "out")):
        notes.append(f"cites {counted(cited, 'source')}")
    return Box("claim", _name(node, props), tuple(notes), mark, node.id)


def _name(node: Ref, props: Props) -> str:
    names = (str(props.get(key, "")).strip() for key in ("text", "name", "title", "url", "doi"))
    return next(filter(None, names), node.id)


def _status_notes(node: Ref, subject: Subject, props: Props) -> list[str]:
    """What the witness says of a node, where it is still so. An excerpt may hold values as text."""
    notes = []
    for fact in subject.values:
        if fact.node == node and str(props.get(fact.key)).lower()[:10] == str(fact.value).lower()[:10]:
            if fact.key in NOTES:
                notes.append(NOTES[fact.key].format(fact.value))
            elif fact.key == "kind" and node in subject.bare:
                notes.append(f"a {fact.value} claim")
    return notes
