"""Reads a set of tables of claims, links and sources as one document."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from daemons.errors import BadInput
from daemons.files.formats import kept_ids
from daemons.files.formats.tables import cells, edge_list
from daemons.files.formats.tables.building import Builder, properties
from daemons.files.formats.tables.citing import cited, declare_source
from daemons.files.formats.tables.columns import CLAIMS, LINKS, SOURCES
from daemons.files.formats.tables.exports import Export
from daemons.files.formats.tables.naming import named_columns
from daemons.files.formats.tables.records import Table, TableRow, columns_seen
from daemons.files.formats.tables.sheet import key
from daemons.model.fragment import Document, Ref
from daemons.model.parsing.faults import shown
from daemons.model.vocabulary import ARGUMENT, ARGUMENT_TARGETS, AUTHOR, CLAIM, ENDS, PASSAGE
from daemons.settings.importing import Importing

_STANCES = {"author": "ASSERTS", "agreed_by": "AGREES_WITH", "disputed_by": "DISPUTES"}
_NO_PARENT = frozenset(("0", "-1", "root", "none", "nan", "na"))
_TURNED = {"from": "to", "to": "from", "from_text": "to_text", "to_text": "from_text"}
_SYMMETRIC = ("CONTRADICTS", "SAME_AS")


def read_tables(contents: Mapping[Path, bytes], importing: Importing) -> Document:
    """The first table gives the document its name."""
    tables = tables_of(contents, importing)
    rows = {
        kind: [record for table in tables if table.kind == kind for record in table.records if record.cells]
        for kind in (CLAIMS, LINKS, SOURCES)
    }
    # These come first, so that a table of links beside them can undercut one.
    rows[LINKS][:0] = [record for table in tables for record in table.links]
    alone = all(table.kind != CLAIMS for table in tables)
    if alone and not edge_list.holds_texts(rows[LINKS]):
        table = tables[0]
        raise BadInput(
            f"{table.path}: its header is that of a table of {table.kind}"
            f"{', its cells hold ids rather than texts' * bool(rows[LINKS])}, and no table of claims "
            f"(with a column text) goes with it; name them alike, as claims.csv and {table.kind}.csv, "
            f"or map.csv and map-{table.kind}.csv. {columns_seen(table.header)}"
        )
    builder = Builder(str(tables[0].path))
    builder.document.skipped += [line for table in tables for line in table.skipped]
    found = {ours for table in tables for ours in named_columns(table.header, importing).values()}
    builder.document.skipped += [
        f"no column is headed {' or '.join(map(shown, theirs))}, which was named for {ours}"
        for ours, theirs in importing.columns.items()
        if ours not in found
    ]
    exported = not alone and any(table.layout.export for table in tables)
    if exported:
        export = Export(builder)
        rows[CLAIMS] = export.claims_among(rows[CLAIMS])
        rows[LINKS] = [record for record in rows[LINKS] if not export.takes(record)]
    _Reader(builder, alone=alone, exported=exported).read(rows[CLAIMS], rows[LINKS], rows[SOURCES])
    _raise_faults(tables)
    noted = (record.cells.get(kept_ids.COLUMN, "") for table in tables for record in table.records)
    builder.document.id_notes = " ".join(noted).split()
    return builder.document


def tables_of(contents: Mapping[Path, bytes], importing: Importing) -> list[Table]:
    """If one table of a set is a tool's export, all are read as such."""

    def table(at: int, path: Path, export: bool) -> Table:
        return Table(path, contents[path], importing, first=not at, export=export)

    tables = [table(at, path, False) for at, path in enumerate(contents)]
    if any(read.layout.export for read in tables):
        return [read if read.layout.export else table(at, read.path, True) for at, read in enumerate(tables)]
    return tables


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
    def __init__(self, builder: Builder, *, alone: bool, exported: bool) -> None:
        self._builder, self._alone, self._exported = builder, alone, exported
        self._authors: dict[str, Ref] = {}

    def read(self, claims: list[TableRow], links: list[TableRow], sources: list[TableRow]) -> None:
        builder = self._builder
        listed = [(ref, record) for record in sources if (ref := declare_source(builder, record))]
        declared = [(ref, record) for record in claims if (ref := self._claim(record))]
        for claim, record in declared:
            self._people(claim, record)
            self._relations(claim, record)
            builder.cite([claim], cited(builder, record, tabled=bool(sources)), record)
        for source, record in listed:
            builder.cite(builder.find(CLAIM, record, "cited_by"), [source], record)
        typed = [(type_, record) for record in links if (type_ := self._type(record))]
        if self._alone:
            for type_, record in typed:
                edge_list.declare_ends(builder, type_, record)
        # An undercut may name an argument from a later row.
        named = [self._argument_id(record) if type_ in ARGUMENT_TARGETS else "" for type_, record in typed]
        for (type_, record), id_ in zip(typed, named, strict=True):
            self._link(type_, record, id_)

    def _claim(self, record: TableRow) -> Ref | None:
        props = properties(CLAIM, record)
        if "text" not in props:
            record.fault("the claim has no text")
        return self._builder.declare(CLAIM, record, props, record.cells.get("text", ""))

    def _people(self, claim: Ref, record: TableRow) -> None:
        for column, type_ in _STANCES.items():
            for author in self._named(record, column):
                self._builder.edge(type_, author, claim, record)
        for author in self._named(record, "attributed_to"):
            self._builder.edge("ATTRIBUTED_TO", claim, author, record)

    def _named(self, record: TableRow, column: str) -> list[Ref]:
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

    def _relations(self, claim: Ref, record: TableRow) -> None:
        types = {column: column.upper() for column in ("supports", "attacks", "contradicts")}
        if "parent" in record.cells and (type_ := self._to_parent(claim, record)):
            types["parent"] = type_
        for column, type_ in types.items():
            if column in record.cells:
                for target in self._builder.find(ENDS[type_][1], record, column):
                    self._join([claim], type_, target, record)

    def _to_parent(self, claim: Ref, record: TableRow) -> str | None:
        parent, word = record.cells["parent"], record.cells.get("relation", "")
        found, linking = self._builder.lookup(CLAIM, parent), cells.known_relation(word)
        if not found and cells.folded(parent) in _NO_PARENT:
            if linking:
                self._builder.skip(record, f"no claim has the id {shown(parent)}, so the row is a root")
        elif found == [claim] and not linking:
            pass  # Some tools make a root its own parent.
        elif cells.is_unrelated(word):
            self._builder.skip(record, f"{shown(word)} neither supports nor attacks its parent")
        elif cells.is_passive(word):
            record.fault(f"relation: {shown(word)} does not say which way the link runs; write pro or con")
        elif not word:
            record.fault(
                "relation: it is missing; write pro or con, or name its column: --column relation=HEADER"
            )
        else:
            return record.clean("relation", cells.relation)
        return None

    def _type(self, link: TableRow) -> str | None:
        """A link in the passive is turned round."""
        row = link.cells
        word = row.get("type", "")
        if cells.is_unrelated(word):
            self._builder.skip(link, f"{shown(word)} neither supports nor attacks, so the row is left out")
            return None
        try:
            type_ = cells.relation(word)
        except ValueError as error:
            # A database holds links of other sorts too, whereas in a typed table this is a slip.
            (partial(self._builder.skip, link) if self._exported and word else link.fault)(f"type: {error}")
            return None
        if key(row.get("direction", "directed")) != "directed" and type_ not in _SYMMETRIC:
            link.fault(f"the edge is {row['direction']}, so which end {type_.lower()} the other is not known")
        if cells.is_passive(word):
            link.cells = {_TURNED.get(column, column): cell for column, cell in row.items()}
        return type_

    def _argument_id(self, record: TableRow) -> str:
        id_ = record.clean("argument", cells.identifier) if "argument" in record.cells else None
        if id_:
            self._builder.node(Ref(ARGUMENT, id_), {}, record)
        return id_ or ""

    def _link(self, type_: str, record: TableRow, id_: str) -> None:
        for column in ("from", "to"):
            if not cells.listed(record.cells.get(column, "")):
                record.fault(f"{column}: it is missing")
        starts = self._builder.find(CLAIM, record, "from")
        ends = self._builder.find(ENDS[type_][1], record, "to")
        if type_ == "CITES":
            self._builder.cite(starts, ends, record)
            return
        if PASSAGE in record.cells:
            self._builder.skip(record, f"{PASSAGE}: the row has no citation")
        for end in ends:
            self._join(starts, type_, end, record, id_)

    def _join(self, starts: list[Ref], type_: str, end: Ref, record: TableRow, id_: str = "") -> None:
        if type_ in ARGUMENT_TARGETS:
            argument = self._builder.argument(starts, type_, end, record, id_)
            self._builder.node(argument, properties(ARGUMENT, record), record)
        else:
            for start in starts:
                self._builder.edge(type_, start, end, record)
