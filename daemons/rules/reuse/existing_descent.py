"""`existing-descent`: a bare premise that says what a supported claim says."""

from collections.abc import Iterator
from functools import cache, partial

from daemons.model.change import AddEdge
from daemons.model.finding import Observation
from daemons.model.graph import ArgumentGraph, is_text
from daemons.model.witness import Degree, Unlinked, Valued
from daemons.rules.reuse.paraphrases import NOT_THE_SAME, WEAKER, Match, ranked, signals_of
from daemons.rules.reuse.placement import Placement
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
from daemons.rules.shared.wording import capped, claim_named, quoted
from daemons.rules.spec import Rule, Scene, Threshold, Unchecked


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


_SHARED = "It also governs same-claim between two claims of one author."

EXISTING_DESCENT = Rule(
    "existing-descent",
    existing_descent,
    needs=("embedding", "lexical", "nli"),
    asks=True,
    title="A bare premise is already argued for elsewhere.",
    explanation=f"""It compares each unsupported premise with the claims that have a support or a terminus. A
    question is no support. It proposes `REUSES`, and shows the support that would be inherited. It asks for a
    close match, or for entailment of `one_way_entailment` in both directions. It refuses a match that would
    make a cycle, or that argues the other side of the same conclusion.

    {NOT_THE_SAME}

    {COMPARED}""",
    example="“The crossing is dangerous” has no support. “The crossing is a danger”, elsewhere, has two.",
    requires=(requirements.SUPPORT,),
    thresholds=(
        Threshold("same_meaning", "reuse.close_cosine", nli=False, caveat=_SHARED),
        Threshold("shared_words", "reuse.close_words", nli=False, caveat=_SHARED),
        Threshold("same_meaning", "reuse.close_cosine", alternative="same_cosine", nli=True, caveat=_SHARED),
        Threshold("shared_words", "reuse.close_words", alternative="same_words", nli=True, caveat=_SHARED),
        Threshold("entailment", "reuse.entailment", nli=True, caveat=WEAKER),
    ),
    settings=("reuse.one_way_entailment",),
)
