"""Phrases that the summaries and evidence of several rules share."""

from collections.abc import Iterable, Sequence

from daemons.model.fragment import Ref
from daemons.model.graph import ArgumentGraph, is_text
from daemons.model.load import resting_on
from daemons.model.vocabulary import AUTHOR, CLAIM

WIDTH = 110
SHOWN = 3
"""How many of anything a finding spells out."""


def quoted(text: object, width: int = WIDTH) -> str:
    """On one line, in quotes, and cut at a word if it is long."""
    line = " ".join(str(text).split())
    if len(line) > width:
        line = line[:width].rsplit(" ", 1)[0] + "…"
    return f"“{line}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c", or "a, b, c and 2 more"."""
    shown = [*items[:SHOWN], f"{len(items) - SHOWN:,} more"] if len(items) > SHOWN else items
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def capped(lines: Iterable[str], total: int, limit: int = SHOWN) -> list[str]:
    """The first few of `total` lines, and how many are left out."""
    shown = [line for _, line in zip(range(limit), lines, strict=False)]
    return [*shown, f"… and {total - limit:,} more like this."] if total > limit else shown


def claim_named(graph: ArgumentGraph, claim: int, width: int = WIDTH) -> str:
    """A claim's words, and the id to look it up by."""
    return f"{quoted(graph.text[claim], width)} ({graph.claims.ids[claim]})"


def node_named(graph: ArgumentGraph, node: Ref) -> str:
    """A claim by its words, an author by their name, and anything else by its id."""
    if (i := graph.find(node)) is not None and node.label in (CLAIM, AUTHOR):
        return quoted(graph.text[i]) if node.label == CLAIM else graph.author_name(i)
    return f"{node.label.lower()} {node.id}"


def source_named(graph: ArgumentGraph, source: int) -> str:
    names = filter(is_text, (graph.sources.get(source, key) for key in ("title", "url", "doi")))
    name, id_ = next(names, None), graph.sources.ids[source]
    return f"{quoted(name, 3 * WIDTH)} ({id_})" if name else f"source {id_}"


def speakers(graph: ArgumentGraph, claims: Iterable[int]) -> str:
    """Who asserts any of these claims; empty if nobody is known to."""
    return listed(sorted({graph.author_name(a) for claim in claims for a in graph["ASSERTS"].into(claim)}))


def what_rests_on(graph: ArgumentGraph, claim: int) -> list[str]:
    resting = resting_on(graph, claim, SHOWN + 1)
    lines = [f"Resting on it: {claim_named(graph, conclusion)}" for conclusion in resting[:SHOWN]]
    return [*lines, "More conclusions rest on it."] if len(resting) > SHOWN else lines
