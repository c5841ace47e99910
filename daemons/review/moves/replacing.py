"""The moves that retire a claim in favour of others: merging it into its twin, and splitting it."""

from collections.abc import Sequence

from daemons.errors import wrong_value
from daemons.model.change import AddEdge, AddNode, Operation
from daemons.model.debates import discussion_of
from daemons.model.fragment import Edge, Ref
from daemons.model.parsing.values import identifier
from daemons.model.vocabulary import ARGUMENT_TARGETS, CLAIM, SPEAKS_AS_OF
from daemons.review.moves.arguing import name_claim
from daemons.review.moves.placing import retire, same_links
from daemons.review.moves.rewiring import (
    add_argument,
    aim_anew,
    aimed_at,
    is_beneath,
    is_in_undercut,
    name_argument,
    own_props,
    premises_of,
    with_end,
)
from daemons.review.moves.spec import Mending, MoveSpec, Parameter
from daemons.review.moves.target import Target
from daemons.store.reader import Reader

_RESTATED = "restated-conclusion"
_ORDINALS = ("first", "second", "third", "fourth")
_TAKEN_OVER = ("CITES", "SAME_AS", "CONTRADICTS", "REUSES", "USES_CONCEPT")
_TRUE_OF_EACH_PART = ("as_of", SPEAKS_AS_OF, "valid_until", "debate_title")


def _merge(mending: Mending) -> list[Operation]:
    """That rule's finding names a conclusion, and then each reason that only says it again."""
    reader, change = mending.reader, list[Operation]()
    if mending.target.rule == _RESTATED:
        heir, claims = mending.claim, [Ref(CLAIM, id_) for id_ in mending.target.about[1:]]
    else:
        heir, claims = mending.other_claim("into"), [mending.claim]
    held = {(aim.type, premises): aim.start for aim, premises in aimed_at(reader, heir).items()}
    for claim in claims:
        change += _hand_over_arguments(mending, claim, heir, held)
        change += _take_its_places(reader, claim, heir)
        change += retire(mending, claim, f"Merged into {mending.quote(heir)}")
    change += _copy_links(reader, claims, heir)
    conceded = [id_ for props in reader.nodes(claims).values() for id_ in _listed(props.get("conceded", []))]
    change += mending.adding(heir, "conceded", conceded) if conceded else []
    title = (reader.node(claims[0]) or {}).get("debate_title")
    return change + mending.setting(heir, {"debate_title": title} | (reader.node(heir) or {}))


def _hand_over_arguments(
    mending: Mending, claim: Ref, heir: Ref, held: dict[tuple[str, frozenset[Ref]], Ref]
) -> list[Operation]:
    """`held` has the heir's arguments, by side and premises. One that it has is not given twice."""
    reader, change = mending.reader, list[Operation]()
    above = {link.end for link in reader.above([heir]).edges}
    rests_on_heir = is_beneath(reader, claim, heir)
    for aim, premises in aimed_at(reader, claim).items():
        if heir in premises:
            continue
        if (aim.type, premises) in held:
            change += _hand_over_undercuts(reader, aim.start, held[aim.type, premises])
        elif aim.start in above and not rests_on_heir:
            why = f"{mending.quote(heir)} is beneath {mending.quote(min(premises))}, which it would take over"
            raise wrong_value("into", f"{why}, so that would make a cycle. Merge them the other way round")
        else:
            held[aim.type, premises] = aim.start
            change += aim_anew(reader, aim, aim.type, heir)
    return change


def _take_its_places(reader: Reader, claim: Ref, heir: Ref) -> list[Operation]:
    """No parent loses a reason or an objection by a merge, unless that is the heir or is beneath it."""
    change: list[Operation] = []
    for aim, premises in _places(reader, claim).items():
        if is_beneath(reader, aim.end, heir):
            continue
        if is_in_undercut(reader, heir, aim.start):
            raise wrong_value("into", "it would undercut its own argument, so that would make a cycle")
        own = [there for there, held in aimed_at(reader, aim.end).items() if heir in held]
        twins = [there.start for there in own if there.type == aim.type and there != aim]
        if premises == {claim} and twins:
            change += _hand_over_undercuts(reader, aim.start, twins[0])
        elif premises == {claim} and not own:
            argument = name_argument(reader, [heir], aim.type, aim.end)
            change += add_argument(argument, [heir], aim.type, aim.end)
            change += _hand_over_undercuts(reader, aim.start, argument)
        elif premises != {claim} and heir not in premises:
            change.append(AddEdge(Edge("PREMISE_OF", heir, aim.start)))
    return change


def _places(reader: Reader, claim: Ref) -> dict[Edge, frozenset[Ref]]:
    """Each link by which the claim bears on something, with the premises of that argument."""
    uses = Target(reader, (claim.id,)).uses(*ARGUMENT_TARGETS)
    premises = premises_of(reader, (aim.start for aim in uses))
    gone = reader.retired_among(aim.end for aim in uses)
    return {aim: premises[aim.start] for aim in uses if aim.start in premises and aim.end not in gone}


def _hand_over_undercuts(reader: Reader, argument: Ref, heir: Ref) -> list[Operation]:
    return [step for aim in aimed_at(reader, argument) for step in aim_anew(reader, aim, aim.type, heir)]


