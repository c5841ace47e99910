"""Makes a step in an Argdown map, by the smallest edit that says it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from daemons.files.formats import kept_ids
from daemons.files.formats.argdown.escaping import spelt
from daemons.files.formats.argdown.metadata import KEYS, OF_DESCRIPTION, entries, entry_for, spellings
from daemons.files.formats.argdown.reader import read_argdown
from daemons.files.formats.argdown.structures import LEADS, MARK
from daemons.files.formats.argdown.syntax import SIGNS, Element, Relation, Structure
from daemons.files.formats.argdown.titles import title_for
from daemons.files.formats.works import one_source_per_address
from daemons.files.patching.argdown.page import COMMENT, Page
from daemons.files.patching.argdown.parts import Whole
from daemons.files.patching.argdown.spelling import escaped, with_entry
from daemons.files.patching.argdown.wording import reworded
from daemons.files.patching.decided import Property
from daemons.files.patching.editor import CannotHold, ParsedFiles, Texts
from daemons.files.patching.steps import PatchStep, parts_of
from daemons.model.addresses import address_of, is_address_of
from daemons.model.fragment import Document, Edge, Props, Ref
from daemons.model.parsing import values
from daemons.model.vocabulary import AUTHOR, CLAIM, CLAIM_LINKS, KINDS, PASSAGE, PROPERTIES, RETIRED, SOURCE
from daemons.settings import Settings

_AUTHORS_AND_SOURCES = ("ASSERTS", "ATTRIBUTED_TO", "CITES")
_USES = re.compile(r"""\b(?:uses|from)["']? *: *[\["']([0-9(), ]+)""")
_ONLY_STATEMENTS = "an inference joins only statements, and one of these is an <argument>"


class ArgdownEditor:
    def __init__(
        self, file: Path, settings: Settings, given: Sequence[Path], shared: Collection[Path]
    ) -> None:
        """`shared` are the included files that other maps have too, where an edit would change those."""
        self._file, self._settings, self._given, self._shared = file, settings, given, shared

    def read(self, texts: Texts) -> Document:
        content = texts[self._file].encode()
        return one_source_per_address(
            read_argdown(content, str(self._file), self._settings, self._given, texts)
        )

    def attempts(self, reading: ParsedFiles, step: PatchStep) -> Iterator[Texts]:
        whole, blocked = Whole(self._file, reading.texts, self._given), None
        for gently, linking in ((True, False), (False, False), (True, True)):
            edit = _Edit(self._file, whole, reading, step, gently, linking)
            edit.make()
            texts = whole.parted(edit.page.text)
            if not (
                blocked := next((path for path in self._shared if texts[path] != reading.texts[path]), None)
            ):
                yield texts
        if blocked:
            raise CannotHold(f"it stands in {blocked.name}, which another map includes too")

    def noted(self, texts: Texts, notes: dict[str, str]) -> Texts:
        lines = texts[self._file].split("\n")
        present = {at: found[1] for at, line in enumerate(lines) if (found := kept_ids.COMMENT.match(line))}
        text = "\n".join(line for at, line in enumerate(lines) if at not in present or present[at] in notes)
        if new := "".join(f"// graph-id {note}\n" for note in notes if note not in present.values()):
            apart = not kept_ids.COMMENT.match(text.rstrip("\n").rpartition("\n")[2])
            text = text.removesuffix("\n") + "\n" + "\n" * (apart and not text.endswith("\n\n")) + new
        return texts | {self._file: text}


class _Edit:
    """Without `gently`, it takes the second way where there are two.

    With `linking`, an argument gets a title and `{premises: linked}`, so that it shares nothing with another.
    """

    def __init__(
        self, file: Path, whole: Whole, reading: ParsedFiles, step: PatchStep, gently: bool, linking: bool
    ) -> None:
        self._linking = linking
        self._file, self._whole, self.page = str(file), whole, Page(whole.text, str(file))
        self._said, self._derived, self._gently = reading.document, dict(reading.derived), gently
        self._subject, self._wanted, self._order = step.subject, step.wanted, step.order

    def make(self) -> None:
        if isinstance(subject := self._subject, Property):
            self._set(*subject)
        elif not isinstance(subject, Edge):
            if subject.label != CLAIM:
                self._reshape(subject)
            elif subject in self._wanted.nodes:
                self._add_paragraph(subject)
        elif subject.type == "CONTRADICTS" and subject in self._wanted.edges:
            self._contradict(subject.start, subject.end)
        elif subject.type == "CONTRADICTS":
            self._unrelate(self._relations(subject))
        elif subject.type in CLAIM_LINKS:
            self._cross_refer(subject)
        elif subject.type not in _AUTHORS_AND_SOURCES:
            raise CannotHold(f"Argdown has no {subject.type} link")
        elif subject in self._wanted.edges:
            self._link(subject)
        else:
            self._unlink(subject)
        for node in self._said.nodes.keys() - self._wanted.nodes.keys():
            if node.label == CLAIM:
                self._drop_paragraph(node)

    def _put(self, start: int, end: int, new: str) -> None:
        self.page = Page(self.page.text[:start] + new + self.page.text[end:], self._file)

    def _members(self, claim: Ref) -> list[Element]:
        return self.page.members(self._derived[claim])

    def _each(self, claim: Ref) -> Iterator[Callable[[], Element]]:
        """Each appearance, as it stands after the edits so far. An edit may change its id, not its turn."""
        for at in [self.page.outline.elements.index(member) for member in self._members(claim)]:
            yield lambda at=at: self.page.outline.elements[at]  # type: ignore[misc]

    def _is_description(self, element: Element) -> bool:
        """Whether it heads a structure, so that its plain metadata is about the conclusion."""
        owners = (structure.argument for structure in self.page.outline.structures)
        return element.is_argument and any(owner and owner.title == element.title for owner in owners)

    def _data(self, element: Element) -> Props:
        data = element.data.get(OF_DESCRIPTION) if self._is_description(element) else element.data
        return data if isinstance(data, dict) else {}

    def _keys(self, element: Element, *meanings: str) -> list[str]:
        """As the map spells them."""
        return [key for key in self._data(element) if next(entries({key: True}))[0] in meanings]

    def _cross_refer(self, link: Edge) -> None:
        if link in self._wanted.edges:
            name = self._statement(link.end)
            self._extend(self._members(link.start)[0], link.type, entry_for(name))
            return
        name = self._members(link.end)[0].name
        for member in self._each(link.start):
            self._remove_entries(member, link.type, lambda entry: name in spellings(entry))

    def _remove_entries(self, member: Callable[[], Element], type_: str, goes: Callable[[Any], bool]) -> None:
        for key in self._keys(member(), *KEYS[type_]):
            before = values.listed(self._data(member())[key])
            rest = [entry for entry in before if not goes(entry)]
            if rest != before:
                self._enter(member(), key, rest or None)

    def _enter(self, element: Element, key: str, value: Any) -> None:
        if self._is_description(element):
            own = {k: v for k, v in (self._data(element) | {key: value}).items() if v is not None}
            key, value = OF_DESCRIPTION, own or None
        item = self.page.item(element)
        if item.data:
            start, end = item.data
            block = with_entry(self.page.text[start:end], key, value)
            self._put(start if block else len(self.page.text[:start].rstrip()), end, block)
        elif value is not None:
            self._put(item.end, item.end, f" {spelt({key: value})}")

    def _set(self, node: Ref, key: str) -> None:
        value = self._wanted.nodes[node].get(key)
        if node.label == AUTHOR:
            raise CannotHold("Argdown holds only an author's name")
        if node.label == SOURCE:
            for link in self._said.edges:
                if link.type == "CITES" and link.end == node:
                    self._unlink(link)
                    self._link(link)
        elif key == "text":
            self._reword(node, str(value))
        else:
            changed = [self._restate(member(), key, value) for member in self._each(node)]
            if not any(changed):
                self._enter(self._members(node)[0], key, value)
            if key == RETIRED:
                # Argdown's own maps then leave it out too.
                self._enter(self._members(node)[0], "isInMap", False if value else None)

    def _restate(self, element: Element, key: str, value: Any) -> bool:
        if given := self._keys(element, key):
            self._enter(element, given[0], value)
            return True
        item = self.page.item(element)
        tag = re.compile(rf"(?i)(?<=\s#)(?:{'|'.join(KINDS)})(?![\w-])")
        if (
            key == "kind"
            and value
            and self._gently
            and (found := tag.search(self.page.masked, item.start, item.end))
        ):
            self._put(*found.span(), value)
            return True
        return False

    def _reword(self, claim: Ref, text: str) -> None:
        if text != " ".join(text.split()):
            raise CannotHold("Argdown keeps no line break or double space in a text")
        members = list(self._each(claim))
        for member in [member for member in members if member().text] or members[:1]:
            urls = member().urls
            self._put(0, len(self.page.text), reworded(self.page, member(), text, gently=self._gently))
            for url in urls:
                if url not in member().urls and re.match("(?i)https?://", url):
                    self._extend(member(), "CITES", url)

    def _link(self, link: Edge) -> None:
        claim, other = (link.end, link.start) if link.type == "ASSERTS" else (link.start, link.end)
        props = self._wanted.nodes[other]
        given = {key: props[key] for key in PROPERTIES[other.label] if key in props}
        if PASSAGE in self._wanted.edges[link]:
            given[PASSAGE] = self._wanted.edges[link][PASSAGE]
        entry = given.get("name", other.id) if other.label == AUTHOR else given
        self._extend(self._members(claim)[0], link.type, given["url"] if list(given) == ["url"] else entry)

    def _extend(self, element: Element, type_: str, entry: Any) -> None:
        keys = KEYS[type_]
        key = next(iter(self._keys(element, *keys[:3])), keys[0])
        before = values.listed(self._data(element).get(key))
        self._enter(element, key, [*before, entry] if before else entry)

    def _unlink(self, link: Edge) -> None:
        claim, other = (link.end, link.start) if link.type == "ASSERTS" else (link.start, link.end)
        props = self._said.nodes[other]
        for member in self._each(claim):
            self._remove_entries(member, link.type, lambda entry: _names(entry, props))
            for url in [url for url in member().urls if _names(url, props)]:
                start, end = self.page.item(member()).words
                linked = rf"\[([^\[\]]+)\]\({re.escape(url)}(?:\s[^()]*)?\)"
                # An address that is part of the sentence stays there, as plain words.
                words = re.sub(linked, r"\1", self.page.text[start:end]).replace(url, escaped(url))
                self._put(start, end, words)

    def _before(self, claim: Ref) -> list[Ref]:
        """For the part of a split claim: that claim and its earlier parts, as far as the map has them."""
        earlier = self._order[: self._order.index(claim)] if claim in self._order else ()
        return [ref for ref in earlier if ref in self._derived]

    def _add_paragraph(self, claim: Ref) -> None:
        statement = self._statement(claim)
        if self._gently and (before := self._before(claim)):
            end = self.page.paragraph_end(self.page.item(self._members(before[-1])[0]).start)
            self._put(end, end, f"\n\n{statement}")
        else:
            self._append(statement)

    def _drop_paragraph(self, claim: Ref) -> None:
        """Any other line that says the claim has gone with its relation."""
        page = self.page
        for element in page.outline.elements:
            if page.ref(element) == self._derived[claim] and not page.depth(element):
                self._put(len(page.text[: page.item(element).start].rstrip("\n")), page.tree_end(element), "")
                return

    def _append(self, paragraph: str) -> None:
        end = len(re.sub(r"(?:\s*^// graph-id \S+)*\s*\Z", "", self.page.text, flags=re.MULTILINE))
        self._put(end, end, f"\n\n{paragraph}")

    def _reshape(self, argument: Ref) -> None:
        (were, old), (premises, aim) = parts_of(argument, self._said), parts_of(argument, self._wanted)
        if were != premises:
            premises.sort(key=lambda claim: self._order.index(claim) if claim in self._order else -1)
        structure = self._structure(argument) if old else None
        if old and aim and structure and aim.type == old.type:
            which = self.page.outline.structures.index(structure)
            lines = [step.inference and step.inference.line for step in structure.steps]
            conclusion = lines.index(self._line(argument))
            if aim == old or (conclusion == len(lines) - 1 and not self._linking):
                self._restructure(which, conclusion, were, premises)
                if aim != old:
                    self._reconclude(which, old.end, aim.end)
                return
        stays_a_line = were == premises and not structure and not self._linking
        if old and aim and stays_a_line and self._redirect(old, aim):
            return
        if structure:
            self._dissolve(structure, self._line(argument))
        elif old and self._is_linked(argument):
            self._relink(argument, were, old)
            return
        elif old:
            self._unrelate(self._relations(argument))
        if not aim:
            return
        if self._linking or (len(premises) > 1 and aim.type != "SUPPORTS"):
            self._add_linked(argument)
        elif len(premises) > 1:
            self._infer(argument, premises, aim.end)
        else:
            self._aim(self._statement(premises[0]), aim, self._before(premises[0]))

    def _is_linked(self, argument: Ref) -> bool:
        """If so, its title can from now on be looked up as a claim's is."""
        title = Ref(CLAIM, self._derived[argument].id)
        elements = (element for element in self.page.outline.elements if self.page.ref(element) == title)
        if not any(MARK.items() <= element.data.items() for element in elements):
            return False
        self._derived[argument] = title
        return True

    def _add_linked(self, argument: Ref) -> None:
        premises, aim = parts_of(argument, self._wanted)
        assert aim
        about = aim.end if aim.end.label == CLAIM else parts_of(aim.end, self._wanted)[0][0]
        title = self._title(f"{LEADS[aim.type]} {self._wanted.nodes[about]['text']}")
        scheme = {key: value for key, value in self._wanted.nodes[argument].items() if key == "scheme"}
        self._aim(f"<{title}> {spelt(MARK | scheme)}", aim)
        element = next(element for element in self.page.outline.elements if element.title == title)
        self._derived[argument] = self.page.ref(element)
        for premise in premises:
            self._hang("+", self._statement(premise), argument)

    def _relink(self, argument: Ref, were: list[Ref], old: Edge) -> None:
        premises, aim = parts_of(argument, self._wanted)
        if aim != old:
            raise CannotHold("its argument with linked premises would have to be written anew")
        leaving = [
            self._relations(Edge("PREMISE_OF", claim, argument)) for claim in were if claim not in premises
        ]
        self._unrelate(sorted(chain(*leaving), key=lambda relation: -relation.line))
        for claim in premises:
            if claim not in were:
                self._hang("+", self._statement(claim), argument)

    def _redirect(self, old: Edge, aim: Edge) -> bool:
        """Changes the sign of its line, or moves that with all under it. False if there is no such line."""
        relations = self._relations(old)
        if aim.end == old.end:
            for relation in relations:
                start, end = self.page.item(self._child(relation)).marker
                self._put(start, end, self.page.text[start:end].replace(SIGNS[old.type], SIGNS[aim.type]))
            return True
        if not self._gently or len(relations) != 1:
            return False
        child = self._child(relations[0])
        if child is not relations[0].source:
            # It is stated under its premise, as in `+> [Target]`.
            if aim.end.label != CLAIM or child.text or child.data or self.page.children(child):
                return False
            turn, name = self.page.outline.elements.index(child), self._statement(aim.end)
            item = self.page.item(self.page.outline.elements[turn])
            self._put(item.marker[0], item.end, f"{SIGNS[aim.type]}> {name}")
            return True
        parent = self._parent(aim)
        return bool(parent and self._rehang(child, SIGNS[aim.type], self._members(parent)[0]))

    def _rehang(self, element: Element, sign: str, parent: Element) -> bool:
        page = self.page
        item, end, at = page.item(element), page.tree_end(element), page.tree_end(parent)
        if item.start <= page.item(parent).start < end:
            return False
        indent = page.indent_under(parent)
        block = page.text[item.marker[1] : end].replace(f"\n{page.indent(element)}", f"\n{indent}")
        edits = [(item.start - 1, end, ""), (at, at, f"\n{indent}{sign}{block}")]
        text = page.text
        for start, stop, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[stop:]
        self._put(0, len(page.text), text)
        return True

    def _reconclude(self, which: int, old: Ref, new: Ref) -> None:
        """Gives a structure another last conclusion."""
        statement, former = self._statement(new), self._statement(old)
        if statement.startswith("<"):
            raise CannotHold(_ONLY_STATEMENTS)
        structure = self.page.outline.structures[which]
        conclusion, owner = structure.steps[-1].statement, structure.argument
        span = self.page.item(conclusion).content, self.page.tree_end(conclusion)
        self._put(*span, statement + self._paragraph(conclusion))
        if owner:
            self._hand_over(owner.name, old, former, new)

    def _hand_over(self, title: str, old: Ref, former: str, new: Ref) -> None:
        """A relation that leaves an argument leaves its conclusion, so it must now name the old one."""
        while relation := next(self._leaving(title, new), None):
            target, child = relation.target, self._child(relation)
            if isinstance(target, Element) and self.page.ref(target) == self._derived[old]:
                self._detach(child)
            elif isinstance(target, Element) and child is target:
                sign = self.page.text[slice(*self.page.item(child).marker)]
                if not self._rehang(child, sign, self._members(old)[0]):
                    return
            else:
                item, turn = self.page.item(child), self.page.outline.elements.index(child)
                self._put(item.start, item.start, f"{self.page.text[item.start : item.content]}{former}\n")
                self._detach(self.page.outline.elements[turn + 1])

    def _leaving(self, title: str, conclusion: Ref) -> Iterator[Relation]:
        for relation in self.page.outline.relations:
            aim = self.page.ref(relation.target) if isinstance(relation.target, Element) else None
            is_own = relation.type == "SUPPORTS" and aim == self._derived[conclusion]
            if relation.source.name == title and not is_own:
                yield relation

    def _parent(self, aim: Edge) -> Ref | None:
        """The item under which a relation says this. None for the undercut of a structure's inference."""
        if aim.end.label == CLAIM or self._is_linked(aim.end):
            return aim.end
        # Argdown aims an undercut at the objection, and so at all that leaves it.
        return None if self._structure(aim.end) else parts_of(aim.end, self._wanted)[0][0]

    def _aim(self, statement: str, aim: Edge, after: Sequence[Ref] = ()) -> None:
        if parent := self._parent(aim):
            self._hang(SIGNS[aim.type], statement, parent, after)
            return
        # Under the inference's line, which serves whether or not it is the last or has a title above it.
        page, line = self.page, self._line(aim.end)
        steps = (step for structure in page.outline.structures for step in structure.steps)
        step = next(step for step in steps if step.inference and step.inference.line == line)
        under = (element for element in page.outline.elements if line < element.line < step.statement.line)
        first = min(under, key=lambda found: found.line, default=None)
        indent = page.indent(first) if first else page.indent(step.statement) + "  "
        self._put(at := page.line_start(step.statement.line), at, f"{indent}_ {statement}\n")

    def _line(self, item: Ref | Edge) -> int:
        if not (line := self._whole.line(self._said.places[item])):
            raise CannotHold("this file does not spell it out itself")
        return line

    def _relations(self, item: Ref | Edge) -> list[Relation]:
        """A map may state one relation from both of its ends. The last comes first."""

        def key(one: Relation) -> tuple[str, Ref, object]:
            target = self.page.ref(one.target) if isinstance(one.target, Element) else one.target
            return one.type, self.page.ref(one.source), target

        every = self.page.outline.relations
        line = self._line(item)
        meant = [key(candidate) for candidate in every if candidate.line == line]
        return sorted(
            (candidate for candidate in every if key(candidate) in meant),
            key=lambda candidate: -candidate.line,
        )

    def _child(self, relation: Relation) -> Element:
        return next(element for element in self.page.outline.elements if element.line == relation.line)

    def _unrelate(self, relations: list[Relation]) -> None:
        for relation in relations:
            self._detach(self._child(relation))

    def _detach(self, element: Element) -> None:
        """What the line says besides, and all under it, becomes a paragraph of its own."""
        page, text = self.page, self.page.text
        start, end = page.item(element).start, page.tree_end(element)
        at = page.paragraph_end(end) if self._gently else max(end, len(text.rstrip("\n")))
        self._put(max(start - 1, 0), at, text[end:at] + self._paragraph(element))

    def _paragraph(self, element: Element) -> str:
        """Nothing for a mere reference, or for a claim that goes."""
        page = self.page
        item, end, ref = page.item(element), page.tree_end(element), page.ref(element)
        is_bare = not (element.text or element.data or element.tags or page.children(element))
        is_bare &= len(page.members(ref)) > 1 and COMMENT not in page.masked[item.start : end]
        undone = any(
            self._derived[removed] == ref for removed in self._said.nodes.keys() - self._wanted.nodes.keys()
        )
        block = page.text[item.content : end].replace(f"\n{page.indent(element)}", "\n")
        return "" if is_bare or undone else f"\n\n{block}"

    def _statement(self, claim: Ref) -> str:
        """A new claim in full, or a reference to one that the map has."""
        if claim in self._derived:
            if (element := self._members(claim)[0]).title is None:
                at, start = self.page.outline.elements.index(element), self.page.item(element).content
                self._put(start, start, f"[{self._title(element.text)}]: ")
                self._derived[claim] = self.page.ref(element := self.page.outline.elements[at])
            return element.name
        props = self._wanted.nodes[claim]
        data = {key: props[key] for key in PROPERTIES[CLAIM] if key in props and key != "text"}
        # In strict mode, only an argument attacks without contradicting.
        title = f"[{self._title(props['text'])}]: " if self._gently else f"<{self._title(props['text'])}>: "
        if self._gently and not self._has_titles():
            title = ""
        return title + escaped(props["text"]) + (f" {spelt(data)}" if data else "")

    def _has_titles(self) -> bool:
        """Whether it is the map's habit to title what it says."""
        titled = [element.title is not None for element in self.page.outline.elements if element.text]
        return 2 * sum(titled) > len(titled)

    def _title(self, text: str) -> str:
        return title_for(text, {element.title or "" for element in self.page.outline.elements})

    def _contradict(self, claim: Ref, other: Ref) -> None:
        if self._members(claim)[0].is_argument:
            claim, other = other, claim
        self._hang(SIGNS["CONTRADICTS"], self._statement(claim), other)

    def _hang(self, sign: str, statement: str, target: Ref, after: Sequence[Ref] = ()) -> None:
        """Below the last of `after` that hangs under the target, or else below all that does."""
        page, members, wanted = self.page, self._members(target), {self._derived[ref] for ref in after}
        places = [
            (one, child)
            for one in members
            for child in page.children(one)
            if page.ref(child) in wanted and page.indent(child) == page.indent_under(one)
        ]
        parent, above = places[-1] if places else (members[0], members[0])
        self._put(end := page.tree_end(above), end, f"\n{page.indent_under(parent)}{sign} {statement}")

    def _infer(self, argument: Ref, premises: list[Ref], conclusion: Ref) -> None:
        lines = [f"({n}) {self._statement(claim)}" for n, claim in enumerate([*premises, conclusion], 1)]
        if any(re.match(r"\(\d+\) <", line) for line in lines):
            raise CannotHold(_ONLY_STATEMENTS)
        scheme = self._wanted.nodes[argument].get("scheme")
        lines.insert(-1, f"-- {escaped(scheme)} --" if scheme else "----")
        # Untitled, it would be taken to reconstruct whichever argument stands above it.
        title = self._title(f"For {self._wanted.nodes[conclusion]['text']}")
        self._append(f"<{title}>\n\n" + "\n".join(lines))

    def _structure(self, argument: Ref) -> Structure | None:
        line = self._line(argument)
        for structure in self.page.outline.structures:
            if any(step.inference and step.inference.line == line for step in structure.steps):
                return structure
        return None

    def _dissolve(self, structure: Structure, line: int) -> None:
        """Takes an inference out. Its statements stay, as paragraphs of their own."""
        page, steps = self.page, structure.steps
        which = page.outline.structures.index(structure)
        first, *later = (at for at, step in enumerate(steps) if step.inference)
        inference, owner = steps[first].inference, structure.argument
        if not inference or inference.line != line or (owner and owner.text and not later):
            raise CannotHold("the argument above its premise-conclusion structure rests on this inference")
        loose = [step.statement for step in steps[: first if later else None]]
        blocks = "".join(map(self._paragraph, loose))
        start, end = page.item(loose[0]).start, page.paragraph_end(page.item(loose[0]).start)
        if later:
            self._put(start, end, page.text[page.item(steps[first].statement).start : end] + blocks)
            for _ in loose:
                self._recount_uses(which, 1, None)
            self._renumber(which)
        else:
            self._put(page.item(owner).start if owner else start, end, blocks.lstrip("\n"))

    def _restructure(self, which: int, conclusion: int, were: list[Ref], premises: list[Ref]) -> None:
        """Gives other premises to the inference above the statement at index `conclusion`."""
        for claim in [premise for premise in premises if premise not in were]:
            statement = self._statement(claim)
            step = self.page.outline.structures[which].steps[conclusion]
            assert step.inference
            if statement.startswith("<"):
                raise CannotHold(_ONLY_STATEMENTS)
            at = self.page.line_start(step.inference.line)
            self._put(at, at, f"{self.page.indent(step.statement)}({step.number}) {statement}\n")
            conclusion += 1
            self._recount_uses(which, conclusion, conclusion)
        for claim in [premise for premise in were if premise not in premises]:
            steps = self.page.outline.structures[which].steps
            refs = [self.page.ref(step.statement) for step in steps]
            if self._derived[claim] in refs:
                at = refs.index(self._derived[claim])
                if steps[at].inference:
                    raise CannotHold("it is also a conclusion in a premise-conclusion structure")
                self._detach(steps[at].statement)
                self._recount_uses(which, at + 1, None)
        if were != premises:
            self._renumber(which)

    def _recount_uses(self, which: int, number: int, user: int | None) -> None:
        """The statement with this number has gone, or has come for the inference at index `user`."""
        for at, step in reversed(list(enumerate(self.page.outline.structures[which].steps))):
            if not step.inference:
                continue
            span = self.page.line_start(step.inference.line), self.page.line_start(step.statement.line)
            if found := _USES.search(self.page.text, *span):
                used = [int(digits) for digits in re.findall("[0-9]+", found[1])]
                if user is None:
                    used = [old - (old > number) for old in used if old != number]
                else:
                    used = [old + (old >= number) for old in used] + [number] * (at == user)
                self._put(*found.span(1), (", " if ", " in found[1] else ",").join(map(str, used)))

    def _renumber(self, which: int) -> None:
        for number in range(len(self.page.outline.structures[which].steps), 0, -1):
            step = self.page.outline.structures[which].steps[number - 1]
            if step.number != str(number):
                self._put(*self.page.item(step.statement).marker, f"({number})")


def _names(entry: Any, props: Props) -> bool:
    """Whether an entry of the metadata stands for this source or author."""
    given = [
        value for value in (entry.values() if isinstance(entry, dict) else [entry]) if isinstance(value, str)
    ]
    if address_of(props):
        return any(is_address_of(props, text) for text in given)
    return any(value.strip() in (props.get("title"), props.get("name")) for value in given)
