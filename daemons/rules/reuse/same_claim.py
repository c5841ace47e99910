"""`same-claim`: one point, made in two arguments for one conclusion."""

from collections import defaultdict
from collections.abc import Iterator

from daemons.model.change import AddEdge
from daemons.model.finding import Observation, Signal
from daemons.model.graph import ArgumentGraph
from daemons.model.witness import Unlinked
from daemons.rules.reuse.paraphrases import NOT_THE_SAME, WEAKER, ranked, signals_of
from daemons.rules.reuse.placement import Placement, Role
from daemons.rules.shared import requirements
from daemons.rules.shared.candidate_pairs import (
    COMPARED,
    Likeness,
    Pair,
    candidates,
    judgeable,
    restates,
    too_long,
)
from daemons.rules.shared.wording import capped, claim_named
from daemons.rules.spec import Rule, Scene, Threshold, Unchecked


def same_claim(scene: Scene) -> Iterator[Observation | Unchecked]:
    settings, ids, placement = scene.settings.reuse, scene.graph.claims.ids, Placement(scene.graph)
    least = Likeness(settings.same_cosine, settings.same_words)
    if scene.signals.nli:
        least = Likeness(settings.nli_cosine, settings.nli_words)
    proposed = {}
    for matches in ranked(scene, _siblings(scene, placement, least.words), least):
        for match in matches:
            if _counts_twice(scene, placement, match.pair, match.likeness):
                proposed[Pair(*sorted(match.pair, key=ids.__getitem__))] = match
                break
    conclusions = _conclusions(scene.graph, placement)
    for pair, match in proposed.items():
        shared = sorted(
            conclusions[role] for role in placement.roles[pair.claim] & placement.roles[pair.partner]
        )
        yield _sameness(scene, pair, signals_of(scene, match), shared)
    yield from too_long(scene)


def _counts_twice(scene: Scene, placement: Placement, pair: Pair, likeness: Likeness) -> bool:
    # A speaker's next point takes up the words of the last, so it looks alike without being the same.
    one_author = set(scene.graph["ASSERTS"].into(pair.claim)) & set(scene.graph["ASSERTS"].into(pair.partner))
    if one_author and not restates(scene, pair, likeness):
        return False
    return not (placement.rests_on(pair.claim, pair.partner) or placement.rests_on(pair.partner, pair.claim))


def _siblings(scene: Scene, placement: Placement, least: float) -> Iterator[Pair]:
    in_role: dict[Role, list[int]] = defaultdict(list)
    for claim, roles in placement.roles.items():
        for role in roles:
            in_role[role].append(claim)
    for claims in in_role.values():
        if len(claims) > 1:
            siblings = [claim for claim in claims if judgeable(scene, claim)]
            yield from candidates(scene, siblings, siblings, least, placement.may_join)


def _conclusions(graph: ArgumentGraph, placement: Placement) -> dict[Role, tuple[str, str, int]]:
    """For each role, the id and index of a target that can stand for it."""
    named: dict[Role, tuple[str, str, int]] = {}
    for type_ in ("SUPPORTS", "ATTACKS"):
        for target in sorted(set(graph[type_].end.tolist()), key=graph.claims.ids.__getitem__):
            named.setdefault((type_, placement.point[target]), (type_, graph.claims.ids[target], target))
    for target in graph["UNDERCUTS"].end.tolist():
        named["UNDERCUTS", target] = ("UNDERCUTS", graph.arguments.ids[target], target)
    return named


def _sameness(
    scene: Scene, pair: Pair, signals: tuple[Signal, ...], shared: list[tuple[str, str, int]]
) -> Observation:
    graph = scene.graph
    link = graph.edge(pair.claim, "SAME_AS", pair.partner)
    lines = (
        f"Both undercut argument {id_}"
        if type_ == "UNDERCUTS"
        else f"Both {type_.lower().removesuffix('s')} {claim_named(graph, target)}"
        for type_, id_, target in shared
    )
    return Observation(
        about=(link.start.id, link.end.id),
        summary="These two claims say one thing in separate arguments, so the point counts twice. "
        "Accept to mark them as the same; both stay as they are.",
        evidence=tuple(capped(lines, len(shared))),
        witness=(Unlinked(link),),
        signals=signals,
        change=(AddEdge(link),),
        weight=float(scene.load[pair.claim] + scene.load[pair.partner]),
    )


SAME_CLAIM = Rule(
    "same-claim",
    same_claim,
    needs=("embedding", "lexical", "nli"),
    asks=True,
    title="Two arguments make one point, so it counts twice.",
    explanation=f"""It compares the premises of different arguments that have one role under one conclusion,
    or under conclusions joined by `SAME_AS`. It proposes `SAME_AS` for each claim and its best partner. With
    `nli` on, they must reach `entailment` both ways, or `one_way_entailment` one way; `entailment` one way
    will do at `close_cosine`. Two claims of one author must be a close match, since a speaker's next point
    takes up the words of the last.

    {NOT_THE_SAME}

    {COMPARED}""",
    example="“Traders need to park nearby” and “Traders need nearby parking” attack one claim.",
    requires=(requirements.PREMISE,),
    thresholds=(
        Threshold("same_meaning", "reuse.nli_cosine", nli=True),
        Threshold("shared_words", "reuse.nli_words", nli=True),
        Threshold("same_meaning", "reuse.same_cosine", nli=False),
        Threshold("shared_words", "reuse.same_words", nli=False),
        Threshold(
            "entailment", "reuse.entailment", alternative="one_way_entailment", nli=True, caveat=WEAKER
        ),
    ),
    settings=("reuse.close_cosine", "reuse.close_words"),
)
