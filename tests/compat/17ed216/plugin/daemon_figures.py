"""A daemon that asks where a percentage comes from."""

import re
from collections.abc import Iterator

from daemons import Daemon, Degree, Move, Observation, Rule, Scene

PERCENTAGE = re.compile(r"(?<![\d.,])\d+(?:[.,]\d+)?\s?(?:%|per ?cent\b)", re.IGNORECASE)


def uncited_figures(scene: Scene) -> Iterator[Observation]:
    graph = scene.graph
    for i, text in enumerate(graph.text):
        figure = PERCENTAGE.search(text)
        if figure and not graph["CITES"].out(i):
            claim = graph.claims.ref(i)
            yield Observation(
                about=(claim.id,),
                summary=f"It gives the figure {figure[0]} and cites no source.",
                # The gate checks this itself. Once it is false, the finding closes.
                witness=(Degree(claim, "CITES", "out", 0),),
                moves=(Move("cite"),),
                weight=float(scene.load[i]),
            )


DAEMON = Daemon(
    name="figures",
    version="1",
    purpose="Asks where a percentage comes from.",
    rules=(Rule("uncited-figure", uncited_figures),),
)
