"""Guesses which of our links each of their types stands for, and which way it runs."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from daemons.model.fragment import Props
from daemons.model.vocabulary import ARGUMENT, AUTHOR, CLAIM, SENSE
from daemons.service.mapping import hints
from daemons.service.mapping.hints import (
    Ends,
    Table,
    first_fit,
    kind_of_claim,
    link_named,
    sounds_like,
    words_in,
)
from daemons.service.mapping.sides import AGAINST, FOR, Sided, sided
from daemons.settings.mapping import ABSENT, among
from daemons.store.survey import Seen, Survey

_SENSES = "sense meaning reading definition"
_VOTE = "score rating vote stars weight"
_TO_CONCLUSION = "to target about regard concern on"


def why_no_attack(seen: Survey, claims: list[str], support: Table) -> Iterator[str]:
    """Names the properties that may hold the side in words that we do not know, or on the claim itself."""
    links = [one.props for type_ in as_list(support["type"]) for one in seen.links[type_]]
    words = {key: {one[key] for one in links if isinstance(one.get(key), str)} for key in set().union(*links)}
    keys = [
        key
        for key in sorted(words)
        if len(words[key]) == len(hints.SIDES) and key not in support.get("where", ())
    ]
    side = sided([props for label in claims for props in seen.nodes[label]], FOR)
    if side and AGAINST in side.values:
        keys.append(side.key)
    if keys:
        named = " or ".join(map(repr, keys))
        yield f"no attack was recognised. If {named} gives a side, some supports are attacks."


def one_or_all(names: list[Any]) -> Any:
    return names[0] if len(names) == 1 else names


def as_list(names: Any) -> list[Any]:
    return names if isinstance(names, list) else [names]


def links_for(type_: str, seen: Survey, kind_of: dict[str, str]) -> Iterator[tuple[str, Table]]:
    sample = seen.links[type_]

    def kind(labels: list[str]) -> str | None:
        return next((kind_of[label] for label in labels if label in kind_of), None)

    questions = {
        label for label, ours in kind_of.items() if ours == CLAIM and kind_of_claim(label) == hints.QUESTION
    }
    groups = defaultdict(list)
    for one in sample:
        asks = [not questions.isdisjoint(end) for end in (one.start, one.end)]
        if (
            (ours := first_fit(type_, hints.TO_QUESTIONS))
            and sum(asks) == 1
            and kind(one.start) == kind(one.end)
        ):
            yield ours, {"type": type_} | ({"reversed": True} if asks[0] else {})
        else:
            groups[kind(one.start), kind(one.end)].append(one)
    arguments = [label for label, ours in kind_of.items() if ours == ARGUMENT]
    argument_props = [props for label in arguments for props in seen.nodes[label]]
    attacking = {label for label in arguments if sounds_like(label, hints.SIDES["ATTACKS"])}
    labelled = attacking or any(sounds_like(label, "ra") for label in arguments)
    for ends, group in groups.items():
        named = link_named(type_, ends)
        if by_value := list(_by_values(type_, ends, group, argument_props, seen)):
            yield from ((ours, {"type": type_} | more) for ours, more in by_value if ours)
            continue
        # A type such as CONCLUSION sounds like a support, but not where it starts at a conflict.
        if named and not (named[0] == "SUPPORTS" and any(attacking.intersection(one.start) for one in group)):
            downward = ends == (CLAIM, CLAIM) and words_in(type_) in hints.NOUNS and _runs_down(seen)
            more = _sense(group) if named[0] == "USES_CONCEPT" else {"reversed": True} if downward else {}
            held = group[0].props if named[0] == "VOTED" and "value" not in group[0].props else {}
            value = next(({"value": key} for key in sorted(held) if sounds_like(key, _VOTE)), {})
            yield named[0], {"type": type_} | named[1] | more | value
            continue
        if labelled and (found := list(_by_labels(ends, group, kind_of))):
            yield from ((ours, {"type": type_} | more) for ours, more in found)


def _by_values(
    type_: str, ends: Ends, group: list[Seen], arguments: list[Props], seen: Survey
) -> Iterator[tuple[str | None, Table]]:
    """One type may stand for both sides, by a property such as polarity: "pro". `None` if it is unsettled."""
    named, way = link_named(type_, ends) or (None, {})
    props = [one.props for one in group]
    if set(ends) == {AUTHOR, CLAIM}:
        # Only words such as "disputes" say what the author holds. A "con" may be the claim's own side.
        side = sided(props)
        held = (
            {one: link_named(str(one), ends) for some in side.values.values() for one in some} if side else {}
        )
        if side and named != "VOTED" and any(link and link[0] == "DISPUTES" for link in held.values()):
            for ours, more in {link[0]: link[1] for link in held.values() if link}.items():
                values = [one for one, link in held.items() if link and link[0] == ours]
                yield ours, {"where": {side.key: one_or_all(values)}} | more
        return
    if named not in (FOR, AGAINST, None) or set(ends) not in ({CLAIM}, {CLAIM, ARGUMENT}):
        return
    way = way or ({"reversed": True} if ends == (CLAIM, ARGUMENT) else {})
    if side := sided(props, named):
        # A link that names no side is on the side of its type.
        bare = named if any(side.key not in one for one in props) else None
        yield from _where("where", side, bare, way)
    elif ARGUMENT in ends and (named == FOR or sounds_like(type_, _TO_CONCLUSION)):
        has_attacks = any(sounds_like(one, f"{hints.TYPES[AGAINST]} undercut") for one in seen.links)
        if not has_attacks and (side := sided(arguments, named)):
            yield from _where("argument_where", side, None, way)


def _where(setting: str, side: Sided, bare: str | None, way: Table) -> Iterator[tuple[str | None, Table]]:
    for ours in hints.SIDES:
        if values := side.values.get(ours, []) + [ABSENT] * (ours == bare):
            passive = all(hints.PASSIVE.intersection(words_in(str(one))) for one in values)
            more = way or ({"reversed": True} if passive and setting == "where" else {})
            yield ours if side.is_settled else None, {setting: {side.key: one_or_all(values)}} | more
    yield None, {}


def _sense(uses: list[Seen]) -> Table:
    keys = {key for one in uses for key in one.props if sounds_like(key, _SENSES)}
    return {SENSE: min(keys)} if keys and SENSE not in keys else {}


def _runs_down(seen: Survey) -> bool:
    """In a tree of pros and cons, many links share the end that is the conclusion."""
    links = [one for type_, sample in seen.links.items() if words_in(type_) in hints.NOUNS for one in sample]
    return len({one.start_key for one in links}) < len({one.end_key for one in links})


def _by_labels(ends: Ends, group: list[Seen], kind_of: dict[str, str]) -> Iterator[tuple[str, Table]]:
    """One type for everything, as in AIF: the argument's label says what a link means."""
    starts = sorted({label for one in group for label in one.start if kind_of.get(label) == ARGUMENT})
    sides = {ours: [s for s in starts if sounds_like(s, words)] for ours, words in hints.SIDES.items()}
    if ends == (CLAIM, ARGUMENT):
        yield "PREMISE_OF", {}
    elif ends == (ARGUMENT, CLAIM):
        yield from ((ours, {"argument": one_or_all(labels)}) for ours, labels in sides.items() if labels)
    elif ends == (ARGUMENT, ARGUMENT) and sides["ATTACKS"]:
        yield "UNDERCUTS", {"argument": one_or_all(sides["ATTACKS"])}


def merge_link(links: dict[str, Table], ours: str, link: Table, seen: Survey) -> bool:
    """Several types can stand for one of ours, if they run the same way and one `where` fits them all."""
    held = links.setdefault(ours, link)
    if held | {"type": "", "where": ""} != link | {"type": "", "where": ""}:
        return False
    wheres = [one.get("where", {}) for one in (held, link)]
    where = {
        key: one_or_all(list(dict.fromkeys(v for one in wheres for v in as_list(one.get(key, ABSENT)))))
        for key in wheres[0] | wheres[1]
    }
    both = ((one, type_) for one in (held, link) for type_ in as_list(one["type"]))
    if any(
        _fits(s.props, where) != _fits(s.props, one.get("where", {}))
        for one, t in both
        for s in seen.links[t]
    ):
        return False
    # A new link gets the first type and the first value, so these must belong together.
    held["type"] = one_or_all(list(dict.fromkeys([*as_list(held["type"]), link["type"]])))
    held |= {"where": where} if where else {}
    return True


def _fits(props: Props, where: Table) -> bool:
    return all(among(props.get(key, ABSENT), as_list(values)) for key, values in where.items())
