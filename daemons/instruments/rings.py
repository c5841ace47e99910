"""The rule `circular-support`."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from daemons.instruments.feedback import Support, backward_premises
from daemons.instruments.retraction import link_to_cut, retract, target_link
from daemons.instruments.spec import Scene
from daemons.instruments.wording import capped, listed, quoted, speakers, what_rests_on
from daemons.model.finding import Observation
from daemons.model.graph import ArgumentGraph
from daemons.model.witness import Ring

Tangle = dict[int, list[int]]
"""Each of its arguments, with those of its premises that are in the tangle."""

CUTS_SHOWN = 8


def circular_support(scene: Scene) -> Iterator[Observation]:
    for tangle in _tangles(scene.graph):
        yield _observation(scene, tangle)


def _tangles(graph: ArgumentGraph) -> list[Tangle]:
    premise, argument, target = graph.supports
    matrix = csr_array((np.ones(len(premise)), (premise, target)), shape=(len(graph.claims),) * 2)
    group = connected_components(matrix, connection="strong")[1]
    inside = group[premise] == group[target]
    tangles: dict[int, Tangle] = defaultdict(lambda: defaultdict(list))
    for ring, by, claim in np.c_[group[premise], argument, premise][inside].tolist():
        tangles[ring][by].append(claim)
    return list(tangles.values())


def _observation(scene: Scene, tangle: Tangle) -> Observation:
    graph = scene.graph
    claims = sorted({c for premises in tangle.values() for c in premises}, key=graph.claims.ids.__getitem__)
    cuts = _cuts(graph, claims, tangle)
    edges = [graph.edge(p, "PREMISE_OF", argument) for argument, premises in tangle.items() for p in premises]
    return Observation(
        about=tuple(graph.claims.ids[claim] for claim in claims),
        summary=_summary(len(claims), len(tangle), len(cuts)),
        evidence=tuple(_evidence(graph, claims, cuts)),
        witness=(Ring(tuple(sorted(edges + [target_link(graph, argument) for argument in tangle]))),),
        moves=(retract(link_to_cut(graph, argument, premises) for argument, premises in cuts.items()),),
        weight=float(scene.load[claims].sum()),
    )


def _cuts(graph: ArgumentGraph, claims: list[int], tangle: Tangle) -> Tangle:
    number = {claim: i for i, claim in enumerate(claims)}
    arguments = sorted(tangle, key=graph.arguments.ids.__getitem__)
    supports = [
        Support(sorted(number[p] for p in tangle[a]), number[graph["SUPPORTS"].out(a)[0]]) for a in arguments
    ]
    backward = zip(arguments, backward_premises(len(claims), supports), strict=True)
    return {argument: [claims[p] for p in premises] for argument, premises in backward if premises}


def _summary(claims: int, supports: int, cuts: int) -> str:
    if claims == 1:
        return "This claim is given as a reason for itself."
    return (
        f"These {claims:,} claims support each other in a circle. "
        f"Cutting {cuts:,} of their {supports:,} supports leaves no circle."
    )


def _evidence(graph: ArgumentGraph, claims: list[int], cuts: Tangle) -> Iterator[str]:
    if names := speakers(graph, claims):
        yield f"Asserted by {names}."
    yield from capped((_cut_line(graph, *cut) for cut in cuts.items()), len(cuts), CUTS_SHOWN)
    if len(claims) == 1:
        yield from what_rests_on(graph, claims[0])


def _cut_line(graph: ArgumentGraph, argument: int, premises: list[int]) -> str:
    (conclusion,) = graph["SUPPORTS"].out(argument)
    reasons = listed([quoted(graph.text[premise], 60) for premise in premises])
    target = "itself" if premises == [conclusion] else quoted(graph.text[conclusion], 60)
    return f"Argument {graph.arguments.ids[argument]} closes a circle: {reasons} as a reason for {target}"
