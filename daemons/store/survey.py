"""A look at a database whose names are not known yet: a sample of each label and type."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from daemons.model.fragment import Props
from daemons.store.database import Database
from daemons.store.queries import VERDICT, query

SAMPLE = 2000


class Seen(NamedTuple):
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
