"""Edits what a statement says of itself: its words, properties, authors, sources and cross-references."""

import re
from collections.abc import Callable
from typing import Any

import yaml

from daemons.files.formats.argdown.escaping import escaped, spelt
from daemons.files.formats.argdown.metadata import KEYS, OF_DESCRIPTION, entries, entry_for, spellings
from daemons.files.formats.argdown.syntax import Element
from daemons.files.patching.argdown.edit import Edit
from daemons.files.patching.argdown.wording import reworded
from daemons.files.patching.decided import Property
from daemons.files.patching.editor import CannotHold
from daemons.model.addresses import address_of, is_address_of
from daemons.model.fragment import Edge, Props, Ref
from daemons.model.parsing import values
from daemons.model.vocabulary import AUTHOR, CLAIM_LINKS, KINDS, PASSAGE, PROPERTIES, RETIRED, SOURCE

_AUTHORS_AND_SOURCES = ("ASSERTS", "ATTRIBUTED_TO", "CITES")
_BLOCK_STYLE = re.compile(r"\{ *\n(?!\s*[^\n]*, *\n)")


class MetadataEdit(Edit):
    def _change(self) -> None:
        subject = self._subject
        if isinstance(subject, Property):
            self._set(*subject)
            return
        assert isinstance(subject, Edge)
        if subject.type in CLAIM_LINKS:
            self._cross_refer(subject)
        elif subject.type not in _AUTHORS_AND_SOURCES:
            raise CannotHold(f"Argdown has no {subject.type} link")
        elif subject in self._wanted.edges:
            self._link(subject)
        else:
            self._unlink(subject)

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

    def _cross_refer(self, link: Edge) -> None:
        if link in self._wanted.edges:
            name = self._statement(link.end)
            self._extend(self._members(link.start)[0], link.type, entry_for(name))
            return
        name = self._members(link.end)[0].name
        for member in self._each(link.start):
            self._remove_entries(member, link.type, lambda entry: name in spellings(entry))

    def _link(self, link: Edge) -> None:
        claim, other = (link.end, link.start) if link.type == "ASSERTS" else (link.start, link.end)
        props = self._wanted.nodes[other]
        given = {key: props[key] for key in PROPERTIES[other.label] if key in props}
        if PASSAGE in self._wanted.edges[link]:
            given[PASSAGE] = self._wanted.edges[link][PASSAGE]
        entry = given.get("name", other.id) if other.label == AUTHOR else given
        self._extend(self._members(claim)[0], link.type, given["url"] if list(given) == ["url"] else entry)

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

    def _extend(self, element: Element, type_: str, entry: Any) -> None:
        keys = KEYS[type_]
        key = next(iter(self._keys(element, *keys[:3])), keys[0])
        before = values.listed(self._data(element).get(key))
        self._enter(element, key, [*before, entry] if before else entry)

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
            block = _with_entry(self.page.text[start:end], key, value)
            self._put(start if block else len(self.page.text[:start].rstrip()), end, block)
        elif value is not None:
            self._put(item.end, item.end, f" {spelt({key: value})}")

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


def _names(entry: Any, props: Props) -> bool:
    """Whether an entry of the metadata stands for this source or author."""
    given = [
        value for value in (entry.values() if isinstance(entry, dict) else [entry]) if isinstance(value, str)
    ]
    if address_of(props):
        return any(is_address_of(props, text) for text in given)
    return any(value.strip() in (props.get("title"), props.get("name")) for value in given)


def _with_entry(block: str, key: str, value: Any) -> str:
    """A block of metadata with one entry set, or removed for `None`. An emptied block goes."""
    in_lines = bool(_BLOCK_STYLE.match(block))
    try:
        root = yaml.compose((f" {block[1:-1]}" if in_lines else block).replace("\t", " "), yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise CannotHold("its metadata is not strict YAML") from error
    spans = [(name.value, name.start_mark.index, _end(item)) for name, item in (root.value if root else ())]
    entry, names = f"{spelt(key)}: {spelt(value)}", [name for name, _, _ in spans]
    if key not in names:
        if value is None or not spans:
            return block if value is None else f"{{{entry}}}"
        _, start, end = spans[-1]
        if not in_lines:
            return f"{block[:end]}, {entry}{block[end:]}"
        end = at if (at := block.find("\n", end)) >= 0 else end
        return block[:end] + block[block.rfind("\n", 0, start) : start] + entry + block[end:]
    _, start, end = spans[at := names.index(key)]
    if value is not None:
        return block[:start] + entry + block[end:]
    if at + 1 < len(spans):
        return block[:start] + block[spans[at + 1][1] :]
    return block[: spans[at - 1][2]] + block[end:] if at else ""


def _end(node: yaml.Node) -> int:
    """A collection in block style is said to end where the next entry starts."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _end(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.index)
