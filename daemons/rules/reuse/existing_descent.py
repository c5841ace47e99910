"""`existing-descent`: a bare premise that says what a supported claim says."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

import numpy as np

from daemons.model.change import AddEdge
from daemons.model.debates import debates
from daemons.model.finding import Observation
from daemons.model.graph import ArgumentGraph, Mask, is_text
from daemons.model.witness import Degree, Unlinked, Valued
from daemons.rules.reuse.placement import REFUSED, Placement
from daemons.rules.reuse.repeats import Repeat, survey
from daemons.rules.reuse.structure import LEANING_COSINE, RIVAL_COSINE, SAME_PART, TOPIC_COSINE
from daemons.rules.shared import requirements
from daemons.rules.shared.candidate_pairs import (
    COPIES_TRIED,
    READ,
    Pair,
    candidates,
    judgeable,
    parsed,
    unreadable,
)
from daemons.rules.shared.paraphrases import (
    MATCH_SETTINGS,
    SAME_COSINE,
    SAME_WORDS,
    THE_SAME,
    THRESHOLDS,
    Match,
    matches,
    signals_of,
)
from daemons.rules.shared.second_opinion import second_opinion
from daemons.rules.shared.wording import capped, claim_named, quoted
from daemons.rules.spec import PLAIN_FAULT, Rule, Scene, Unchecked
from daemons.signals.word_index import sharing_words

_JUDGED = 2
"""So many of a premise's nearest partners in other debates are put to the model, which bounds its work."""


def existing_descent(scene: Scene) -> Iterator[Observation | Unchecked]:
    leaves_repeats = scene.is_on("reuse", "same-claim")
    in_question, seeking = _in_question(scene)
    surveyed = survey(scene, in_question)
    placement = surveyed.placement
    descents, inheritance, untold = Descents(scene, placement), cache(partial(_inheritance, scene)), 0
    found: dict[int, list[tuple[Pair, Match]]] = defaultdict(list)
    if leaves_repeats:
        for repeat in surveyed.repeats:
            seeking[repeat.claims] = False
            if pair := descents.within(repeat):
                found[pair.claim].append((pair, repeat.matches[0]))
    for pair, match in descents.by_words(seeking, other_debates_only=leaves_repeats):
        found[pair.claim].append((pair, match))
    for options in found.values():
        for pair, match in options:
            circular = placement.rests_on(pair.partner, pair.claim)
            untold += circular is None
            if circular is False:
                yield _descent(scene, placement, pair, match, inheritance(pair.partner))
            if not circular:
                break
    if untold:
        yield Unchecked(untold, "premises with a match among too many supports to rule out a cycle")
    yield from unreadable(scene)


def _in_question(scene: Scene) -> tuple[Mask, Mask]:
    """The debates to survey, and the claims in them that may have a partner.

    Besides those in focus, a debate is in question if one of its premises is near a claim of theirs.
    """
    in_focus, text = scene.in_focus(), scene.graph.text
    pairs = None if in_focus.all() else _pairs_at(scene, in_focus)
    if pairs is None:
        return np.ones_like(in_focus), np.ones_like(in_focus)
    cosines = scene.signals.embedding.cosines([(text[a], text[b]) for a, b in pairs]) if pairs else []
    least, debate, near = SAME_COSINE.least(scene.settings), debates(scene.graph), np.zeros_like(in_focus)
    near[[pair.claim for pair, cosine in zip(pairs, cosines, strict=True) if cosine >= least]] = True
    return in_focus | np.isin(debate, debate[near]), near


def _pairs_at(scene: Scene, claims: Mask) -> list[Pair] | None:
    """Each premise and partner that share enough words, one of them among these. `None` if too many do."""
    premises, partners = _premises(scene), _partners(scene)
    own_premises, own_partners = ([c for c in side if claims[c]] for side in (premises, partners))
    read, least = partial(parsed, scene), SAME_WORDS.value(scene.settings)
    inward = sharing_words([*map(read, premises)], [*map(read, own_partners)], least)
    outward = sharing_words([*map(read, partners)], [*map(read, own_premises)], least)
    if inward is None or outward is None:
        return None
    pairs = [Pair(premises[a], own_partners[b]) for a, b in inward]
    return pairs + [Pair(own_premises[b], partners[a]) for a, b in outward]


def _bare(graph: ArgumentGraph) -> Mask:
    unsupported = (graph["SUPPORTS"].in_degree == 0) & (graph["REUSES"].out_degree == 0)
    return np.asarray(unsupported & ~graph.claims.where("terminus") & (graph["PREMISE_OF"].out_degree > 0))


def _premises(scene: Scene, among: Mask | bool = True) -> list[int]:
    return [claim for claim in np.flatnonzero(_bare(scene.graph) & among).tolist() if judgeable(scene, claim)]


def _partners(scene: Scene) -> list[int]:
    argued = (scene.graph["SUPPORTS"].in_degree > 0) | scene.graph.claims.where("terminus")
    return [c for c in np.flatnonzero(argued).tolist() if judgeable(scene, c) and _grounded(scene, c)]


