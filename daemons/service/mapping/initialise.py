"""Writes the drafted mapping to the settings, with what a new node needs and what is in doubt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

import tomlkit
from pydantic import ValidationError

from daemons.errors import BadInput
from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, PROPERTIES, SOURCE
from daemons.service.mapping.draft import draft
from daemons.service.mapping.hints import ID_WORDS, ROLES, SIDES, Table, sounds_like
from daemons.service.mapping.misreading import has_number_ids, misreadings
from daemons.service.mapping.nodes import find_split
from daemons.settings.mapping import Mapping
from daemons.store.database import Database
from daemons.store.mapped.peers import given_to_new, read_peers
from daemons.store.survey import survey
from daemons.store.unseen import unseen_links
from daemons.workspace import Workspace

_TIMES = "creat updat modif insert posted added timestamp"


class Initialised(NamedTuple):
    mapping: dict[str, dict[str, object]] | None
    """`None` if the graph needs none."""
    left_out: list[str]
    doubts: list[str]
    written: bool
    toml: str
    path: Path


def initialise(space: Workspace) -> Initialised:
    """Adds the draft to the home's settings, unless they have a mapping."""
    seen, hidden = survey(space.database), unseen_links(space.database, None)
    if not seen.nodes:
        raise BadInput("the database is empty. Set NEO4J_URI to your own, or use `daemons import`.")
    split = find_split(space.database, seen)
    mapping, left, doubts = draft(survey(space.database, split) if split else seen, split)
    direct = any(s.type in SIDES and CLAIM in s.start and CLAIM in s.end for s in hidden)
    needed = direct or has_number_ids(seen) or not _is_ours(mapping)
    with suppress(ValidationError):
        names = Mapping.model_validate(mapping)
        doubts += misreadings(seen, names if needed else None)
        doubts += _draft_new_nodes(space.database, names, mapping) if needed else []
    path, toml = space.home / "daemons.toml", tomlkit.dumps({"mapping": mapping})
    if written := needed and space.settings.mapping is None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{toml}")
    return Initialised(mapping if needed else None, left, doubts, written, toml, path)


def _draft_new_nodes(database: Database, mapping: Mapping, table: Table) -> Iterator[str]:
    """Adds what a new node needs to be like the others, and yields what is to be checked."""
    for label in (label for label in (CLAIM, SOURCE, ARGUMENT) if label.lower() in table):
        peers, name, new = read_peers(database, mapping, label), label.lower(), Table()
        for key in peers.lacking(given_to_new(mapping, label)):
            held = peers.links.get(key) or peers.values[key]
            repeats = 2 * len(set(map(repr, held))) <= len(held)
            if key in peers.links and repeats and label == CLAIM:
                new.setdefault("from_parent", []).append(key)
            elif key not in peers.links and _is_time(key, held[0]):
                new.setdefault("new_times", []).append(key)
            elif key not in peers.links and (value := _usual_value(key, held, repeats)) is not None:
                new.setdefault("new", {})[key] = value
            else:
                yield f"nearly every {name} has {key}, so no move adds one until the mapping gives it."
        table[name] |= new
        if new:
            yield f"check what a new {name} gets from {' and '.join(new)}: it is only what most have now."


def _is_time(key: str, value: Any) -> bool:
    is_stamp = isinstance(value, int | float) and value > 10**9
    return sounds_like(key, _TIMES) and (is_stamp or bool(re.match(r"\d{4}-\d\d-\d\d", str(value))))


def _usual_value(key: str, held: list[Any], repeats: bool) -> Any:
    """None for what names a thing or a person, which the commonest would get wrong."""
    if sounds_like(key, f"{ID_WORDS} {ROLES[AUTHOR]} by owner debate"):
        return None
    if type(held[0]) in (int, float):
        return type(held[0])()
    plain = [value for value in held if isinstance(value, str | bool)]
    return mode(plain) if plain and repeats else None


def _is_ours(mapping: Table) -> bool:
    nodes = {kind: names for kind, names in mapping.items() if kind.title() in PROPERTIES}
    if mapping.keys() - nodes.keys() != {"links"}:
        return False
    named = all(v == (kind.title() if k == "label" else k) for kind, n in nodes.items() for k, v in n.items())
    return named and all(ours == theirs for ours, theirs in mapping["links"].items())
