"""The three rules for a premise of a support that has no support, source or terminus."""

from collections.abc import Iterator, Sequence

import numpy as np

from daemons.model.debates import concluding, direct_reasons
from daemons.model.finding import Move, Observation, Signal, Status
from daemons.model.graph import ArgumentGraph, Mask
from daemons.model.vocabulary import KINDS
from daemons.model.witness import Degree, Fact, Valued
from daemons.rules.completeness.kinds import CONTENT_WORDS, VALUE_SCORE, value_claims
from daemons.rules.shared import requirements
from daemons.rules.shared.backing import backing_facts, grounded, lenders
from daemons.rules.shared.objections import (
    ANSWERED,
    ANSWERS,
    attack_line,
    premises,
    standing_attacks,
    targets,
    unanswered_facts,
)
from daemons.rules.shared.wording import capped, counted, speakers, what_rests_on
from daemons.rules.spec import Rule, Scene, Unchecked

MOVES = (Move("support"), Move("cite"), Move("terminus"))
NOTHING = "no support, source or terminus"


def sorry_frontier(scene: Scene) -> Iterator[Observation | Unchecked]:
    claims, bare = scene.graph.claims, _bare(scene.graph)
    for claim in np.flatnonzero(bare & claims.where("sorry", True)).tolist():
        summary = f"This premise was admitted without argument (marked sorry), and still has {NOTHING}."
        yield _flag(scene, claim, summary, [Valued(claims.ref(claim), "sorry", True)])
    if unreadable := int((bare & claims.where("sorry") & ~claims.where("sorry", True, False)).sum()):
        yield Unchecked(unreadable, "premises with a sorry mark that is neither true nor false")


def undefended_premise(scene: Scene) -> Iterator[Observation]:
    graph, standing = scene.graph, standing_attacks(scene.graph)
    for claim in np.flatnonzero(_bare(graph) & targets(graph, standing) & ~_left_to_sorry(scene)).tolist():
        attacks = [attack for attack in graph["ATTACKS"].into(claim) if standing[attack]]
        attacks.sort(key=graph.arguments.ids.__getitem__)
        facts = [fact for attack in attacks for fact in unanswered_facts(graph, attack, claim)]
        lines = capped((attack_line(graph, attack) for attack in attacks), len(attacks))
        yield _flag(scene, claim, _attack_summary(graph, claim, attacks), facts, lines, (*MOVES, *ANSWERS))


def unsupported_value(scene: Scene) -> Iterator[Observation | Unchecked]:
    claims = scene.graph.claims
    bare = _bare(scene.graph) & ~_left_to_sorry(scene) & ~left_to_undefended(scene)
    for claim in np.flatnonzero(bare & claims.where("kind", "value", "policy")).tolist():
        kind = claims.get(claim, "kind")
        summary = f"This {kind} claim is used as a premise, and has {NOTHING}."
        facts = [Valued(claims.ref(claim), "kind", kind)]
        yield _flag(scene, claim, summary, facts, moves=(*MOVES, Move("kind")))
    # The proved findings are out by now, and stand if the model is not to be had.
    unknown = int((bare & ~claims.where("kind", *KINDS)).sum())
    # Further down, every debate ends in opinions, and nobody wants to be asked about each.
    main = bare & ~claims.where("kind") & direct_reasons(scene.graph, concluding(scene.graph))
    main &= scene.is_asked_for("completeness", "unsupported-value")
    for claim, kind, signals in value_claims(scene, np.flatnonzero(main).tolist()):
        summary = f"This direct reason for a conclusion reads as a {kind} claim, and has {NOTHING}."
        facts = [Valued(claims.ref(claim), "kind", None)]
        yield _flag(scene, claim, summary, facts, moves=(*MOVES, Move("kind")), signals=signals)
        unknown -= 1
    if unknown:
        yield Unchecked(unknown, "unsupported premises with no kind")


def _bare(graph: ArgumentGraph) -> Mask:
    bears_load = np.bincount(graph.supports.premise, minlength=len(graph.claims)) > 0
    bare: Mask = bears_load & ~grounded(graph) & (graph["CITES"].out_degree == 0)
    return bare


# One support mends a claim under all three rules, so only the first that fits, and is on, reports it.
def _left_to_sorry(scene: Scene) -> Mask:
    return scene.graph.claims.where("sorry", True) & scene.is_on("completeness", "sorry-frontier")


def left_to_undefended(scene: Scene) -> Mask:
    graph = scene.graph
    left = np.full(len(graph.claims), UNDEFENDED_PREMISE.is_on(scene.settings.schedule("completeness")))
    # What a person decided while the rule was on must not come back under another rule's name.
    for record in scene.decided:
        if record.props["rule"] == UNDEFENDED_PREMISE.name and record.finding.content_stands(graph):
            left[graph.claims.index[record.props["about"][0]]] = True
    undefended: Mask = _bare(graph) & targets(graph, standing_attacks(graph)) & left
    return undefended


