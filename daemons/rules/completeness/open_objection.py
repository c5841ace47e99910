"""`open-objection`: a conclusion, or a main reason for it, has objections that nobody has answered."""

from collections.abc import Iterator

import numpy as np

from daemons.model.debates import concluding, debates, direct_reasons
from daemons.model.finding import Observation
from daemons.model.graph import ArgumentGraph, Mask
from daemons.rules.completeness.bare_premises import left_to_undefended
from daemons.rules.shared import requirements
from daemons.rules.shared.objections import (
    ANSWERED,
    ANSWERS,
    attack_line,
    premises,
    standing_attacks,
    targets,
    unanswered_facts,
)
from daemons.rules.shared.wording import capped, counted, what_rests_on
from daemons.rules.spec import Rule, Scene
from daemons.signals.english import AUXILIARIES

_SHOWN = 5
_RIVALS, _NAME_WORDS = 5, 12


def open_objection(scene: Scene) -> Iterator[Observation]:
    graph = scene.graph
    standing = standing_attacks(graph)
    standing[graph.attacks.argument[_answered_below(graph)[graph.attacks.premise]]] = False
    conclusions = concluding(graph)
    conclusions[_list_entries(scene, conclusions)] = False
    due = (
        (conclusions | direct_reasons(graph, conclusions))
        & targets(graph, standing)
        & ~left_to_undefended(scene)
    )
    for claim in np.flatnonzero(due).tolist():
        attacks = [attack for attack in graph["ATTACKS"].into(claim) if standing[attack]]
        # Objections to one claim bear an equal load, so the one with more behind it weighs more.
        attacks.sort(key=lambda attack: (-_backing(graph, attack), graph.arguments.ids[attack]))
        what = "conclusion" if conclusions[claim] else "direct reason for a conclusion"
        yield Observation(
            about=(graph.claims.ids[claim],),
            summary=f"This {what} has {counted(len(attacks), 'objection')} that nobody has answered.",
            evidence=(
                *capped((attack_line(graph, attack) for attack in attacks), len(attacks), _SHOWN),
                *what_rests_on(graph, claim),
            ),
            witness=tuple(fact for attack in attacks for fact in unanswered_facts(graph, attack, claim)),
            moves=ANSWERS,
            weight=scene.weight_of([premises(graph, attack)[0] for attack in attacks]),
        )


def _list_entries(scene: Scene, conclusions: Mask) -> list[int]:
    """Where a debate lists many options by name, what is said against one is its drawbacks, and may stand."""
    debate, read = debates(scene.graph), scene.signals.lexical.read
    many = np.bincount(debate, conclusions)[debate] > _RIVALS
    named = (
        (claim, read(scene.graph.text[claim]).words) for claim in np.flatnonzero(conclusions & many).tolist()
    )
    return [claim for claim, words in named if len(words) <= _NAME_WORDS and AUXILIARIES.isdisjoint(words)]


def _answered_below(graph: ArgumentGraph) -> Mask:
    """The claims that have supports, each of which is undercut or has a premise under attack."""
    answered = graph["UNDERCUTS"].in_degree > 0
    answered[graph.supports.argument[graph["ATTACKS"].in_degree[graph.supports.premise] > 0]] = True
    supports = graph["SUPPORTS"]
    below: Mask = (supports.in_degree > 0) & (supports.only(~answered[supports.start]).in_degree == 0)
    return below


def _backing(graph: ArgumentGraph, attack: int) -> int:
    own = graph["PREMISE_OF"].into(attack)
    return int((graph["SUPPORTS"].in_degree[own] + graph["CITES"].out_degree[own]).sum())


OPEN_OBJECTION = Rule(
    "open-objection",
    open_objection,
    scope="debate",
    level="note",
    on_by_default=False,
    title="A conclusion, or a direct reason for it, has objections that nobody has answered.",
    explanation=f"""A conclusion is a claim that is no argument's premise. There is one finding for each
    claim, and it lists first the objection with most supports and sources. {ANSWERED} An objection also
    counts as answered if every argument for it is.

    In a debate of more than {_RIVALS} conclusions, one that only names an option (“Night buses”) is left
    alone. A claim that also fits `undefended-premise` is left to that rule, if it is on.""",
    example="“The street should close” is attacked by “Deliveries would stop”, and nobody has replied.",
    requires=(requirements.ATTACK,),
    moves=("attack", "undercut", "concede"),
)
