"""`init`: a first guess at the mapping, from names and from what the values look like."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from daemons.errors import BadInput
from daemons.model.fragment import Props
from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, ENDS, PROPERTIES, SOURCE
from daemons.store.mapped.names import our_id
from daemons.store.survey import Seen, Survey

Table = dict[str, Any]

_LABELS = {
    CLAIM: "claim statement proposition assertion thesis premise conclusion position point idea "
    "objection hypothes",
    AUTHOR: "author person speaker user participant agent debater actor member people organi",
    SOURCE: "source reference citation document paper article publication evidence study",
    ARGUMENT: "argument inference reasoning step rationale",
}
_KEYS = {
    "text": "text content body statement wording description title summary name label",
    "name": "name label title",
    "title": "title name label",
    "url": "url link uri href address",
    "published": "publi year date issued",
    "valid_until": "until expir",
    "as_of": "asof",
    "reviewed_at": "review",
}
_ID = "id uid uuid key code ref no number slug"
# The first that fits is taken, so "disagrees" must come before "agrees".
_TYPES = {
    "CONTRADICTS": "contradict",
    "SAME_AS": "same duplicate equivalent",
    "REPHRASES": "rephras restat paraphras",
    "REUSES": "reuse",
    "MISREPRESENTS": "misrepresent",
    "UNDERCUTS": "undercut attack",
    "ATTACKS": "attack rebut refut oppos object counter challeng against con undermin conflict "
    "disput disagree",
    "SUPPORTS": "support back pro for justif evidence because conclu entail impl ground reason argu base",
    "DISPUTES": "disput disagree reject denie",
    "AGREES_WITH": "agree endors",
    "VOTED": "vote",
    "ATTRIBUTED_TO": "attribut",
    "OPPOSES": "oppos rival",
    "ASSERTS": "assert author made make said says writ wrote post state claim propos submit creat utter by",
    "CITES": "cite citation sourc refer evidence base support from",
    "PREMISE_OF": "premise support ground use uses input from",
}
_PASSIVE = {"by", "has", "because", "on"}
"""In "supported by" or "has objection", the link starts at the conclusion."""
_SENTENCE, _SHORT = 3, 3


def draft(seen: Survey) -> tuple[Table, list[str]]:
    """The `[mapping]` table, and what it leaves out."""
    kinds = _kinds(seen)
    mapping: Table = {}
    for ours, theirs in kinds.items():
        sample = [props for label in theirs for props in seen.nodes[label]]
        mapping[ours.lower()] = {"label": theirs[0] if len(theirs) == 1 else theirs} | _properties(
            ours, theirs, sample
        )
    kind_of = {label: ours for ours, theirs in kinds.items() for label in theirs}
    links: dict[str, Table] = {}
    left = [f"label {label}" for label in seen.nodes if label not in kind_of]
    for type_, sample_links in seen.links.items():
        taken = [_merge(links, ours, link) for ours, link in _links(type_, sample_links, kind_of)]
        left += [] if any(taken) else [f"relationship {type_}"]
    mapping["links"] = {ours: one["type"] if len(one) == 1 else one for ours, one in links.items()}
    return mapping, left


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def _rank(name: str, hints: str) -> int | None:
    """The place of the first hint that starts a word of the name. A very short one must be the word."""
    words = [*_words(name), "".join(_words(name))]
    for place, hint in enumerate(hints.split()):
        if hint in words or (len(hint) > _SHORT and any(word.startswith(hint) for word in words)):
            return place
    return None


def _wordiness(sample: list[Props], key: str) -> float:
    return fmean(len(value.split()) if isinstance(value := props.get(key), str) else 0 for props in sample)


def _most_words(sample: list[Props]) -> float:
    return max((_wordiness(sample, key) for key in set().union(*sample)), default=0)


def _kinds(seen: Survey) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for label in sorted(seen.nodes, key=lambda label: -len(seen.nodes[label])):
        if ours := next((ours for ours, hints in _LABELS.items() if _rank(label, hints) is not None), None):
            kinds.setdefault(ours, []).append(label)
    if CLAIM not in kinds:
        # An "Argument" that holds sentences, with no claims beside it, is a claim.
        others = [label for label in seen.nodes if label not in kinds.get(AUTHOR, []) + kinds.get(SOURCE, [])]
        worded = [label for label in others if _most_words(seen.nodes[label]) >= _SENTENCE]
        if not worded:
            raise BadInput("no label here holds sentences that could be claims. Write [mapping] by hand.")
        linked = Counter(
            label for links in seen.links.values() for one in links for label in one.start + one.end
        )
        claim = max(worded, key=linked.__getitem__)
        kinds = {CLAIM: [claim]} | {ours: theirs for ours, theirs in kinds.items() if claim not in theirs}
    return {ours: kinds[ours] for ours in _LABELS if ours in kinds}


def _properties(ours: str, labels: list[str], sample: list[Props]) -> Table:
    keys = sorted(set().union(*sample))
    # A node with two of the labels is in the sample twice.
    distinct = (
        list({repr(sorted(props.items())): props for props in sample}.values()) if len(labels) > 1 else sample
    )
    unique = [
        key for key in keys if len({our_id(p.get(key)) for p in distinct} - {None}) >= 0.98 * len(distinct)
    ]
    if not unique:
        raise BadInput(
            f"no property tells the nodes of {labels[0]} apart. Give each a unique text or whole number."
        )
    table = {"id": min(unique, key=lambda key: (_rank(key, _ID) is None, _wordiness(sample, key)))}
    for wanted in PROPERTIES[ours]:
        ranks = {key: _rank(key, _KEYS.get(wanted, wanted.replace("_", ""))) for key in keys}
        free = [key for key in keys if key not in list(table.values())[1:]]
        found = min(
            (key for key in free if ranks[key] is not None), key=lambda key: ranks[key] or 0, default=None
        )
        if wanted == "text" and (found is None or _wordiness(sample, found) < _SENTENCE):
            found = max(keys, key=lambda key: _wordiness(sample, key))
        if wanted in keys and wanted != "text":
            continue
        table |= {wanted: found} if found else {}
    return table


def _links(type_: str, sample: list[Seen], kind_of: dict[str, str]) -> Iterator[tuple[str, Table]]:
    def kind(labels: list[str]) -> str | None:
        return next((kind_of[label] for label in labels if label in kind_of), None)

    for ends in Counter((kind(one.start), kind(one.end)) for one in sample):
        if named := _link(type_, ends):
            yield named[0], {"type": type_} | named[1]
            continue
        # One type may stand for both sides, with a property such as polarity: "pro".
        for key, value in sorted(
            {item for one in sample for item in one.props.items() if isinstance(item[1], str)}
        ):
            if len(value) < 20 and (named := _link(value, ends)) and named[0] in ("SUPPORTS", "ATTACKS"):
                yield named[0], {"type": type_, "where": {key: value}} | named[1]


def _link(name: str, ends: tuple[str | None, str | None]) -> tuple[str, Table] | None:
    passive = not _PASSIVE.isdisjoint(_words(name))
    for ours in (type_ for type_, hints in _TYPES.items() if _rank(name, hints) is not None):
        argued = ours in ("SUPPORTS", "ATTACKS")
        if argued and ends == (CLAIM, CLAIM):
            return ours, {"reversed": True} if passive else {}
        if ends == ENDS[ours]:
            return ours, {}
        # From a claim to an argument, an active verb more likely marks a premise.
        if ends[::-1] == ENDS[ours] and (passive or not argued):
            return ours, {"reversed": True}
    return None


def _merge(links: dict[str, Table], ours: str, link: Table) -> bool:
    """Several types can stand for one of ours, if they run the same way."""
    held = links.setdefault(ours, link)
    if held | {"type": ""} != link | {"type": ""}:
        return False
    types = list(
        dict.fromkeys([*([held["type"]] if isinstance(held["type"], str) else held["type"]), link["type"]])
    )
    held["type"] = types[0] if len(types) == 1 else types
    return True
