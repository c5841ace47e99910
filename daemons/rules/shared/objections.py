"""Which objections nobody has answered, and the facts and words that show it."""

from collections.abc import Iterator

import numpy as np

from daemons.model.finding import Move
from daemons.model.graph import ArgumentGraph, Mask
from daemons.model.witness import Degree, Fact, Linked, Unlisted
from daemons.rules.shared.authors import Holding
from daemons.rules.shared.wording import claim_named, listed, speakers

ANSWERS = (Move("attack"), Move("undercut"), Move("concede"))
ANSWERED = """An objection is answered once it is undercut, one of its premises is attacked, or it is
conceded. What a claim's own author says against it is a concession."""

_WIDTH = 300
"""A reader judges the finding by the objection's words, so they are seldom cut."""


def standing_attacks(graph: ArgumentGraph) -> Mask:
    """The attacking arguments that are no concession, are not undercut and have no premise under attack."""
    premise, argument, target = graph.attacks
    people = Holding.by_people(graph)
    in_common = np.bincount(people.both(premise, target)[0], minlength=len(premise))
    standing = np.zeros(len(graph.arguments), dtype=bool)
    standing[argument[(in_common == 0) | (in_common < people.count[premise])]] = True
    standing[argument[graph["ATTACKS"].in_degree[premise] > 0]] = False
    standing[graph["UNDERCUTS"].end] = False
    for row in np.flatnonzero(graph.claims.where("conceded")[target]).tolist():
        if graph.claims.ids[premise[row]] in graph.claims.listed(int(target[row]), "conceded"):
            standing[argument[row]] = False
    return standing


def targets(graph: ArgumentGraph, attacks: Mask) -> Mask:
    return graph["ATTACKS"].only(attacks[graph["ATTACKS"].start]).in_degree > 0


def premises(graph: ArgumentGraph, argument: int) -> list[int]:
    return sorted(graph["PREMISE_OF"].into(argument), key=graph.claims.ids.__getitem__)


def unanswered_facts(graph: ArgumentGraph, attack: int, claim: int) -> Iterator[Fact]:
    yield Linked(graph.edge(attack, "ATTACKS", claim))
    yield Degree(graph.arguments.ref(attack), "UNDERCUTS", "in", 0)
    for premise in premises(graph, attack):
        yield Linked(graph.edge(premise, "PREMISE_OF", attack))
        yield Degree(graph.claims.ref(premise), "ATTACKS", "in", 0)
        yield Unlisted(graph.claims.ref(claim), "conceded", graph.claims.ids[premise])


def attack_line(graph: ArgumentGraph, attack: int) -> str:
    own = premises(graph, attack)
    by = speakers(graph, own)
    return f"Objection{by and f' by {by}'}: {listed([claim_named(graph, claim, _WIDTH) for claim in own])}"
