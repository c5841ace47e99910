"""Untitled statements with one text are different statements. Where they stand tells them apart."""

from collections import defaultdict
from hashlib import sha256

from daemons.formats.argdown.syntax import Element, Outline


def mark_twins(outline: Outline) -> None:
    by_text: dict[str, list[Element]] = defaultdict(list)
    for element in outline.elements:
        if element.title is None:
            by_text[element.text].append(element)
    settings = _settings(outline)
    for twins in by_text.values():
        where = [_digest(sorted(settings[twin])) for twin in twins] if len(twins) > 1 else [""]
        # One keeps the id of the text alone, so that a new twin takes no id away.
        least = min(where)
        for twin, place in zip(twins, where, strict=True):
            twin.twin = "" if place == least else place


def _settings(outline: Outline) -> dict[Element, list[str]]:
    names = {element: _digest([element.title or element.text]) for element in outline.elements}
    settings: dict[Element, list[str]] = defaultdict(list)
    for structure in outline.structures:
        statements = [step.statement for step in structure.steps]
        owner = names[structure.argument] if structure.argument else _digest([names[s] for s in statements])
        for step in structure.steps:
            settings[step.statement].append(f"{'from' if step.inference else 'in'} {owner}")
    for relation in outline.relations:
        if isinstance(relation.target, Element):
            settings[relation.source].append(f"{relation.type} {names[relation.target]}")
            settings[relation.target].append(f"{names[relation.source]} {relation.type}")
    return settings


def _digest(parts: list[str]) -> str:
    return sha256("\n".join(parts).encode()).hexdigest()
