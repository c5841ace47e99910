"""Tags, links and metadata as properties, authors and sources. Keys that mean nothing here are left alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from daemons.files.formats import links
from daemons.files.formats.argdown.draft import Draft
from daemons.files.formats.argdown.syntax import Element, Fault
from daemons.files.formats.works import add_passage, author_named
from daemons.model.addresses import address_of
from daemons.model.fragment import Edge, Props, Ref
from daemons.model.parsing import values
from daemons.model.parsing.faults import shown
from daemons.model.vocabulary import AUTHOR, CLAIM, CLAIM_LINKS, ENDS, KINDS, PASSAGE, SOURCE

MOST_AUTHORS = 50
OF_DESCRIPTION = "of_description"
"""A structure's metadata describes its conclusion. What stands under this key is about its description."""
KEYS: dict[str, tuple[str, ...]] = {
    "ASSERTS": ("author", "authors", "asserted_by"),
    "AGREES_WITH": ("agreed_by",),
    "DISPUTES": ("disputed_by",),
    "ATTRIBUTED_TO": ("attributed_to",),
    "CITES": ("source", "sources", "cites", "url", "doi"),
    # Argdown has no sign for these links between claims. They are written as `{same_as: [Title]}`.
    **{type_: (type_.lower(),) for type_ in CLAIM_LINKS if type_ != "CONTRADICTS"},
}
"""The keys that state each type of link. The first is the one that we write."""
_PEOPLE = {key: type_ for type_, keys in KEYS.items() if AUTHOR in ENDS[type_] for key in keys}
_CLAIM_LINKS = {keys[0]: type_ for type_, keys in KEYS.items() if type_ in CLAIM_LINKS}
_SOURCE_KEYS = {"date": "published", "year": "published", "link": "url", "name": "title"}
_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_DOI = re.compile(r"(?:doi: ?|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
# Where two give one property, the higher rank wins.
_ARGUMENT, _TAG, _STATED = range(3)


def listed(value: Any) -> list[Any]:
    return [item for item in values.listed(value) if not values.absent(item)]


def entries(data: Props) -> Iterator[tuple[str, Any]]:
    """`validUntil`, `Valid until` and `valid-until` are all `valid_until`."""
    for key, value in data.items():
        if not values.absent(value):
            yield re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", key.strip()).lower(), value


def entry_for(name: str) -> str:
    """How metadata names a statement or an argument."""
    return name[1:-1] if name.startswith("[") else name


def spellings(entry: Any) -> list[str]:
    """The names that an entry may mean. YAML takes a statement's brackets for a list, unless quoted."""
    while isinstance(entry, list) and len(entry) == 1:
        entry = entry[0]
    name = " ".join(str(entry).split())
    return [name, f"[{name}]", f"<{name}>"]


class Metadata:
    def __init__(self, draft: Draft, placeholder: re.Pattern[str], named: Mapping[str, Ref]) -> None:
        self._draft, self._placeholder, self._named = draft, placeholder, named
        self._addresses: dict[Ref, str] = {}
        self._given: dict[tuple[Ref, str], list[tuple[int, int, Any]]] = defaultdict(list)

    def describe(self, claim: Ref, element: Element, inherited: bool = False) -> None:
        """`inherited` marks what an argument says of its conclusion, which the conclusion may overrule."""
        line = element.line
        for tag in map(str.lower, element.tags):
            if tag in KINDS or tag == "sorry":
                key, value = ("kind", tag) if tag in KINDS else ("sorry", True)
                self._given[claim, key].append((_ARGUMENT if inherited else _TAG, line, value))
        for url in element.urls:
            if links.is_no_address(url):
                self._draft.skip(line, links.no_address(url))
                self._cite(claim, {"title": links.words_of(url)}, line)
            elif _URL.match(url):
                self._cite(claim, {"url": url}, line)
        for key, value in entries(element.data):
            if key in KEYS["CITES"]:
                for source in listed(value):
                    self._cite(claim, source, line)
            elif key == "date" or (key in values.CLEANERS[CLAIM] and key != "text"):
                self._set(claim, key, value, line, _ARGUMENT if inherited else _STATED)
        for type_, author in self._people(element):
            ends = (claim, author) if type_ == "ATTRIBUTED_TO" else (author, claim)
            self._draft.edge(type_, *ends, line)
        for key, value in entries(element.data):
            for entry in listed(value) if key in _CLAIM_LINKS else ():
                other = next((self._named[name] for name in spellings(entry) if name in self._named), None)
                if other is None or other == claim:
                    self._draft.skip(line, f"{key}: no other statement has the title {shown(entry)}")
                else:
                    self._draft.edge(_CLAIM_LINKS[key], claim, other, line)

    def credit_all(self, claims: set[Ref], argument: list[Element]) -> None:
        """Whoever makes an argument asserts its premises too."""
        authors = {
            who: element.line
            for element in argument
            for type_, who in self._people(element)
            if type_ == "ASSERTS"
        }
        if len(authors) > MOST_AUTHORS:
            raise Fault(argument[0].line, f"the argument has more than {MOST_AUTHORS} authors")
        for author, line in authors.items():
            for claim in sorted(claims):
                self._draft.edge("ASSERTS", author, claim, line)

    def _people(self, element: Element) -> Iterator[tuple[str, Ref]]:
        for key, value in entries(element.data):
            for person in listed(value) if key in _PEOPLE else ():
                if author := self._author(person, key, element.line):
                    yield _PEOPLE[key], author

    def finish(self) -> None:
        for (ref, key), given in self._given.items():
            top = max(rank for rank, _, _ in given)
            (first, value), *others = ((line, value) for rank, line, value in given if rank == top)
            if other := next((other for other in others if other[1] != value), None):
                there = f"{shown(value)} on {self._draft.place(first)}"
                cause = f"{key} is {shown(other[1])} here and {there}; neither is kept"
                self._draft.skip(other[0], cause)
            else:
                self._draft.node(ref, {key: value}, first)

    def _set(self, ref: Ref, key: str, value: Any, line: int, rank: int = _STATED) -> None:
        name = "as_of" if key == "date" and ref.label == CLAIM else _SOURCE_KEYS.get(key, key)
        if cleaner := values.CLEANERS[ref.label].get(name):
            try:
                cleaned = cleaner(value)
                self._given[ref, name].append((rank, line, cleaned))
            except ValueError as error:
                # A map written for another purpose may hold anything under our keys.
                self._draft.skip(line, f"{key}: {error}")

    def _author(self, person: Any, key: str, line: int) -> Ref | None:
        name = person.get("name") if isinstance(person, dict) else person
        if not isinstance(name, str) or not 0 < len(name := " ".join(name.split())) <= 200:
            self._draft.skip(line, f"{key}: expected a name, found {shown(person)}")
            return None
        author, props = author_named(name, self._draft.document, self._placeholder)
        self._draft.node(author, props, line)
        return author

    def _stands_for(self, work: Ref, url: str) -> bool:
        """A DOI's id goes to one address of the work, and never to one that points into it."""
        address = address_of({"url": url})
        return "#" not in url and self._addresses.setdefault(work, address) == address

    def _cite(self, claim: Ref, given: Any, line: int) -> None:
        if isinstance(given, str):
            text = given.strip()
            key = "url" if _URL.fullmatch(text) else "doi" if _DOI.fullmatch(text) else "title"
            if key == "title" and " " not in text:
                return  # A label such as "C1a" names no work.
            given = {key: text}
        fields = dict(entries(given)) if isinstance(given, dict) else {}
        named = {_SOURCE_KEYS.get(k, k): v.strip() for k, v in fields.items() if isinstance(v, str)}
        if doi := _DOI.fullmatch(named.get("doi") or named.get("url", "")):
            fields["doi"] = doi[1].lower()
            source = self._draft.shared(SOURCE, f"doi:{fields['doi']}")
            if "url" in named and not self._stands_for(source, named["url"]):
                source = self._draft.shared(SOURCE, named["url"])
        elif "url" in named:
            source = self._draft.shared(SOURCE, named["url"])
        elif name := named.get("title") or named.get("doi"):
            source = self._draft.generated(SOURCE, name)
        else:
            self._draft.skip(line, f"a source needs a title, a url or a doi; found {shown(given)}")
            return
        self._draft.node(source, {}, line)
        self._draft.edge("CITES", claim, source, line)
        for key, value in fields.items():
            self._set(source, key, value, line)
        if PASSAGE in fields:
            self._quote(Edge("CITES", claim, source), fields[PASSAGE], line)

    def _quote(self, citation: Edge, given: Any, line: int) -> None:
        try:
            add_passage(self._draft.document, citation, values.passage(given), self._draft.place(line))
        except ValueError as error:
            self._draft.skip(line, f"{PASSAGE}: {error}")
