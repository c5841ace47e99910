"""Reads a set of tables of claims, links and sources as one document."""

from collections.abc import Mapping
from pathlib import Path

from daemons.errors import BadInput
from daemons.formats.tables import cells
from daemons.formats.tables.building import Builder, properties
from daemons.formats.tables.citing import cited, declare_source
from daemons.formats.tables.columns import CLAIMS, LINKS, SOURCES
from daemons.formats.tables.records import Record, Table
from daemons.model.fragment import Document, Ref
from daemons.model.vocabulary import ARGUMENT, ARGUMENT_TARGETS, AUTHOR, CLAIM, ENDS

_STANCES = {"author": "ASSERTS", "agreed_by": "AGREES_WITH", "disputed_by": "DISPUTES"}


def read_tables(contents: Mapping[Path, bytes]) -> Document:
    """The first table gives the document its name."""
    tables = [Table(path, content, first=not at) for at, (path, content) in enumerate(contents.items())]
    if all(table.kind != CLAIMS for table in tables):
        raise BadInput(
            f"{tables[0].path}: its header is that of a table of {tables[0].kind}, and no table of claims "
            f"(with a column text) goes with it; name them alike, as claims.csv and {tables[0].kind}.csv, "
            f"or map.csv and map-{tables[0].kind}.csv"
        )
    rows = {
        kind: [record for table in tables if table.kind == kind for record in table.records if record.cells]
        for kind in (CLAIMS, LINKS, SOURCES)
    }
    builder = Builder(str(tables[0].path))
    builder.document.skipped += [line for table in tables for line in table.skipped]
    _Reader(builder).read(rows[CLAIMS], rows[LINKS], rows[SOURCES])
    _raise_faults(tables)
    return builder.document


def _raise_faults(tables: list[Table]) -> None:
    said = []
    for table in tables:
        try:
            table.faults.raise_any()
        except BadInput as error:
            said.append(str(error))
    if said:
        raise BadInput("\n".join(said))


class _Reader:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._authors: dict[str, Ref] = {}

    def read(self, claims: list[Record], links: list[Record], sources: list[Record]) -> None:
        builder = self._builder
        listed = [(ref, record) for record in sources if (ref := declare_source(builder, record))]
        declared = [(ref, record) for record in claims if (ref := self._claim(record))]
        for claim, record in declared:
            self._people(claim, record)
            self._relations(claim, record)
            for source in cited(builder, record, tabled=bool(sources)):
                builder.edge("CITES", claim, source, record)
        for source, record in listed:
            for claim in builder.find(CLAIM, record, "cited_by"):
                builder.edge("CITES", claim, source, record)
        typed = [(type_, record) for record in links if (type_ := record.clean("type", cells.relation))]
        # An undercut may name an argument from a later row.
        named = [self._argument_id(record) if type_ in ARGUMENT_TARGETS else "" for type_, record in typed]
        for (type_, record), id_ in zip(typed, named, strict=True):
            self._link(type_, record, id_)

    def _claim(self, record: Record) -> Ref | None:
        props = properties(CLAIM, record)
        if "text" not in props:
            record.fault("the claim has no text")
        return self._builder.declare(CLAIM, record, props, record.cells.get("text", ""))

    def _people(self, claim: Ref, record: Record) -> None:
        for column, type_ in _STANCES.items():
            for author in self._named(record, column):
                self._builder.edge(type_, author, claim, record)
        for author in self._named(record, "attributed_to"):
            self._builder.edge("ATTRIBUTED_TO", claim, author, record)

    def _named(self, record: Record, column: str) -> list[Ref]:
        found = []
        # Not at commas, which "Okafor, N." has.
        for given in cells.listed(record.cells[column], ";|\n") if column in record.cells else ():
            if name := record.clean(column, cells.identifier, " ".join(given.split())):
                if name.casefold() not in self._authors:
                    self._authors[name.casefold()] = self._builder.node(
                        Ref(AUTHOR, name), {"name": name}, record
                    )
                found.append(self._authors[name.casefold()])
        return found

    def _relations(self, claim: Ref, record: Record) -> None:
        types = {column: column.upper() for column in ("supports", "attacks", "contradicts")}
        if "parent" in record.cells and (type_ := record.clean("relation", cells.relation)):
            types["parent"] = type_
        for column, type_ in types.items():
            if column in record.cells:
                for target in self._builder.find(ENDS[type_][1], record, column):
                    self._join([claim], type_, target, record)

    def _argument_id(self, record: Record) -> str:
        id_ = record.clean("argument", cells.identifier) if "argument" in record.cells else None
        if id_:
            self._builder.node(Ref(ARGUMENT, id_), {}, record)
        return id_ or ""

    def _link(self, type_: str, record: Record, id_: str) -> None:
        for column in ("from", "to"):
            if not cells.listed(record.cells.get(column, "")):
                record.fault(f"{column}: it is missing")
        starts = self._builder.find(CLAIM, record, "from")
        for end in self._builder.find(ENDS[type_][1], record, "to"):
            self._join(starts, type_, end, record, id_)

    def _join(self, starts: list[Ref], type_: str, end: Ref, record: Record, id_: str = "") -> None:
        if type_ in ARGUMENT_TARGETS:
            argument = self._builder.argument(starts, type_, end, record, id_)
            self._builder.node(argument, properties(ARGUMENT, record), record)
        else:
            for start in starts:
                self._builder.edge(type_, start, end, record)
