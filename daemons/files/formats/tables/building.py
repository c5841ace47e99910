"""The document that a set of tables grows into, and how a cell finds what it names."""

from functools import partial
from itertools import product
from unicodedata import normalize

from daemons.files.formats.tables import cells
from daemons.files.formats.tables.records import TableRow
from daemons.files.formats.works import add_passage
from daemons.model.codec import digest
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.parsing import values
from daemons.model.parsing.faults import shown
from daemons.model.vocabulary import ARGUMENT, CLAIM, PASSAGE, PROPERTIES, SOURCE


def made_id(label: str, content: str) -> str:
    """An id for what has none. It does not depend on the row, so sorting a table changes nothing."""
    return f"{label.lower()}-{digest(content)[:12]}"


def properties(label: str, record: TableRow) -> Props:
    given = (column for column in PROPERTIES[label] if column in record.cells)
    return {column: record.clean(column, partial(cells.value, label, column)) for column in given}


class Builder:
    def __init__(self, file: str) -> None:
        self.document = Document(file=file)
        self._worded: dict[tuple[str, str], list[Ref]] = {}
        self._targets: dict[Ref, tuple[str, Ref]] = {}

    def declare(self, label: str, record: TableRow, props: Props, wording: str) -> Ref | None:
        """The node of a row. Rows with no id and the same wording are one node."""
        if "id" not in record.cells:
            return self.node(Ref(label, made_id(label, wording)), props, record)
        if (id_ := record.clean("id", cells.identifier)) is None:
            return None
        if (ref := Ref(label, id_)) in self.document.nodes:
            record.fault(f"duplicate id {shown(id_)}, first used at {self.document.places[ref]}")
            return None
        return self.node(ref, props, record)

    def node(self, ref: Ref, props: Props, record: TableRow) -> Ref:
        known = self.document.nodes.setdefault(ref, {})
        place = self.document.places.setdefault(ref, record.place)
        if ref.id == made_id(CLAIM, props.get("text") or ""):
            self.document.worded.add(ref)
        for key, value in props.items():
            if value is None or known.get(key) == value:
                continue
            if key in known:
                record.fault(f"{key}: {place} gives the same {ref.label.lower()} {shown(known[key])}")
                continue
            known[key] = value
            if key in ("text", "title", "url", "doi"):
                self._worded.setdefault((ref.label, value), []).append(ref)
        return ref

    def edge(self, type_: str, start: Ref, end: Ref, record: TableRow) -> None:
        self.document.add(Edge(type_, start, end), record.place)

    def cite(self, claims: list[Ref], sources: list[Ref], record: TableRow) -> None:
        """The row's passage goes on each of its citations."""
        passage = record.clean(PASSAGE, values.passage) if PASSAGE in record.cells else None
        if passage and len(set(sources)) > 1:
            record.fault(f"{PASSAGE}: the row has several sources; give each a row in a table of sources")
        elif passage and not (claims and sources):
            self.skip(record, f"{PASSAGE}: the row has no citation")
        for claim, source in product(claims, sources):
            self.edge("CITES", claim, source, record)
            if passage:
                add_passage(self.document, Edge("CITES", claim, source), passage, record.place)

    def skip(self, record: TableRow, cause: str) -> None:
        self.document.skipped.append(f"{record.place}: {cause}")

    def argument(self, premises: list[Ref], type_: str, target: Ref, record: TableRow, id_: str = "") -> Ref:
        ref = self.node(Ref(ARGUMENT, id_ or _argument_id(premises, type_, target)), {}, record)
        if self._targets.setdefault(ref, (type_, target)) != (type_, target):
            record.fault(f"argument {shown(ref.id)} has another target at {self.document.places[ref]}")
        for premise in premises:
            self.edge("PREMISE_OF", premise, ref, record)
        self.edge(type_, ref, target, record)
        return ref

    def lookup(self, label: str, name: str) -> list[Ref]:
        """What has this id, or else this wording, however its accents were typed."""
        for spelling in [name] if name.isascii() else [name, normalize("NFC", name), normalize("NFD", name)]:
            if (ref := Ref(label, cells.whole(spelling))) in self.document.nodes:
                return [ref]
            if (label, spelling) in self._worded:
                return self._worded[label, spelling]
        return []

    def find(self, label: str, record: TableRow, column: str) -> list[Ref]:
        """All that a cell names. A fault is noted for each name that fits nothing, or several."""
        cell = record.cells.get(column, "")
        names = [cell] if self.lookup(label, cell) else cells.listed(cell)
        if " " in cell and not any(self.lookup(label, name) for name in names):
            names = [cell]
        return [ref for name in names if (ref := self.one(label, name, record, column))]

    def one(self, label: str, name: str, record: TableRow, column: str) -> Ref | None:
        found = self.lookup(label, name)
        if found and found[0] == found[-1]:
            return found[0]
        if found:
            record.fault(f"{column}: several {label.lower()}s read {shown(name)}; name one by its id")
        else:
            what = {CLAIM: "id or text", SOURCE: "id or title"}.get(label, "id")
            record.fault(f"{column}: no {label.lower()} in the tables has the {what} {shown(name)}")
        return None


def _argument_id(premises: list[Ref], type_: str, target: Ref) -> str:
    ids, word = sorted({premise.id for premise in premises}), type_.lower()
    plain = f"{'+'.join(ids)}-{word}-{target.id}"
    # Ids that hold the joints could spell another argument's id.
    doubtful = any("+" in id_ or "s-" in f"{id_}-" for id_ in ids)
    if doubtful or len(plain) > values.LONGEST_ID:
        return made_id(ARGUMENT, ascii((ids, word, target.id)))
    return plain
