"""Makes a step in the cells that say it, or in new rows and columns."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any
from unicodedata import normalize

from daemons.files.formats import kept_ids
from daemons.files.formats.tables import cells
from daemons.files.formats.tables.columns import CLAIMS, LINKS, SOURCES
from daemons.files.formats.tables.reader import read_tables
from daemons.files.formats.works import one_source_per_address
from daemons.files.patching.decided import Property
from daemons.files.patching.editor import CannotHold, ParsedFiles, Texts
from daemons.files.patching.steps import PatchStep, parts_of
from daemons.files.patching.tables.grid import Grid, grids_of
from daemons.model.addresses import is_address_of
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.vocabulary import AUTHOR, CLAIM, CLAIM_LINKS, PASSAGE, PROPERTIES, SOURCE
from daemons.settings.importing import Importing

_PEOPLE = {"ASSERTS": "author", "ATTRIBUTED_TO": "attributed_to"}
_NAMING = ("supports", "attacks", "contradicts", "parent", "from", "to", "cited_by")
_ONLY_LINKS = "a table of links alone holds only the claims' texts; add a table of claims"
_PLACE = re.compile(r"line (\d+)(?: of (.+))?")
_CLAIMS_WORD = re.compile(r"(.*)(?<![^\W_])(?:claims?|statements|nodes)(?![^\W_])(.*)", re.IGNORECASE)
# A spreadsheet runs a cell that starts so, and the reader takes off no guard against that.
_FORMULA = re.compile(r"[=@]|[-+](?![\d.,]+%?\s+[^\W\d]+[\s.])")


class TablesEditor:
    def __init__(self, importing: Importing) -> None:
        self._importing = importing

    def read(self, texts: Texts) -> Document:
        contents = {path: text.encode() for path, text in texts.items()}
        return one_source_per_address(read_tables(contents, self._importing))

    def attempts(self, reading: ParsedFiles, step: PatchStep) -> Iterator[Texts]:
        for plainly in (True, False):
            edit = _Edit(reading, step, plainly, self._importing)
            edit.make()
            yield {path: grid.text for path, grid in edit.grids.items()}

    def noted(self, texts: Texts, notes: dict[str, str]) -> Texts:
        grids, lacking = grids_of(texts, self._importing), dict(notes)
        for grid in grids.values():
            for line in grid.lines:
                kept = [note for note in grid.get(line, kept_ids.COLUMN).split() if lacking.pop(note, None)]
                grid.set(line, kept_ids.COLUMN, " ".join(kept))
        for note, place in lacking.items():
            grid, line = _at(grids, place)
            grid.set(line, kept_ids.COLUMN, f"{grid.get(line, kept_ids.COLUMN)} {note}".strip())
        return {path: grid.text for path, grid in grids.items()}


def _at(grids: dict[Path, Grid], place: str) -> tuple[Grid, int]:
    found = _PLACE.fullmatch(place)
    for path, grid in grids.items():
        if found and found[2] in (None, path.name) and int(found[1]) in grid.lines:
            return grid, int(found[1])
    raise CannotHold("no row of the tables gives it")


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(_cell, value))
    cell = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if _FORMULA.match(cell):
        raise CannotHold("a spreadsheet would run this text as a formula")
    return cell


class _Edit:
    """`plainly` stays in the claims' own rows and words. Otherwise it takes ids and further tables."""

    def __init__(self, reading: ParsedFiles, step: PatchStep, plainly: bool, importing: Importing) -> None:
        self.grids, self._importing = grids_of(reading.texts, importing), importing
        self._alone = not self._table(CLAIMS)
        """Whether it is an edge list, where a claim has no row of its own."""
        self._said, self._derived, self._plainly = reading.document, reading.derived, plainly
        self._subject, self._wanted = step.subject, step.wanted
        self._new: dict[Ref, tuple[Grid, int]] = {}

    def make(self) -> None:
        if isinstance(subject := self._subject, Property):
            self._set(*subject)
        elif isinstance(subject, Ref) and subject.label == CLAIM:
            if self._alone:
                raise CannotHold(_ONLY_LINKS)
            if subject in self._wanted.nodes:
                self._add_claim(subject)
        elif not isinstance(subject, Edge):
            self._reshape(subject)
        elif subject in self._wanted.edges:
            self._link(subject)
        else:
            self._unlink(subject)
        for node in self._said.nodes.keys() - self._wanted.nodes.keys():
            if node.label in (CLAIM, SOURCE) and self._stands(node):
                grid, line = self._row(node)
                if grid.kind == (CLAIMS if node.label == CLAIM else SOURCES):
                    grid.remove(line)

    def _stands(self, node: Ref) -> bool:
        """Whether its row is still there."""
        try:
            return bool(self._row(node))
        except CannotHold:
            return False

    def _row(self, item: Ref | Edge) -> tuple[Grid, int]:
        if isinstance(item, Ref) and item in self._new:
            return self._new[item]
        return _at(self.grids, self._said.places[item])

    def _table(self, kind: str) -> Grid | None:
        return next((grid for grid in self.grids.values() if grid.kind == kind), None)

    def _name(self, node: Ref) -> str:
        if node.label == CLAIM and self._alone:
            if "from_text" not in next(iter(self.grids.values())).columns:
                return _cell(self._wanted.nodes[node]["text"])
        elif node.label == CLAIM:
            grid, line = self._row(node)
            if (
                given := grid.get(line, "handle")
                or grid.get(line, "id")
                or (self._plainly and grid.get(line, "text"))
            ):
                return given
        return self._derived.get(node, node).id

    def _names(self, node: Ref, name: str) -> bool:
        props = self._said.nodes[node]
        if (
            node.label == CLAIM
            and name
            and self._stands(node)
            and Grid.get(*self._row(node), "handle") == name
        ):
            return True
        known = (self._derived[node].id, *(props.get(key) for key in ("text", "name", "title", "url", "doi")))
        return cells.whole(name) in known or is_address_of(props, name)

    def _swap(self, grid: Grid, line: int, column: str, node: Ref, new: str = "") -> bool:
        """Takes a node's name out of a cell, or puts another in its place."""
        changed = False
        for at, cell in grid.filled(line, column).items():
            for names in ([cell], cells.listed(cell, ";\n"), cells.listed(cell)):
                if any(self._names(node, name) for name in names):
                    kept = (new if self._names(node, name) else name for name in names)
                    grid.put(line, at, "; ".join(filter(None, kept)))
                    changed = True
                    break
        return changed

    def _extend(self, node: Ref, column: str, name: str) -> None:
        if self._alone:
            raise CannotHold(_ONLY_LINKS)
        grid, line = self._row(node)
        grid.set(line, column, "; ".join(filter(None, (grid.get(line, column), _cell(name)))))

    def _set(self, node: Ref, key: str) -> None:
        if node.label == AUTHOR:
            raise CannotHold("a table holds only an author's name")
        (grid, line), value = self._row(node), _cell(self._wanted.nodes[node].get(key))
        if self._alone:
            self._reword_ends(node, key, value)
            return
        if node.label == SOURCE and grid.kind == CLAIMS and not grid.get(line, "labels"):
            for link in self._said.edges:
                if link.type == "CITES" and link.end == node:
                    self._unlink(link)
                    self._link(link)
            return
        old = grid.get(line, key)
        grid.set(line, key, value)
        if key == "text":
            if not self._plainly and not grid.get(line, "id"):
                grid.set(line, "id", self._derived[node].id)
            for other in self.grids.values():
                for at, column in ((at, column) for at in other.lines for column in _NAMING):
                    if old in other.get(at, column):
                        self._swap(other, at, column, node, value if self._plainly else self._name(node))

    def _reword_ends(self, node: Ref, key: str, text: str) -> None:
        if key != "text":
            raise CannotHold(_ONLY_LINKS)
        for grid in self.grids.values():
            for line, column in product(grid.lines, ("from", "to", "from_text", "to_text")):
                if normalize("NFC", grid.get(line, column)) == self._said.nodes[node]["text"]:
                    grid.set(line, column, text)

    def _link(self, link: Edge) -> None:
        if link.type in _PEOPLE:
            claim, author = (link.end, link.start) if link.type == "ASSERTS" else (link.start, link.end)
            self._extend(claim, _PEOPLE[link.type], self._wanted.nodes[author].get("name", author.id))
        elif link.type == "CITES":
            self._cite(link.start, link.end)
        elif link.type in CLAIM_LINKS:
            self._join([link.start], link.type, link.end)
        else:
            raise CannotHold(f"a table has no {link.type} link")

    def _cite(self, claim: Ref, source: Ref) -> None:
        if self._alone:
            raise CannotHold(_ONLY_LINKS)
        props = self._wanted.nodes[source]
        given = {key: _cell(props[key]) for key in PROPERTIES[SOURCE] if key in props}
        name = given.get("doi") or given.get("url") or given.get("title", "")
        (grid, line), table = self._row(claim), self._table(SOURCES)
        known = self._said.nodes.get(source) == props
        passage = self._wanted.edges[Edge("CITES", claim, source)].get(PASSAGE, "")
        is_free = not any(grid.get(line, column) for column in ("source", *PROPERTIES[SOURCE]))
        if self._plainly and is_free and not table:
            self._describe(grid, line, given)
            grid.set(line, PASSAGE, passage)
        elif self._plainly and (known or (len(given) == 1 and not table)):
            listed, at = self._row(source) if known else (grid, line)
            self._extend(claim, "source", (listed.kind == SOURCES and listed.get(at, "id")) or name)
            if passage:
                grid.set(line, PASSAGE, passage)
        else:
            table = table or self._tabled()
            listed, at = self._row(source) if known else (grid, line)
            if listed is not table:
                at = table.add(given | ({"id": source.id} if "id" in table.columns else {}))
            table.set(at, "cited_by", "; ".join(filter(None, (table.get(at, "cited_by"), self._name(claim)))))
            if passage:
                table.set(at, PASSAGE, passage)

    def _describe(self, grid: Grid, line: int, given: Props) -> None:
        named = next((key for key in ("title", "url", "doi") if key in given and key not in grid.columns), "")
        for key, value in given.items():
            grid.set(line, "source" if key == named else key, value)

    def _tabled(self) -> Grid:
        """Beside a table of sources, a bare title must be one of that table."""
        table = self._create(SOURCES, "title", "url", "published", "cited_by")
        for node, props in self._said.nodes.items():
            if node.label == SOURCE and not props.keys() & {"url", "doi"}:
                table.add({"title": props.get("title", "")})
        return table

    def _unlink(self, link: Edge) -> None:
        if link.type in CLAIM_LINKS:
            self._part([link.start], link.type, link.end)
            return
        grid, line = self._row(link)
        if link.type == "ASSERTS":
            self._swap(grid, line, "author", link.start)
        elif grid.kind == SOURCES:
            self._swap(grid, line, "cited_by", link.start)
        elif grid.kind == LINKS:
            self._part([link.start], link.type, link.end)
        else:
            self._swap(grid, line, _PEOPLE.get(link.type, "source"), link.end)
            if link.type == "CITES" and not grid.get(line, "source"):
                for key in (*PROPERTIES[SOURCE], PASSAGE):
                    grid.set(line, key, "")

    def _add_claim(self, claim: Ref) -> None:
        if claim not in self._said.nodes and (grid := self._table(CLAIMS)):
            props = self._wanted.nodes[claim]
            given = {key: _cell(props[key]) for key in PROPERTIES[CLAIM] if key in props}
            with_id = "id" in grid.columns or not self._plainly
            given |= _as_node(grid, claim)
            self._new[claim] = grid, grid.add(given | ({"id": claim.id} if with_id else {}))

    def _reshape(self, argument: Ref) -> None:
        (were, old), (premises, aim) = parts_of(argument, self._said), parts_of(argument, self._wanted)
        for claim in premises:
            self._add_claim(claim)
        rows = self._rows(were, old.type, old.end) if old and were == premises else []
        if aim and old and rows and not any(grid.relation(line, "type")[1] for grid, line in rows):
            for grid, line in rows:
                column = "type" if grid.kind == LINKS else "relation"
                if aim.type != old.type:
                    grid.set(line, column, grid.word(aim.type, column))
                if aim.end != old.end:
                    grid.set(line, "to" if grid.kind == LINKS else "parent", self._name(aim.end))
                    if "to_text" in grid.columns:
                        grid.set(line, "to_text", _cell(self._wanted.nodes[aim.end].get("text")))
                if grid.kind == LINKS and not self._plainly:
                    grid.set(line, "argument", self._derived[argument].id)
            return
        if old:
            self._part(were, old.type, old.end)
        if aim:
            self._join(premises, aim.type, aim.end, argument)

    def _rows(self, starts: list[Ref], type_: str, end: Ref) -> list[tuple[Grid, int]]:
        """The rows that say it with a word for its type."""
        found = []
        for grid in self.grids.values():
            word, target = ("type", "to") if grid.kind == LINKS else ("relation", "parent")
            for line in grid.lines:
                said, passive = grid.relation(line, word)
                if said == type_ and self._names(end, grid.get(line, "from" if passive else target)):
                    cell = grid.get(line, target if passive else "from")
                    named = any(self._names(s, n) for s in starts for n in (cell, *cells.listed(cell)))
                    if named or (grid.kind == CLAIMS and (grid, line) in map(self._row, starts)):
                        found.append((grid, line))
        return found

    def _part(self, starts: list[Ref], type_: str, end: Ref) -> None:
        for grid, line in self._rows(starts, type_, end):
            if grid.kind == LINKS:
                grid.remove(line)
            else:
                grid.set(line, "parent", "")
                grid.set(line, "relation", "")
        if len(starts) == 1 and not self._alone:
            self._swap(*self._row(starts[0]), type_.lower(), end)

    def _join(self, starts: list[Ref], type_: str, end: Ref, argument: Ref | None = None) -> None:
        table, column = self._table(LINKS), type_.lower()
        props = self._wanted.nodes[argument] if argument else {}
        if not table and len(starts) == 1 and column in _NAMING and "scheme" not in props:
            grid, line = self._row(starts[0])
            if "parent" in grid.columns and argument and not grid.get(line, "parent"):
                grid.set(line, "parent", self._name(end))
                grid.set(line, "relation", grid.word(type_, "relation"))
            else:
                self._extend(starts[0], column, self._name(end))
            return
        table = table or self._create(LINKS, "from", "to", "type", "argument")
        given = {
            "to": self._name(end),
            "type": table.word(type_, "type"),
            "scheme": _cell(props.get("scheme")),
        }
        if argument and ("argument" in table.columns or len(starts) > 1):
            given["argument"] = self._derived.get(argument, argument).id
        if "direction" in table.columns:
            given["direction"] = "Directed"
        # A row for each premise, since neither an edge list nor a graph tool takes several in one cell.
        for start in starts:
            worded = {"from_text": start, "to_text": end}
            texts = {
                key: self._wanted.nodes[words].get("text")
                for key, words in worded.items()
                if key in table.columns
            }
            table.add(given | {"from": self._name(start)} | {key: _cell(text) for key, text in texts.items()})

    def _create(self, kind: str, *header: str) -> Grid:
        first, grid = next(iter(self.grids.items()))
        named = _CLAIMS_WORD.fullmatch(first.stem)
        path = first.with_stem(f"{named[1]}{kind}{named[2]}" if named else f"{first.stem}-{kind}")
        if path in self.grids:
            raise CannotHold(f"it needs a table of {kind}, and {path.name} is another kind of table")
        self.grids[path] = grids_of({path: grid.delimiter.join(header) + "\n"}, self._importing)[path]
        return self.grids[path]


def _as_node(grid: Grid, claim: Ref) -> Props:
    """The cells that a graph tool needs in a new claim's row."""
    labels = (grid.get(line, "labels") for line in grid.lines)
    needed = {"handle": claim.id, "labels": next((name for name in labels if "claim" in name.lower()), CLAIM)}
    return {column: cell for column, cell in needed.items() if column in grid.columns}
