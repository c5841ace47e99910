"""The `reuse` daemon: a point that was made before need not be argued, or counted, again."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from daemons.instruments.likeness import (
    Likeness,
    Pair,
    candidates,
    judgeable,
    restates,
    too_long,
)
from daemons.instruments.placement import Placement, Role
from daemons.instruments.sameness import Match, ranked, signals_of
from daemons.instruments.spec import Daemon, Rule, Scene, Unchecked
from daemons.instruments.wording import capped, claim_named, quoted
from daemons.model.change import AddEdge
from daemons.model.finding import Observation, Signal
from daemons.model.graph import ArgumentGraph, is_text
from daemons.model.witness import Degree, Unlinked, Valued


def existing_descent(scene: Scene) -> Iterator[Observation | Unchecked]:
    settings, placement = scene.settings.reuse, Placement(scene.graph)
    least = Likeness(settings.close_cosine, settings.close_words)
    if scene.signals.nli:
        least = Likeness(*map(min, least, (settings.same_cosine, settings.same_words)))
    untold, inheritance = 0, cache(partial(_inheritance, scene))
    for matches in ranked(scene, _descent_candidates(scene, placement, least.words), least):
        for match in (match for match in matches if _stands_in(scene, match)):
            pair = match.pair
            circular = placement.rests_on(pair.partner, pair.claim)
            if circular is None:
                untold += 1
                break
            if not circular:
                yield _descent(scene, match, inheritance(pair.partner))
                break
    if untold:
        yield Unchecked(untold, "premises with a match among too many supports to rule out a circle")
    yield from too_long(scene)


def _stands_in(scene: Scene, match: Match) -> bool:
    """Across the graph a shared subject proves little. The words are close, or each entails the other."""
    mutual = min(match.entailment or (0, 0)) >= scene.settings.reuse.one_way_entailment
    return mutual or restates(scene, match.pair, match.likeness)


def _descent_candidates(scene: Scene, placement: Placement, least: float) -> Iterator[Pair]:
    graph = scene.graph
    ended = graph.claims.where("terminus")
    bare = (graph["SUPPORTS"].in_degree == 0) & (graph["REUSES"].out_degree == 0) & ~ended
    premises = [claim for claim in placement.roles if bare[claim] and judgeable(scene, claim)]
    grounded = {*graph.supports.target.tolist(), *graph.claims.column("terminus")}
    partners = [c for c in grounded if judgeable(scene, c) and (_terminus(graph, c) or _reasons(scene, c))]

    def fits(claim: int, partner: int) -> bool:
        own_conclusion = ("SUPPORTS", placement.point[partner]) in placement.roles[claim]
        at_odds = own_conclusion or placement.on_opposite_sides(claim, partner)
        return not at_odds and placement.may_join(claim, partner)

    return candidates(scene, premises, partners, least, fits)


def _terminus(graph: ArgumentGraph, claim: int) -> str | None:
    residue = graph.claims.get(claim, "terminus")
    return residue if is_text(residue) else None


def _reasons(scene: Scene, claim: int) -> set[int]:
    """The premises that support a claim. A question is none, and nor is the claim itself."""
    graph = scene.graph
    return {
        premise
        for argument in graph["SUPPORTS"].into(claim)
        for premise in graph["PREMISE_OF"].into(argument)
        if graph.text[premise] != graph.text[claim]
        and graph.claims.get(premise, "kind") != "question"
        and not scene.signals.lexical.read(graph.text[premise]).asks
    }


def _descent(scene: Scene, match: Match, inherited: tuple[str, ...]) -> Observation:
    graph, ids, pair = scene.graph, scene.graph.claims.ids, match.pair
    link, bare = graph.edge(pair.claim, "REUSES", pair.partner), graph.claims.ref(pair.claim)
    return Observation(
        about=(ids[pair.claim], ids[pair.partner]),
        summary="The first claim is a premise with no support, but says what the second says, which "
        "has its grounds already. Accept to let it reuse them; both claims stay as they are.",
        evidence=inherited,
        witness=(
            Unlinked(link),
            Degree(bare, "SUPPORTS", "in"),
            Degree(bare, "REUSES", "out"),
            Valued(bare, "terminus", None),
        ),
        signals=signals_of(scene, match),
        change=(AddEdge(link),),
        weight=float(scene.load[pair.claim]),
    )


def _inheritance(scene: Scene, claim: int) -> tuple[str, ...]:
    graph = scene.graph
    reasons = sorted(_reasons(scene, claim), key=graph.claims.ids.__getitem__)
    lines = capped(
        (f"It would inherit the support of {claim_named(graph, r)}" for r in reasons), len(reasons)
    )
    if residue := _terminus(graph, claim):
        lines.append(f"It would inherit the terminus {quoted(residue)}, where the descent ends.")
    return tuple(lines)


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


DAEMON = Daemon(
    name="reuse",
    version="1",
    purpose="Finds points that are made twice, or were argued for already.",
    rules=(
        Rule("existing-descent", existing_descent, needs=("embedding", "lexical", "nli"), asks=True),
        Rule("same-claim", same_claim, needs=("embedding", "lexical", "nli"), asks=True),
    ),
)
