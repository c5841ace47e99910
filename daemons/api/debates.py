"""The debates, each as a whole, and search through them."""

from collections import Counter
from functools import cached_property
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from daemons import places
from daemons.api.session import Part
from daemons.api.views.debate_names import debates_of
from daemons.api.views.marks import read_marks
from daemons.api.views.outline import Outline, Row
from daemons.api.views.residues import ResidueMap, residue_map
from daemons.api.views.retired import RetiredRow, retired_rows
from daemons.api.views.search import LONGEST_SEARCH, MOST_FOUND, SAYS_IT, Found, FoundClaim, Search
from daemons.errors import NotFound
from daemons.model.events import timestamp
from daemons.review.catalog.catalog import named
from daemons.review.catalog.tables import Debate
from daemons.signals.bundle import Signals

__all__ = ["MOST_FOUND", "FoundClaim", "RetiredRow", "Row"]

_LOOKALIKES = 5


class DebateView(TypedDict):
    id: str
    title: str
    size: int
    open_findings: int
    open_objections: int


class DebatePage(TypedDict):
    debates: list[DebateView]
    total: int
    offset: int
    next_offset: int | None


class DebateMap(DebateView):
    root: str | None
    rows: list[Row]
    retired: Annotated[
        list[RetiredRow], Field(description="What has left the debate, each after its parent.")
    ]


class Debates(Part):
    """A debate is named by its id, by the id of any of its claims, or by words of its title."""

    def listed(self, offset: int = 0, limit: int | None = None) -> DebatePage:
        """Largest first."""
        waiting = self._waiting()
        with self._session.catalog() as tables:
            found, total = tables.largest(offset, limit or -1), tables.state()["debates"]
            of_claim = tables.of_claims(waiting)
        counts = Counter(of_claim[claim].id for claim in waiting if claim in of_claim)
        end = offset + len(found)
        views = [_view(one, counts[one.id]) for one in found]
        return {
            "debates": views,
            "total": total,
            "offset": offset,
            "next_offset": end if end < total else None,
        }

    def with_findings(self) -> list[DebateView]:
        """Those that have a finding in the queue, by title."""
        of_claim = debates_of(self._space, waiting := self._waiting())
        counts = Counter(of_claim[claim] for claim in waiting if claim in of_claim)
        return [_view(one, counts[one]) for one in sorted(counts, key=lambda one: one.title.casefold())]

    def show(self, name: str, root: str | None = None) -> DebateMap:
        """With `root`, only what stands beneath that claim."""
        space, waiting = self._space, self._waiting()
        with self._session.catalog() as tables:
            debate = named(tables, name)
            graph, claim = space.catalog.graph_of(tables, debate)
            of_claim = tables.of_claims([*waiting, root or claim])
            members = list(tables.claims_in([debate.id]))
        if (start := root or claim) not in graph.claims.index or of_claim.get(start) != debate:
            raise NotFound(f"debate {debate.id} has no claim {start!r}", field="root")
        marks = space.database.read(lambda reader: read_marks(reader, members))
        outline = Outline(graph, start, marks, space.settings.staleness.horizon_days, space.clock().date())
        view = _view(debate, sum(of_claim.get(one) == debate for one in waiting))
        return {**view, "root": root, "rows": outline.rows(root), "retired": retired_rows(graph, start)}

    def residues(self, residue: str | None = None, offset: int = 0, limit: int = 10) -> ResidueMap:
        """Where arguments end, across all debates. `offset` and `limit` apply to each residue's termini."""
        space = self._space
        horizons, today = space.settings.staleness.horizon_days, space.clock().date()
        with self._session.watching() as progress:
            progress("Reading the graph", 0, 0)
            return space.database.read(lambda r: residue_map(r, horizons, today, residue, offset, limit))

    def search(self, words: str, limit: int = 20, offset: int = 0) -> Found:
        with self._session.catalog() as tables, self._session.watching() as progress:
            return self._search.find(tables, words, offset, limit, progress)

    def saying(self, text: str) -> list[FoundClaim]:
        """The claims that may already say what someone is about to add."""
        if not (text := text.strip()[:LONGEST_SEARCH]):
            return []
        with self._session.catalog() as tables, self._session.watching() as progress:
            found, _ = self._search.claims(tables, text, _LOOKALIKES, SAYS_IT, progress)
        # A long claim has the few words of a short one without saying the same.
        return [one for one in found if "meaning" in one["found_by"] or len(one["text"]) <= 2 * len(text)]

    @cached_property
    def _search(self) -> Search:
        space = self._space
        return Search(space.database, Signals(space.settings, places.cache(), home=space.home))

    def _waiting(self) -> list[str]:
        """The first claim of each finding in the queue."""
        now = timestamp(self._space.clock())
        claims: list[str] = self._space.database.read(lambda reader: reader.value("waiting_claims", now=now))
        return claims


def _view(debate: Debate, open_findings: int) -> DebateView:
    return {
        "id": debate.id,
        "title": debate.title,
        "size": debate.size,
        "open_findings": open_findings,
        "open_objections": debate.open_objections,
    }
