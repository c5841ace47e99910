"""Puts the guesses at nodes and links together as a `[mapping]` table."""

from typing import NamedTuple

from daemons.errors import BadInput
from daemons.model.vocabulary import ARGUMENT, CLAIM, CONCEPT, PROPERTIES
from daemons.service.mapping.hints import KINDS, SIDES, Table, kind_of_claim
from daemons.service.mapping.links import as_list, links_for, merge_link, one_or_all, why_no_attack
from daemons.service.mapping.nodes import (
    has_sentences,
    joins_claims,
    labels_by_role,
    properties_for,
    refuse_lists,
    why_no_id,
)
from daemons.service.mapping.sides import AGAINST, FOR, sided
from daemons.store.survey import Split, Survey


class Draft(NamedTuple):
    mapping: Table
    left_out: list[str]
    doubts: list[str]


def draft(seen: Survey, split: Split | None = None) -> Draft:
    kinds = labels_by_role(seen)
    found = _draft(seen, kinds)
    if CONCEPT in kinds and "USES_CONCEPT" not in found.mapping["links"]:
        del kinds[CONCEPT]
        found = _draft(seen, kinds)
    worded = [one for one in kinds.get(ARGUMENT, ()) if has_sentences(seen.nodes[one])]
    if worded and "PREMISE_OF" not in found.mapping["links"]:
        # As in IBIS: an "Argument" that is a sentence, and has no premises, is a claim. So is a new reason.
        others = {ours: theirs for ours, theirs in kinds.items() if ours != ARGUMENT}
        kinds = others | {CLAIM: worded + kinds[CLAIM]}
        found = _draft(seen, kinds)
    if ARGUMENT not in kinds and (joining := [one for one in seen.nodes if joins_claims(one, seen, kinds)]):
        found = _draft(seen, kinds | {ARGUMENT: joining})
    return _by_property(found, split) if split else found


def _by_property(found: Draft, split: Split) -> Draft:
    """Turns the values that the survey took for labels into `where`."""
    mapping, left = dict(found.mapping), found.left_out
    for table in (one for one in map(str.lower, PROPERTIES) if one in mapping):
        labels = as_list(mapping[table]["label"])
        if values := [one for one in labels if one in split.values]:
            mapping[table] |= {"label": split.label, "where": {split.key: one_or_all(values)}}
            left = left + [f"label {one}" for one in labels if one not in values]
    if kinds := mapping.pop("kind_labels", None):
        mapping["claim"]["kind"], mapping["kinds"] = split.key, kinds
    for link in (one for one in mapping["links"].values() if isinstance(one, dict)):
        if "argument" in link and "where" in mapping["argument"]:
            link["argument_where"] = {split.key: link.pop("argument")}
    named = {f"label {value}": f"{split.label} with {split.key} {value!r}" for value in split.values}
    return Draft(mapping, [named.get(one, one) for one in left], found.doubts)


def _draft(seen: Survey, kinds: dict[str, list[str]]) -> Draft:
    mapping: Table = {}
    doubts = []
    for ours, theirs in kinds.items():
        sample = [props for label in theirs for props in seen.nodes[label]]
        if ours == CLAIM:
            refuse_lists(seen, theirs)
        if ours == ARGUMENT:
            # Among a few nodes, the word for the side may be unique by chance.
            side = sided(sample)
            sample = [{k: v for k, v in props.items() if not side or k != side.key} for props in sample]
        # Arguments that lack an id are drafted all the same, with a warning that says how to give them one.
        table = properties_for(ours, theirs, sample) or ({"id": "id"} if ours == ARGUMENT else None)
        if table is None:
            fault = (
                f"no property tells the nodes of {' and '.join(theirs)} apart. "
                "Give each a unique text or whole number."
            )
            if ours == CLAIM:
                raise BadInput(fault)
            doubts.append(fault)
            continue
        mapping[ours.lower()] = {"label": one_or_all(theirs)} | table
        if table["id"] == table.get("text"):
            doubts.append(
                f"{why_no_id(seen, theirs)}, so {table['id']!r} stands in: rewording a claim makes it "
                "another, and no move or import can add one."
            )
    kind_of = {label: ours for ours, theirs in kinds.items() for label in theirs if ours.lower() in mapping}
    links: dict[str, Table] = {}
    left = [f"label {label}" for label in seen.nodes if label not in kind_of]
    for type_ in seen.links:
        taken = [merge_link(links, ours, link, seen) for ours, link in links_for(type_, seen, kind_of)]
        left += [] if any(taken) else [f"relationship {type_}"]
    implied = {kind: [one for one in kinds[CLAIM] if kind_of_claim(one) == kind] for kind in KINDS}
    if implied := {kind: labels for kind, labels in implied.items() if labels}:
        mapping["kind_labels"] = {kind: one_or_all(labels) for kind, labels in implied.items()}
    if "ANSWERS" in links:
        mapping["exclusive_answers"] = False
    mapping["links"] = {ours: one["type"] if len(one) == 1 else one for ours, one in links.items()}
    if links.keys().isdisjoint(SIDES):
        doubts.append("no support or attack was recognised, and most rules find nothing without them.")
    elif AGAINST not in links:
        doubts += why_no_attack(seen, kinds[CLAIM], links[FOR])
    return Draft(mapping, left, doubts)
