"""A daemon that asks for a reason where a claim only says that it needs none."""

import re
from collections.abc import Iterator

from daemons import Daemon, Degree, Move, Observation, Rule, Scene

OBVIOUS = re.compile(r"\b(?:obviously|everyone knows|it goes without saying)\b", re.IGNORECASE)


def said_to_be_obvious(scene: Scene) -> Iterator[Observation]:
    graph = scene.graph
    for i, text in enumerate(graph.text):
        words = OBVIOUS.search(text)
        if words and not graph["SUPPORTS"].into(i):
            claim = graph.claims.ref(i)
            yield Observation(
                about=(claim.id,),
                summary=f"It says “{words[0]}”, and gives no reason.",
                # The gate checks this itself. Once it is false, the finding closes.
                witness=(Degree(claim, "SUPPORTS", "in", 0),),
                moves=(Move("support"),),
                weight=float(scene.load[i]),
            )


SAID_TO_BE_OBVIOUS = Rule(
    "said-to-be-obvious",
    said_to_be_obvious,
    title="A claim calls itself obvious and has no support.",
    explanation="It fires on words such as “obviously”. Any argument for the claim ends it.",
    example="“Everyone knows that tolls hurt shops” has nothing under it.",
    moves=("support",),
)

DAEMON = Daemon(
    name="obvious",
    version="1",
    purpose="Asks for a reason where a claim only says that it needs none.",
    rules=(SAID_TO_BE_OBVIOUS,),
)
