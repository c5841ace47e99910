"""Which claim is in which debate, kept in the home and brought up to date from what has changed."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock

from daemons.debates.fingerprints import fingerprints
from daemons.debates.pieces import read_piece
from daemons.debates.tables import Debate, Tables, opened
from daemons.errors import BadInput, NotFound
from daemons.model.debates import Debates
from daemons.model.fragment import Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.load import load
from daemons.model.vocabulary import CLAIM
from daemons.progress import Progress, unwatched
from daemons.store.database import Database
from daemons.store.revision import Revision, Standing, standing
from daemons.store.snapshot import read_graph

_SMALL, _PATIENCE_SECONDS = 50_000, 60
"""A graph of more claims is read whole at most so often for someone who only looks."""
_ANY_PIECE, _SHARE = 2_000, 10
"""A piece is read row by row, which past one claim in so many is slower than the whole by columns."""
_CHOICES = 5


@dataclass(frozen=True)
class Catalog:
    database: Database
    path: Path

    @contextmanager
    def current(self, progress: Progress = unwatched) -> Iterator[Tables]:
        with opened(self.path) as tables:
            state, now = tables.state(), standing(self.database)
            touched = now.touched_since(_revision(tables))
            recent = 0 <= time.time() - state.get("read_at", 0) < _PATIENCE_SECONDS
            if touched != set() and not (touched is None and recent and state["claims"] > _SMALL):
                with FileLock(self.path.with_suffix(".lock")), opened(self.path) as written:
                    # Whoever held the lock may have done the work.
                    self._update(written, standing(self.database), progress)
            tables.hold()
            yield tables

    def around(self, tables: Tables, seeds: Iterable[Ref]) -> tuple[ArgumentGraph, set[str] | None]:
        """At least the debates of these nodes, with the claims that were looked for: `None` for all."""
        most, seeds = max(_ANY_PIECE, tables.state().get("claims", 0) // _SHARE), set(seeds)

        def members(claims: set[str]) -> set[str] | None:
            prints = tables.prints(claims)
            return tables.claims_in(prints) if max(sum(prints.values()), len(claims)) <= most else None

        return self.database.read(lambda r: read_piece(r, seeds, members) or (read_graph(r), None))

    def _update(self, tables: Tables, now: Standing, progress: Progress) -> None:
        if (touched := now.touched_since(_revision(tables))) == set():
            return
        if touched is None:
            progress("Reading the graph", 0, 1)
        graph, asked = (
            (self.database.read(read_graph), None) if touched is None else self.around(tables, touched)
        )
        debates = Debates(graph, partial(load, graph))
        tables.replace(tables.prints(asked), graph, debates, fingerprints(graph, debates)[0])
        state = (
            tables.state() | {"revision": now.revision} | ({"read_at": time.time()} if asked is None else {})
        )
        tables.keep_state(state | dict(zip(("debates", "claims"), tables.totals(), strict=True)))
        progress("Reading the graph", 1, 1)

    def graph_of(self, tables: Tables, debate: Debate) -> tuple[ArgumentGraph, str]:
        """A graph that holds the debate, and one of its claims."""
        claim = tables.one_claim_of(debate.id)
        return self.around(tables, [Ref(CLAIM, claim)])[0], claim


def named(tables: Tables, name: str) -> Debate:
    """By its id, the id of any of its claims, or words of its title."""
    if found := tables.with_id(name) or tables.of_claims([name]).get(name):
        return found
    words = " ".join(name.casefold().split())
    titled = [
        one for one in tables.largest(0, -1) if words and words in " ".join(one.title.casefold().split())
    ]
    titled = [one for one in titled if " ".join(one.title.casefold().split()) == words] or titled
    if not titled:
        raise NotFound(f"there is no debate {name!r}. `daemons debates` lists them.", field="debate")
    if len(titled) > 1:
        choices = "; ".join(f"{one.id} ({one.title[:60]})" for one in titled[:_CHOICES])
        raise BadInput(
            f"{name!r} is in the title of {len(titled):,} debates, such as {choices}", field="debate"
        )
    return titled[0]


def _revision(tables: Tables) -> Revision | None:
    return Revision(*known) if (known := tables.state().get("revision")) else None
