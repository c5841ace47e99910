"""`init`: a first guess at the mapping, from names and from what the values look like."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import tomlkit

from daemons.errors import BadInput
from daemons.model.fragment import Props
from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, ENDS, PROPERTIES, SOURCE
from daemons.store.mapped.names import our_id
from daemons.store.survey import Seen, Survey, survey
from daemons.store.unseen import unseen_links
from daemons.workspace import Workspace

Table = dict[str, Any]

_LABELS = {
    CLAIM: "claim statement proposition assertion thesis premise conclusion position point idea "
    "objection hypothes inode",
    AUTHOR: "author person speaker user participant agent debater actor member people organi",
    SOURCE: "source reference citation document paper article publication evidence study",
    ARGUMENT: "argument inference reasoning step rationale ra ca",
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
_ID = "id uid uuid guid key code ref no number slug doi url uri"
# An argument's label may say which side it is on. AIF calls them RA and CA.
_SIDES = {"SUPPORTS": "ra inference support pro", "ATTACKS": "ca conflict attack con counter rebut"}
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
    "CITES": "cite citation sourc refer evidence base support from report",
    "PREMISE_OF": "premise support ground use uses input from",
}
_PASSIVE = {"by", "has", "because", "on"}
"""In "supported by" or "has objection", the link starts at the conclusion."""
_NOUNS = [[word + s] for word in ("pro", "con") for s in ("", "s")]
"""These say nothing of a direction."""
_SENTENCE, _SHORT = 3, 3


class Draft(NamedTuple):
    mapping: Table
    left_out: list[str]
    doubts: list[str]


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
    mapping, left, doubts = draft(seen)
    direct = any(s.type in _SIDES and CLAIM in s.start and CLAIM in s.end for s in hidden)
    needed = direct or not _is_ours(mapping)
    path, toml = space.home / "daemons.toml", tomlkit.dumps({"mapping": mapping})
    if written := needed and space.settings.mapping is None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{toml}")
    return Initialised(mapping if needed else None, left, doubts, written, toml, path)


def _is_ours(mapping: Table) -> bool:
    nodes = {kind: names for kind, names in mapping.items() if kind != "links"}
    named = all(v == (kind.title() if k == "label" else k) for kind, n in nodes.items() for k, v in n.items())
    return named and all(ours == theirs for ours, theirs in mapping["links"].items())


def draft(seen: Survey) -> Draft:
    kinds = _kinds(seen)
    found = _draft(seen, kinds)
    worded = [one for one in kinds.get(ARGUMENT, ()) if _most_words(seen.nodes[one]) >= _SENTENCE]
    if worded and "PREMISE_OF" not in found.mapping["links"]:
        # As in IBIS: an "Argument" that is a sentence, and has no premises, is a claim.
        others = {ours: theirs for ours, theirs in kinds.items() if ours != ARGUMENT}
        return _draft(seen, others | {CLAIM: kinds[CLAIM] + worded})
    return found


def _draft(seen: Survey, kinds: dict[str, list[str]]) -> Draft:
    mapping: Table = {}
    doubts = []
    for ours, theirs in kinds.items():
        table = _properties(ours, theirs, [props for label in theirs for props in seen.nodes[label]])
        if table is None:
            fault = (
                f"no property tells the nodes of {' and '.join(theirs)} apart. "
                "Give each a unique text or whole number."
            )
            if ours == CLAIM:
                raise BadInput(fault)
            doubts.append(fault)
            continue
        mapping[ours.lower()] = {"label": _one_or_all(theirs)} | table
        if table["id"] == table.get("text"):
            doubts.append(
                f"{theirs[0]} has no id, so {table['id']!r} stands in: rewording a claim makes it another, "
                "and no move or import can add one."
            )
    kind_of = {label: ours for ours, theirs in kinds.items() for label in theirs if ours.lower() in mapping}
    links: dict[str, Table] = {}
    left = [f"label {label}" for label in seen.nodes if label not in kind_of]
    for type_ in seen.links:
        taken = [_merge(links, ours, link) for ours, link in _links(type_, seen, kind_of)]
        left += [] if any(taken) else [f"relationship {type_}"]
    mapping["links"] = {ours: one["type"] if len(one) == 1 else one for ours, one in links.items()}
    if links.keys().isdisjoint(_SIDES):
        doubts.append("no support or attack was recognised, and most rules find nothing without them.")
    return Draft(mapping, left, doubts)


def _one_or_all(names: list[str]) -> str | list[str]:
    return names[0] if len(names) == 1 else names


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
        elif label == "I":
            kinds.setdefault(CLAIM, []).append(label)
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


def _properties(ours: str, labels: list[str], sample: list[Props]) -> Table | None:
    """`None` if nothing can serve as an id."""
    keys = sorted(set().union(*sample))
    # A node with two of the labels is in the sample twice.
    distinct = (
        list({repr(sorted(props.items())): props for props in sample}.values()) if len(labels) > 1 else sample
    )
    unique = [
        key for key in keys if len({our_id(p.get(key)) for p in distinct} - {None}) >= 0.98 * len(distinct)
    ]
    named = [key for key in unique if _rank(key, _ID) is not None]
    # A number that is not called an id, such as a year or a count of votes, is unique only by chance.
    texts = [key for key in unique if _wordiness(sample, key)]
    if not named and not texts:
        return None
    table = {"id": min(named or texts, key=lambda key: (_rank(key, _ID) or 0, _wordiness(sample, key)))}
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


def _links(type_: str, seen: Survey, kind_of: dict[str, str]) -> Iterator[tuple[str, Table]]:
    sample = seen.links[type_]

    def kind(labels: list[str]) -> str | None:
        return next((kind_of[label] for label in labels if label in kind_of), None)

    groups = defaultdict(list)
    for one in sample:
        groups[kind(one.start), kind(one.end)].append(one)
    sided = any(_rank(label, _SIDES["ATTACKS"]) is not None for label, k in kind_of.items() if k == ARGUMENT)
    for ends, group in groups.items():
        if named := _link(type_, ends):
            downward = ends == (CLAIM, CLAIM) and _words(type_) in _NOUNS and _runs_down(seen)
            yield named[0], {"type": type_} | named[1] | ({"reversed": True} if downward else {})
            continue
        if sided and (found := list(_by_labels(ends, group, kind_of))):
            yield from ((ours, {"type": type_} | more) for ours, more in found)
            continue
        # One type may stand for both sides, with a property such as polarity: "pro".
        for key, value in sorted(
            {item for one in sample for item in one.props.items() if isinstance(item[1], str)}
        ):
            if len(value) < 20 and (named := _link(value, ends)) and named[0] in ("SUPPORTS", "ATTACKS"):
                yield named[0], {"type": type_, "where": {key: value}} | named[1]


def _runs_down(seen: Survey) -> bool:
    """In a tree of pros and cons, many links share the end that is the conclusion."""
    links = [one for type_, sample in seen.links.items() if _words(type_) in _NOUNS for one in sample]
    return len({one.start_key for one in links}) < len({one.end_key for one in links})


def _by_labels(
    ends: tuple[str | None, str | None], group: list[Seen], kind_of: dict[str, str]
) -> Iterator[tuple[str, Table]]:
    """One type for everything, as in AIF: the argument's label says what a link means."""
    starts = sorted({label for one in group for label in one.start if kind_of.get(label) == ARGUMENT})
    sides = {ours: [s for s in starts if _rank(s, hints) is not None] for ours, hints in _SIDES.items()}
    if ends == (CLAIM, ARGUMENT):
        yield "PREMISE_OF", {}
    elif ends == (ARGUMENT, CLAIM):
        yield from ((ours, {"argument": _one_or_all(labels)}) for ours, labels in sides.items() if labels)
    elif ends == (ARGUMENT, ARGUMENT) and sides["ATTACKS"]:
        yield "UNDERCUTS", {"argument": _one_or_all(sides["ATTACKS"])}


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
    held["type"] = _one_or_all(types)
    return True
