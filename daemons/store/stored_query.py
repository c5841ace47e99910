"""Runs a query that a person has stored: read-only, time-limited, and on nothing but the graph."""

from collections.abc import Iterator, Mapping
from typing import Any

import neo4j
from neo4j.exceptions import ClientError

from daemons.errors import BadInput, Refused
from daemons.model.codec import canonical
from daemons.store.database import Database

MOST_ROWS = 20
# A read transaction would let these fetch an address, or run code that has other effects.
_FORBIDDEN = {"LoadCSV": "LOAD CSV", "ProcedureCall": "a procedure"}


def require_read_only(database: Database, query: str) -> None:
    with database.session() as session:
        try:
            summary = session.run(f"EXPLAIN {query}").consume()
        except ClientError as error:
            raise BadInput(f"--query: {error.message}") from error
    operators = set(_operators(summary.plan or {}))
    if used := [name for operator, name in _FORBIDDEN.items() if operator in operators]:
        raise Refused(f"a stored query may only read the graph, and this one uses {used[0]}")
    if summary.query_type != "r" or any(name.startswith(("Terminate", "Show")) for name in operators):
        raise Refused("a stored query may only read the graph, and this one does more")


def result_of(database: Database, query: str, seconds: float) -> str:
    """One value as itself; anything more as JSON."""

    @neo4j.unit_of_work(timeout=seconds)
    def read(transaction: neo4j.ManagedTransaction) -> list[dict[str, Any]]:
        rows = [row.data() for row in transaction.run(query).fetch(MOST_ROWS + 1)]
        if len(rows) > MOST_ROWS:
            raise Refused(f"the stored query gives more than {MOST_ROWS} rows, which is no outcome")
        return rows

    require_read_only(database, query)
    with database.session() as session:
        try:
            rows = session.execute_read(read)
        except ClientError as error:
            late = "TransactionTimedOut" in (error.code or "")
            raise Refused(
                f"the stored query {f'ran past its {seconds:g} s' if late else f'failed: {error.message}'}"
            ) from error
    value = next(iter(rows[0].values())) if len(rows) == 1 and len(rows[0]) == 1 else rows
    return value if isinstance(value, str) else canonical(value)


def _operators(plan: Mapping[str, Any]) -> Iterator[str]:
    yield str(plan.get("operatorType")).partition("@")[0]
    for child in plan.get("children", ()):
        yield from _operators(child)
