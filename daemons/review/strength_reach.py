"""Reads the bounded part of the graph that some strengths depend on."""

from collections import defaultdict
from collections.abc import Iterable

from daemons.model.fragment import Edge, Fragment, Ref
from daemons.model.vocabulary import ARGUMENT, ARGUMENT_TARGETS, CLAIM
from daemons.store.reader import Reader

MAX_CLAIMS = 3000
MAX_LINKS = 20_000
MAX_LEVELS = 200
"""A level is one query, and an argument takes two."""
MAX_DOWNSTREAM = 200


def flows(link: Edge) -> list[tuple[Ref, Ref]]:
    """Each end of a link that passes strength on, with the end that receives it."""
    forward, backward = (link.start, link.end), (link.end, link.start)
    if link.type in ("PREMISE_OF", *ARGUMENT_TARGETS):
        return [forward]
    return {"SAME_AS": [forward, backward], "REUSES": [backward], "CITES": [backward]}.get(link.type, [])


class Feed:
    """What feeds some nodes. Those that are followed first have first call on the limits."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._links: set[Edge] = set()
        self._seen: set[Ref] = set()
        self._read: set[Ref] = set()
        self._claims = 0

    def follow(self, refs: Iterable[Ref]) -> None:
        frontier = set(refs)
        self._seen |= frontier
        for _ in range(MAX_LEVELS):
            frontier = {ref for ref in frontier if ref.label in (CLAIM, ARGUMENT)} - self._read
            claims, room = sum(ref.label == CLAIM for ref in frontier), MAX_LINKS - len(self._links)
            if not frontier or room <= 0 or self._claims + claims > MAX_CLAIMS:
                return
            links, complete = self._inputs(frontier, room)
            ends = {end for link in links for end in (link.start, link.end)}
            self._links |= links
            self._seen |= ends
            self._claims += claims
            if not complete:
                return
            self._read |= frontier
            frontier = ends

    def _inputs(self, refs: set[Ref], room: int) -> tuple[set[Edge], bool]:
        known = self._reader.known.strength_inputs
        if new := refs - known.keys():
            links, complete = self._reader.strength_step(new, "in", room)
            if not complete:
                return (links, False) if new == refs else self._reader.strength_step(refs, "in", room)
            known |= {ref: set() for ref in new}
            for link in links:
                arguments = (end for end in (link.start, link.end) if end.label == ARGUMENT)
                for ref in new.intersection([*arguments, *(receiver for _, receiver in flows(link))]):
                    known[ref].add(link)
        # At the limit, the same links must be left out whatever was read before.
        if sum(len(known[ref]) for ref in refs) > room:
            return self._reader.strength_step(refs, "in", room)
        return {link for ref in refs for link in known[ref]}, True

    def fragment(self) -> Fragment:
        piece = Fragment(self._reader.nodes(self._seen), {link: {} for link in self._links})
        # A twin or a lender stands elsewhere, perhaps under a retired claim.
        beside = {end for link in self._links if link.type in ("SAME_AS", "REUSES") for end in link[1:]}
        return self._reader.with_above(piece, beside)

    def inexact(self, more: Iterable[Edge] = ()) -> set[Ref]:
        """The nodes that depend on something that was left unread, given these links too."""
        onward = defaultdict(list)
        for link in (*self._links, *more):
            for giver, receiver in flows(link):
                onward[giver].append(receiver)
        waiting = [ref for ref in self._seen - self._read if ref.label in (CLAIM, ARGUMENT)]
        found = set(waiting)
        while waiting:
            fresh = set(onward[waiting.pop()]) - found
            found |= fresh
            waiting += fresh
        return found


def downstream(reader: Reader, refs: Iterable[Ref]) -> list[Ref]:
    """The claims among these nodes, then the nearest of those that they feed."""
    found = sorted(set(refs))
    frontier = set(found)
    while frontier and len(found) < MAX_DOWNSTREAM:
        links, _ = reader.strength_step(frontier, "out", MAX_DOWNSTREAM)
        frontier = {receiver for link in links for _, receiver in flows(link)}.difference(found)
        found += sorted(frontier)
    return [ref for ref in found if ref.label == CLAIM]
