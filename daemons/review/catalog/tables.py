"""The catalog's file: a row for each debate and each claim. All of it can be made again from the graph."""

import json
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from daemons.errors import Blocked
from daemons.model.debates import Debates, discussion_of
from daemons.model.load import load
from daemons.review.catalog.pieces import Piece
from daemons.rules.shared.objections import standing_attacks
from daemons.signals.neighbours import text_key
from daemons.sqlite_cache import discard, is_damage
from daemons.store.revision import Revision

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS state (only INTEGER PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS debates (id TEXT PRIMARY KEY, title TEXT, size INTEGER, objections INTEGER);
CREATE TABLE IF NOT EXISTS claims (id TEXT PRIMARY KEY, debate TEXT, text_key INTEGER, worded_at REAL)
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_size ON debates (size DESC, id);
CREATE INDEX IF NOT EXISTS by_debate ON claims (debate);
CREATE INDEX IF NOT EXISTS by_text ON claims (text_key);
CREATE INDEX IF NOT EXISTS by_age ON claims (worded_at);
"""
_SAVE_CLAIM = """INSERT INTO claims VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
    SET debate = excluded.debate, text_key = excluded.text_key,
        worded_at = iif(text_key = excluded.text_key, worded_at, excluded.worded_at)"""
_AMONG = "IN (SELECT value FROM json_each(?))"
_DEBATE = "debates.id, title, size, objections"


class Debate(NamedTuple):
    id: str
    title: str
    size: int
    open_objections: int


class Tables:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._refill: Callable[[], object] | None = None
        try:
            self._connect()
        except sqlite3.Error as error:
            self.start_afresh(error)

    def _connect(self) -> None:
        self._sql = sqlite3.connect(self._path, timeout=60)
        self._sql.execute("PRAGMA synchronous = NORMAL")
        self._sql.executescript(SCHEMA)

    def close(self) -> None:
        self._sql.close()

    def start_afresh(self, error: sqlite3.Error) -> None:
        """Replaces a damaged file with an empty one. Raises an error that has another cause."""
        if hasattr(self, "_sql"):
            self.close()
        if not is_damage(error):
            raise error
        discard(self._path)
        self._connect()

    def on_damage(self, refill: Callable[[], object]) -> None:
        """The next read that meets damage has `refill` fill a new file, and answers from that."""
        self._refill = refill

    def _select(self, query: str, *values: object) -> list[Any]:
        try:
            return self._sql.execute(query, values).fetchall()
        except sqlite3.Error as error:
            refill, self._refill = self._refill, None
            if refill is None:
                raise
            self.start_afresh(error)
            refill()
            return self._select(query, *values)

    def hold(self) -> None:
        """Later reads all see one state, whoever updates the file meanwhile."""
        self._sql.execute("BEGIN")

    def state(self) -> dict[str, Any]:
        # With json(), it is SQLite that reports a garbled value.
        rows = self._select("SELECT json(value) FROM state")
        return json.loads(rows[0][0]) if rows else {}

    def revision(self) -> Revision | None:
        known = self.state().get("revision")
        return Revision(*known) if known else None

    def save_state(self, **values: object) -> None:
        """Sets these keys, and commits."""
        merge = "ON CONFLICT (only) DO UPDATE SET value = json_patch(value, excluded.value)"
        self._sql.execute(f"INSERT INTO state VALUES (1, ?) {merge}", [json.dumps(values)])
        self._sql.commit()

    def largest(self, offset: int, limit: int) -> list[Debate]:
        query = f"SELECT {_DEBATE} FROM debates ORDER BY size DESC, id LIMIT ? OFFSET ?"
        return [Debate(*row) for row in self._select(query, limit, offset)]

    def with_id(self, id_: str) -> Debate | None:
        rows = self._select(f"SELECT {_DEBATE} FROM debates WHERE id = ?", id_)
        return Debate(*rows[0]) if rows else None

    def of_claims(self, claims: Iterable[str]) -> dict[str, Debate]:
        joined = "claims JOIN debates ON debates.id = debate"
        query = f"SELECT claims.id, {_DEBATE} FROM {joined} WHERE claims.id {_AMONG}"
        return {row[0]: Debate(*row[1:]) for row in self._select(query, _listed(claims))}

    def with_texts(self, keys: Iterable[int]) -> list[tuple[str, int]]:
        query = f"SELECT id, text_key FROM claims WHERE text_key {_AMONG} LIMIT 1000"
        return self._select(query, _listed(keys))

    def newest_texts(self, limit: int) -> list[tuple[str, int, float]]:
        """Claims with their text's key and when that text was first seen here, newest first."""
        return self._select("SELECT id, text_key, worded_at FROM claims ORDER BY 3 DESC LIMIT ?", limit)

    def sizes_by_debate(self, claims: Collection[str] | None = None) -> dict[str, int]:
        """Of all debates, or of those that these claims are in or would join."""
        if claims is None:
            return dict(self._select("SELECT id, size FROM debates"))
        query = f"""SELECT id, size FROM debates
            WHERE id IN (SELECT debate FROM claims WHERE id {_AMONG}) OR id {_AMONG}"""
        discussions = set(filter(None, map(discussion_of, claims)))
        return dict(self._select(query, _listed(claims), _listed(discussions)))

    def claims_in(self, debates: Iterable[str]) -> set[str]:
        return {
            row[0] for row in self._select(f"SELECT id FROM claims WHERE debate {_AMONG}", _listed(debates))
        }

    def one_claim_of(self, debate: str) -> str:
        return str(self._select("SELECT id FROM claims WHERE debate = ? LIMIT 1", debate)[0][0])

    def replace(self, piece: Piece, before: Revision | None, after: Revision) -> bool:
        """Writes the piece's debates, unless it is a part and the file has left revision `before`."""
        debates, claims = _rows_of(piece)
        self._sql.execute("BEGIN IMMEDIATE")
        if piece.claims is not None and self.revision() != before:
            self._sql.rollback()
            return False
        old = _listed(self.sizes_by_debate(piece.claims))
        old_claims = set(self._select(f"SELECT id, debate, text_key FROM claims WHERE debate {_AMONG}", old))
        changed, now = sorted(claims - old_claims), time.time()
        gone = {row[:1] for row in old_claims - claims} - {row[:1] for row in changed}
        self._sql.executemany("DELETE FROM claims WHERE id = ?", gone)
        self._sql.executemany(_SAVE_CLAIM, ((*row, now) for row in changed))
        self._sql.execute(f"DELETE FROM debates WHERE id {_AMONG}", [old])
        self._sql.executemany("REPLACE INTO debates VALUES (?, ?, ?, ?)", debates)
        count, size = self._select("SELECT count(*), total(size) FROM debates")[0]
        self.save_state(revision=after, debates=count, claims=int(size))
        return True


def _rows_of(piece: Piece) -> tuple[list[Debate], set[tuple[str, str, int]]]:
    graph = piece.graph
    if not len(graph.claims):
        return [], set()
    debates, attacks = Debates(graph, partial(load, graph)), graph["ATTACKS"]
    attacked = attacks.end[standing_attacks(graph)[attacks.start]]
    objections = np.bincount(debates.of[attacked], minlength=len(debates.sizes)).tolist()
    rows = [
        Debate(debates.id(number), debates.title(number), size, objections[number])
        for number, size in enumerate(debates.sizes.tolist())
    ]
    homes = (rows[number].id for number in debates.of.tolist())
    return rows, set(zip(graph.claims.ids, homes, map(text_key, graph.text), strict=True))


@contextmanager
def opened(path: Path) -> Iterator[Tables]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(Tables(path)) as tables:
            yield tables
    except (OSError, sqlite3.Error) as error:
        raise Blocked(f"the catalog at {path} cannot be used: {error}. It is safe to delete") from error


def _listed(values: Iterable[object]) -> str:
    return json.dumps(list(values), ensure_ascii=False)