class Descents:
    """Which bare premises could reuse which grounded claims."""

    def __init__(self, scene: Scene, placement: Placement) -> None:
        self._scene, self._placement, self._bare = scene, placement, _bare(scene.graph)

    def within(self, repeat: Repeat) -> Pair | None:
        """The bare premise and its grounded twin, if a repeat is just that. Siblings count twice instead."""
        roles = self._placement.roles
        if len(repeat.claims) > 2 or not roles[repeat.claims[0]].isdisjoint(roles[repeat.claims[1]]):
            return None
        pairs = (Pair(*repeat.claims), Pair(*reversed(repeat.claims)))
        return next((p for p in pairs if self._bare[p.claim] and _grounded(self._scene, p.partner)), None)

    def by_words(self, among: Mask, *, other_debates_only: bool) -> Iterator[tuple[Pair, Match]]:
        """Pairs the premises among these claims with partners from the whole graph, each one's best first."""
        scene, placement, graph = self._scene, self._placement, self._scene.graph
        debate, text = debates(graph).tolist(), graph.text
        premises = _premises(scene, among)
        partners = _partners(scene) if premises else []

        def fits(claim: int, partner: int) -> bool:
            if other_debates_only and debate[claim] == debate[partner]:
                return False
            own_conclusion = ("SUPPORTS", placement.point[partner]) in placement.roles[claim]
            at_odds = own_conclusion or placement.on_opposite_sides(claim, partner)
            return not at_odds and placement.may_join(claim, partner)

        pairs = list(candidates(scene, premises, partners, SAME_WORDS.value(scene.settings), fits))
        texts = {pair: (text[pair.claim], text[pair.partner]) for pair in pairs}
        cosines = scene.signals.embedding.cosines([texts[pair] for pair in pairs]) if pairs else []
        nearest: dict[int, list[Pair]] = defaultdict(list)
        copies = defaultdict(list)
        for partner in sorted(partners, key=graph.claims.ids.__getitem__):
            copies[parsed(scene, partner).words].append(partner)
        ranked = zip(pairs, cosines, strict=True)
        for pair, cosine in sorted(ranked, key=lambda one: (-one[1], graph.claims.ids[one[0].partner])):
            if cosine >= SAME_COSINE.least(scene.settings) and len(nearest[pair.claim]) < _JUDGED:
                # Structure is dear to compare, so it is only now that it chooses among a text's copies.
                claim, tried = pair.claim, copies[parsed(scene, pair.partner).words][:COPIES_TRIED]
                placed = (p for p in tried if fits(claim, p) and placement.structure.agreement(claim, p))
                nearest[claim] += [Pair(claim, partner) for partner in islice(placed, 1)]
        shortlist = [pair for own in nearest.values() for pair in own]
        texts = {pair: (text[pair.claim], text[pair.partner]) for pair in shortlist}
        found = matches(scene, texts.values())
        return ((pair, found[texts[pair]]) for pair in shortlist if texts[pair] in found)


def _grounded(scene: Scene, claim: int) -> bool:
    return bool(_terminus(scene.graph, claim) or _reasons(scene, claim))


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


def _descent(
    scene: Scene, placement: Placement, pair: Pair, match: Match, inherited: tuple[str, ...]
) -> Observation:
    graph, ids = scene.graph, scene.graph.claims.ids
    link, bare = graph.edge(pair.claim, "REUSES", pair.partner), graph.claims.ref(pair.claim)
    return Observation(
        about=(ids[pair.claim], ids[pair.partner]),
        summary="The first claim is a premise with no support, but says what the second says, which "
        "has its grounds already. Accept to let it reuse them; both claims stay as they are.",
        evidence=(*inherited, *filter(None, [placement.structure.agreement(*pair)])),
        witness=(
            Unlinked(link),
            Degree(bare, "SUPPORTS", "in"),
            Degree(bare, "REUSES", "out"),
            Valued(bare, "terminus", None),
        ),
        signals=signals_of(scene, [match]),
        change=(AddEdge(link),),
        weight=scene.weight_of([pair.claim], PLAIN_FAULT),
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


_QUESTION = """\
Does c1, which has no support, say what c2 says, so that the grounds for c2 are also grounds for c1 where \
c1 is used?

Say "no" if c1 claims more than c2, if like words refer to different things, or if those grounds would not \
fit c1's argument."""

EXISTING_DESCENT = Rule(
    "existing-descent",
    existing_descent,
    focuses=True,
    needs=("embedding", "lexical", "nli"),
    asks=second_opinion(_QUESTION),
    recalls=REFUSED,
    title="A bare premise is already argued for elsewhere.",
    explanation=f"""It compares each unsupported premise with the claims that have a support or a terminus. A
    question is no support. It proposes `REUSES`, and shows the support that would be inherited. Within a
    debate it takes its pairs as `same-claim` does. Between debates, two claims must share `same_words` of
    their content words and reach `same_cosine`. It refuses a match that would make a cycle, or that argues
    the other side of the same conclusion.

    {SAME_PART} Between debates they must also play the same part, which the finding shows: they cite one
    source, or use one concept (in a named sense, if it is contested), or their debates have one thesis, or
    they bear on conclusions that reach `topic_cosine` with each other and with them.
    A claim that leans on its context (“the ban would fail”) needs `leaning_cosine`.

    {THE_SAME}

    {READ}""",
    example="“The crossing is dangerous” has no support. “The crossing is a danger”, elsewhere, has two.",
    requires=(requirements.SUPPORT,),
    thresholds=THRESHOLDS,
    settings=(SAME_WORDS, TOPIC_COSINE, LEANING_COSINE, RIVAL_COSINE, *MATCH_SETTINGS),
)