def _attack_summary(graph: ArgumentGraph, claim: int, attacks: list[int]) -> str:
    author = speakers(graph, [claim])
    attacker = speakers(graph, (premise for attack in attacks for premise in premises(graph, attack)))
    return (
        f"This premise{author and f', asserted by {author},'} has {NOTHING}, and nobody has answered "
        f"{'an attack' if len(attacks) == 1 else counted(len(attacks), 'attack')} on it"
        f"{attacker and f' by {attacker}'}."
    )


def _flag(
    scene: Scene,
    claim: int,
    summary: str,
    facts: Sequence[Fact],
    evidence: Sequence[str] = (),
    moves: tuple[Move, ...] = MOVES,
    signals: tuple[Signal, ...] = (),
) -> Observation:
    graph = scene.graph
    return Observation(
        about=(graph.claims.ids[claim],),
        summary=summary,
        evidence=(*evidence, *what_rests_on(graph, claim)),
        witness=(*facts, *_bare_facts(graph, claim)),
        signals=signals,
        moves=moves,
        weight=float(scene.load[claim]),
    )


def _bare_facts(graph: ArgumentGraph, claim: int) -> Iterator[Fact]:
    # What rests on the claim is left out: a new use of a premise must not bring back a rejected finding.
    yield from backing_facts(graph, claim)
    yield Valued(graph.claims.ref(claim), "terminus", graph.claims.get(claim, "terminus"))
    for lender in lenders(graph, claim):
        yield Degree(graph.claims.ref(lender), "SUPPORTS", "in", 0)
        yield Valued(graph.claims.ref(lender), "terminus", graph.claims.get(lender, "terminus"))


_BARE = """It looks at each premise of a support that has no support, source or terminus. A claim borrows the
support or terminus of one that it `REUSES` or is the `SAME_AS`."""

SORRY_FRONTIER = Rule(
    "sorry-frontier",
    sorry_frontier,
    scope="debate",
    title="A claim admitted without argument bears load and has no support.",
    explanation=f"""{_BARE} It fires when such a premise is marked `sorry`, which says that its argument is
    still owed.""",
    example="“Takings will rise” is marked `sorry`, and is still given as a reason to close the street.",
    requires=(requirements.claim_property("no claim is marked sorry", "sorry"), requirements.SUPPORT),
    moves=("support", "cite", "terminus"),
)
UNDEFENDED_PREMISE = Rule(
    "undefended-premise",
    undefended_premise,
    scope="debate",
    on_by_default=False,
    title="A premise is attacked, and has no support, source or answer.",
    explanation=f"""{_BARE} It fires when such a premise has an unanswered attack by another or an unknown
    author. {ANSWERED}

    A claim that also fits `sorry-frontier` is left to that rule, unless `daemons.toml` switches it off.""",
    example="“Buses can go round” is attacked by “The side streets are too narrow”, and nobody has replied.",
    requires=(requirements.SUPPORT, requirements.ATTACK),
    moves=("support", "cite", "terminus", "attack", "undercut", "concede"),
)
# No `needs`: that would read the id of every stored embedding at each run, for a few cued claims.
UNSUPPORTED_VALUE = Rule(
    "unsupported-value",
    unsupported_value,
    scope="debate",
    title="A value or policy claim bears load and has nothing under it.",
    explanation=f"""{_BARE} It fires when such a premise has the `kind` `value` or `policy`. A claim that also
    fits `sorry-frontier` or `undefended-premise` is left to that rule, if it is on.

    Where `on` names this rule, it also guesses kinds. A claim with no `kind` must then be a direct reason
    for a conclusion, and two signals must agree. Its main
    assertion must prescribe (“should”, “we need”) or evaluate (“is unfair”), in English, with no reason
    given in the claim itself, and a linear probe of its embedding must reach `value_score`. Questions,
    reported views (“she said we should”) and fragments of fewer than `content_words` content words are
    skipped. What the two do not both read as a value or policy claim is counted as unchecked. If the model
    is not to be had, the rule is blocked and its findings on claims with a kind stand.""",
    example="“A quiet street is better than a busy one” supports the closure, and nothing supports it.",
    requires=(requirements.SUPPORT,),
    thresholds=(VALUE_SCORE,),
    settings=(CONTENT_WORDS,),
    moves=("support", "cite", "terminus", "kind"),
    recalls=(Status.CONFIRMED, Status.REJECTED),
    recalls_from=(UNDEFENDED_PREMISE.name,),
)
