"""What a claim is worth before any argument about it."""

from collections.abc import Sequence
from typing import NamedTuple

from daemons.model.graph import ArgumentGraph, is_text


class Base(NamedTuple):
    score: float
    why: str


TERMINUS = Base(0.8, "it is a terminus")
CITED = Base(0.7, "it cites a source that stands")
PLAIN = Base(0.5, "it has no terminus and no source that stands")
WITHDRAWN = Base(0.3, "its only sources are retracted or superseded")
SORRY = Base(0.2, "it is marked sorry")


def base_of(graph: ArgumentGraph, same: Sequence[int]) -> Base:
    """The base of claims that are one by `SAME_AS`. A plain copy among them changes nothing."""
    claims = graph.claims
    cited = [(claim, source) for claim in same for source in graph["CITES"].out(claim)]
    if any(claims.get(claim, "terminus") not in (None, False, "") for claim in same):
        return TERMINUS
    if any(not _withdrawn(graph, source) for _, source in cited):
        return CITED
    if any(claims.get(claim, "sorry") in (True,) for claim in same):
        return SORRY
    return PLAIN if all(_reaffirmed(graph, claim, source) for claim, source in cited) else WITHDRAWN


def _withdrawn(graph: ArgumentGraph, source: int) -> bool:
    sources = graph.sources
    return sources.get(source, "retracted") in (True,) or is_text(sources.get(source, "superseded_by"))


def _reaffirmed(graph: ArgumentGraph, claim: int, source: int) -> bool:
    excused = graph.claims.get(claim, "reaffirmed_sources")
    return graph.sources.ids[source] in (excused if isinstance(excused, list) else [excused])
