"""Guesses which labels are claims, authors and so on, and which properties hold their ids and words."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

from daemons.errors import BadInput
from daemons.model.fragment import Props
from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, PROPERTIES, SOURCE
from daemons.service.mapping import hints
from daemons.service.mapping.hints import (
    Table,
    first_fit,
    kind_of_claim,
    link_named,
    rank,
    role_of,
    sounds_like,
    words_in,
)
from daemons.service.mapping.links import links_for, one_or_all
from daemons.service.mapping.sides import sided
from daemons.store.database import Database
from daemons.store.mapped.names import our_id
from daemons.store.mapped.values import is_readable
from daemons.store.survey import Split, Survey, node_shapes

_TELLING = "type label kind category class role"
"""Properties that may say what a node is."""
_MOST_SORTS = 30
_WITHDRAWN, _YES = "retracted withdrawn", ("yes", "y", "true", "1")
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
_SENTENCE = 3


def find_split(database: Database, seen: Survey) -> Split | None:
    """Where no label is named like a claim, a property may say which nodes are."""
    for label, sample in seen.nodes.items() if CLAIM not in map(role_of, seen.nodes) else ():
        for key in sorted(key for key in set().union(*sample) if sounds_like(key, _TELLING)):
            held = (shape.props[key] for shape in node_shapes(database, label, [key]))
            values = list(dict.fromkeys(value for value in held if isinstance(value, str)))
            short = all(len(words_in(value)) < _SENTENCE for value in values)
            if short and 1 < len(values) <= _MOST_SORTS and CLAIM in map(role_of, values):
                return Split(label, key, values)
    return None


def why_no_id(seen: Survey, labels: list[str]) -> str:
    own = {label: properties_for(CLAIM, [label], seen.nodes[label]) for label in labels}
    ids = {label: table["id"] for label, table in own.items() if table and table["id"] != table.get("text")}
    if len(set(ids.values())) > 1:
        named = ", ".join(f"{label} {key!r}" for label, key in ids.items())
        return f"the labels name their ids differently ({named}) and a mapping takes one name"
    return f"{next((label for label in labels if label not in ids), labels[0])} has no id"


def refuse_lists(seen: Survey, labels: Iterable[str]) -> None:
    """As n10s stores every value when it is told to keep several."""
    for label in (label for label in labels if not has_sentences(seen.nodes[label])):
        firsts = [{k: v[0] for k, v in one.items() if isinstance(v, list) and v} for one in seen.nodes[label]]
        if keys := sorted(key for key in set().union(*firsts) if _wordiness(firsts, key) >= _SENTENCE):
            raise BadInput(
                f"{label} keeps its sentences in lists, in {keys[0]!r}, and a claim's text must be one "
                "string. Copy the one that you want to a property of its own."
            )


def joins_claims(label: str, seen: Survey, kinds: dict[str, list[str]]) -> bool:
    """Whether its nodes, whatever they are called, stand between a premise and a conclusion."""
    if any(label in theirs for theirs in kinds.values()) or has_sentences(seen.nodes[label]):
        return False
    kind_of = dict.fromkeys(kinds[CLAIM], CLAIM) | {label: ARGUMENT}
    at = (type_ for type_, links in seen.links.items() if any(label in one.start + one.end for one in links))
    found = {ours for type_ in at for ours, _ in links_for(type_, seen, kind_of)}
    return "PREMISE_OF" in found and not found.isdisjoint(hints.SIDES)


def _wordiness(sample: list[Props], key: str) -> float:
    return fmean(len(value.split()) if isinstance(value := props.get(key), str) else 0 for props in sample)


def has_sentences(sample: list[Props]) -> bool:
    return any(_wordiness(sample, key) >= _SENTENCE for key in set().union(*sample))


def labels_by_role(seen: Survey) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for label in sorted(seen.nodes, key=lambda label: -len(seen.nodes[label])):
        if ours := role_of(label):
            kinds.setdefault(ours, []).append(label)
    if CLAIM not in kinds:
        # An "Argument" that holds sentences, with no claims beside it, is a claim.
        others = [label for label in seen.nodes if label not in kinds.get(AUTHOR, []) + kinds.get(SOURCE, [])]
        worded = [label for label in others if has_sentences(seen.nodes[label])]
        if not worded:
            refuse_lists(seen, others)
            raise BadInput("no label here holds sentences that could be claims. Write [mapping] by hand.")
        linked = Counter(
            label for links in seen.links.values() for one in links for label in one.start + one.end
        )
        claim = max(worded, key=linked.__getitem__)
        kinds = {CLAIM: [claim]} | {ours: theirs for ours, theirs in kinds.items() if claim not in theirs}
    argued = [label for label in seen.nodes if label not in kinds[CLAIM] and _is_argued(label, seen, kinds)]
    kinds = {ours: [one for one in theirs if one not in argued] for ours, theirs in kinds.items()}
    kinds[CLAIM] += argued
    return {ours: kinds[ours] for ours in hints.ROLES if kinds.get(ours)}


def _is_argued(label: str, seen: Survey, kinds: dict[str, list[str]]) -> bool:
    """Whether it holds questions that claims answer, or sentences that speak for and against claims."""
    ends = ((type_, one.start, one.end) for type_, sample in seen.links.items() for one in sample)
    claims = set(kinds[CLAIM])
    if kind_of_claim(label) == hints.QUESTION:
        named = (a + b for type_, a, b in ends if first_fit(type_, hints.TO_QUESTIONS))
        return any(label in labels and len(set(labels)) > 1 for labels in named)
    if kind_of_claim(label) is None and words_in(label) not in hints.NOUNS:
        return False
    links = (
        link_named(type_, (CLAIM, CLAIM)) for type_ in {t for t, a, b in ends if label in a and claims & {*b}}
    )
    sides = {link[0] for link in links if link} & hints.SIDES.keys()
    if side := sided(one.props for sample in seen.links.values() for one in sample if label in one.start):
        sides |= hints.SIDES.keys() & side.values.keys()
    # Evidence with an address of its own, that is only ever cited in favour, is a source.
    addressed = any(sounds_like(key, "url doi") for key in set().union(*seen.nodes[label]))
    is_source = addressed and kinds.get(SOURCE) == [label] and "ATTACKS" not in sides
    return bool(sides) and not is_source and has_sentences(seen.nodes[label])


def properties_for(ours: str, labels: list[str], sample: list[Props]) -> Table | None:
    """`None` if nothing can serve as an id."""
    keys = sorted(set().union(*sample))
    # A node with two of the labels is in the sample twice.
    distinct = (
        list({repr(sorted(props.items())): props for props in sample}.values()) if len(labels) > 1 else sample
    )
    unique = [
        key for key in keys if len({our_id(p.get(key)) for p in distinct} - {None}) >= 0.98 * len(distinct)
    ]
    named = [key for key in unique if sounds_like(key, hints.ID_WORDS)]
    # A number that is not called an id, such as a year or a count of votes, is unique only by chance.
    texts = [key for key in unique if _wordiness(sample, key)]
    if not named and not texts:
        return None
    table: Table = {
        "id": min(named or texts, key=lambda key: (rank(key, hints.ID_WORDS) or 0, _wordiness(sample, key)))
    }
    for wanted in PROPERTIES[ours]:
        ranks = {key: rank(key, _KEYS.get(wanted, wanted.replace("_", ""))) for key in keys}
        free = [key for key in keys if key not in list(table.values())[1:]]
        found = min(
            (key for key in free if ranks[key] is not None), key=lambda key: ranks[key] or 0, default=None
        )
        if wanted == "text" and (found is None or _wordiness(sample, found) < _SENTENCE):
            found = max(keys, key=lambda key: _wordiness(sample, key))
        if wanted in keys and wanted != "text":
            continue
        held = [props[found] for props in sample if found in props] if found else []
        # A mapping to values that cannot be read would only fail `doctor`.
        if found and 2 * sum(is_readable(wanted, value) for value in held) > len(held):
            table[wanted] = found
    if ours == SOURCE:
        table |= _retractions(sample, [key for key in keys if key not in table.values()])
    return table


def _retractions(sample: list[Props], keys: list[str]) -> Table:
    """Where a word marks them, as in status: "retracted" or retracted: "yes"."""
    for key in keys:
        held = {props[key] for props in sample if type(props.get(key)) in (str, int)}
        words, named = sorted(held, key=str), sounds_like(key, _WITHDRAWN)
        true = [w for w in words if str(w).lower() in (*_WITHDRAWN.split(), *_YES * named)]
        if true and len(words) <= _MOST_SORTS:
            values = {"true": true, "false": [word for word in words if word not in true]}
            return {
                "retracted": key,
                "values": {"retracted": {k: one_or_all(v) for k, v in values.items() if v}},
            }
    return {}