def _copy_links(reader: Reader, claims: Sequence[Ref], heir: Ref) -> list[Operation]:
    """The merged claims keep their own, and gain one that says where they went."""
    there, added = set(reader.edges_at([heir], _TAKEN_OVER)), list[Operation]()
    for claim in claims:
        links = reader.edges_at([claim], _TAKEN_OVER)
        copies = [(with_end(link, claim, heir), own_props(links[link])) for link in sorted(links)]
        for link, props in [(same_links(claim, heir)[0], {}), *copies]:
            if link.start != link.end and there.isdisjoint([link, Edge(link.type, link.end, link.start)]):
                there.add(link)
                added.append(AddEdge(link, props))
    return added


def _listed(value: object) -> list[str]:
    return list(map(str, value)) if isinstance(value, list) else [str(value)]


def _split(mending: Mending) -> list[Operation]:
    reader, claim, texts = mending.reader, mending.claim, [text.strip() for text in mending.given["part"]]
    if len(set(texts)) < max(2, len(texts)):
        raise wrong_value("part", "give two or more that differ")
    places, props = _places(reader, claim), reader.node(claim) or {}
    # The theses of a Kialo discussion are held together only by their ids.
    discussion = None if places else discussion_of(claim.id)
    parts = [name_claim(reader, claim, text, f"{discussion}:" if discussion else "") for text in texts]
    shares = _shares(mending, parts)

    def part_for(premises: frozenset[Ref]) -> Ref:
        chosen = {part for premise in premises for part in shares.get(premise, ())}
        if len(chosen) > 1:
            raise wrong_value("part", f"{mending.quote(min(premises))} can go to only one of them")
        return next(iter(chosen), parts[0])

    kept = {key: props[key] for key in _TRUE_OF_EACH_PART if key in props}
    new, change = {part: {"text": text} | kept for part, text in zip(parts, texts, strict=True)}, []
    for aim, premises in aimed_at(reader, claim).items():
        change += aim_anew(reader, aim, aim.type, part_for(premises))
        for id_ in sorted({premise.id for premise in premises} & {*_listed(props.get("conceded", []))}):
            new[part_for(premises)].setdefault("conceded", []).append(id_)
    for aim, premises in places.items():
        if premises != {claim}:
            change += [AddEdge(Edge("PREMISE_OF", part, aim.start)) for part in parts]
            continue
        arguments = {part: name_argument(reader, [part], aim.type, aim.end) for part in parts}
        for part, argument in arguments.items():
            change += add_argument(argument, [part], aim.type, aim.end)
        for undercut, undercutters in aimed_at(reader, aim.start).items():
            change += aim_anew(reader, undercut, undercut.type, arguments[part_for(undercutters)])
    for link, held in sorted(reader.edges_at([claim], ("CITES", "USES_CONCEPT")).items()):
        change += [AddEdge(with_end(link, claim, p), own_props(held)) for p in shares.get(link.end, parts)]
    why = f"Split into {len(parts)} claims"
    return [*(AddNode(part, held) for part, held in new.items()), *change, *retire(mending, claim, why)]


def belongings(reader: Reader, claim: Ref) -> list[Ref]:
    """What a split shares out: the claim's reasons, objections, undercuts and sources."""
    own = [aim.start for aim, premises in _places(reader, claim).items() if premises == {claim}]
    groups = [group for node in (claim, *own) for group in aimed_at(reader, node).values()]
    children = dict.fromkeys(premise for group in groups for premise in sorted(group))
    return [*children, *sorted(link.end for link in reader.edges_at([claim], ("CITES",)))]


def _shares(mending: Mending, parts: Sequence[Ref]) -> dict[Ref, list[Ref]]:
    """The parts that each child or source was given to."""
    known, shares = {ref.id: ref for ref in belongings(mending.reader, mending.claim)}, dict[Ref, list[Ref]]()
    for number, key in enumerate(_ORDINALS):
        for id_ in mending.given.get(key, ()):
            if number >= len(parts):
                raise wrong_value(key, f"there are only {len(parts)} parts")
            if id_ not in known:
                raise wrong_value(key, f"{id_!r} is none of the claim's reasons, objections or sources")
            shares.setdefault(known[id_], []).append(parts[number])
    return shares


_SHARE_HINTS = {"first": "what goes to that part; arguments left unticked do too, and sources go to all"}
MOVES = (
    MoveSpec(
        "merge",
        "Merge it into another claim",
        _merge,
        (
            Parameter(
                "into", "ID", "the claim that stays", identifier, True, not_for=(_RESTATED,), names="claim"
            ),
        ),
        removes_for=(_RESTATED,),
        reaches_far=True,
        may_join=True,
    ),
    MoveSpec(
        "split",
        "Split it into several claims",
        _split,
        (
            Parameter("part", "TEXT", "the words of one part", required=True, repeats=True, prose=True),
            *(
                Parameter(
                    key,
                    "ID",
                    _SHARE_HINTS.get(key, "what goes to that part"),
                    identifier,
                    repeats=True,
                    names="belonging",
                )
                for key in _ORDINALS
            ),
        ),
    ),
)
