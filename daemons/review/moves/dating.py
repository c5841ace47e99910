"""The move that says of a claim, or of its debate, at what time it speaks."""

import numpy as np

from daemons.errors import wrong_value
from daemons.model.change import Operation, updates
from daemons.model.dates import last_day
from daemons.model.debates import debates
from daemons.model.parsing.values import CLEANERS
from daemons.model.vocabulary import CLAIM, SPEAKS_AS_OF
from daemons.review.moves.spec import Mending, MoveSpec, Parameter, one_of
from daemons.store.snapshot import read_graph

_SCOPES = ("claim", "debate")
_SCOPE = one_of("scope", _SCOPES)


def _date(mending: Mending) -> list[Operation]:
    as_of, day = mending.given["as_of"], last_day(mending.given["as_of"])
    if day and as_of[: len("2024-06-30")] > mending.today.isoformat():
        raise wrong_value("as_of", f"{as_of} is still to come")
    wanted = {"as_of": as_of, SPEAKS_AS_OF: True}
    if mending.given.get("scope") != "debate":
        return mending.setting(mending.claim, wanted)
    # Links alone do not tell a debate: theses may share only a discussion or a question.
    graph = read_graph(mending.reader)
    claim, numbers = graph.find(mending.claim), debates(graph)
    if claim is None:
        raise wrong_value("scope", "the claim hangs on a retired one, so it is in no debate")
    undated = np.flatnonzero((numbers == numbers[claim]) & ~graph.claims.where("as_of")).tolist()
    claims = mending.reader.nodes(map(graph.claims.ref, undated))
    return [step for ref in sorted(claims) for step in updates(ref, claims[ref], wanted)]


MOVES = (
    MoveSpec(
        "date",
        "Say at what time it speaks, so that it no longer ages",
        _date,
        (
            Parameter("as_of", "DATE", "a year, a month or a day", CLEANERS[CLAIM]["as_of"], required=True),
            Parameter("scope", "SCOPE", "claim, or debate for all its undated ones", _SCOPE, choices=_SCOPES),
        ),
        reaches_far=True,
    ),
)
