"""A look at a database whose names are not known yet: a sample of each label and type."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import neo4j

from daemons.model.fragment import Props
from daemons.store.database import Database
from daemons.store.queries import VERDICT, query

SAMPLE = 2000
_SHAPES = 20_000
"""Only the distinct ones leave the server, so this sample can be larger."""


class Seen(NamedTuple):
    start: list[str]
    end: list[str]
    props: Props
    start_key: str
    end_key: str


class Shape(NamedTuple):
    type: str
    start: list[str]
    end: list[str]
    props: Props


@dataclass(frozen=True)
class Survey:
    """Without what the product has written."""

    nodes: dict[str, list[Props]]
    links: dict[str, list[Seen]]


def survey(database: Database) -> Survey:
    labels = sorted(set(_rows(database, "survey/labels")[0][0]) - {VERDICT})
    nodes = {label: [row[0] for row in _rows(database, "survey/nodes", label=label)] for label in labels}
    types = sorted(_rows(database, "mapped/types")[0][0])
    links = {type_: [Seen(*row) for row in _rows(database, "survey/links", type=type_)] for type_ in types}
    return Survey({k: v for k, v in nodes.items() if v}, {k: v for k, v in links.items() if v})


def link_shapes(database: Database, keys: list[str]) -> list[Shape]:
    """Each way in which a type is used, with its values of these properties."""

    def read(tx: neo4j.ManagedTransaction) -> list[Shape]:
        return [
            Shape(type_, start, end, dict(zip(keys, values, strict=True)))
            for type_ in tx.run(query("mapped/types")).value()[0]
            for start, end, values in tx.run(
                query("survey/link_shapes", type=type_), keys=keys, limit=_SHAPES
            )
        ]

    with database.session() as session:
        return session.execute_read(read)


def server_version(database: Database) -> tuple[str, str]:
    """With its edition."""
    version, edition = _rows(database, "survey/version")[0]
    return version, edition


def indexed(database: Database) -> set[tuple[str, str]]:
    """Each label and property that has an index of its own."""
    return {(label, key) for label, key in _rows(database, "survey/indexed")[0][0]}


def _rows(database: Database, name: str, **names: str) -> list[Any]:
    with database.session() as session:
        return session.execute_read(lambda tx: list(tx.run(query(name, **names), limit=SAMPLE)))
