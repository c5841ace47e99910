"""Who said what. A locution (`L`), or a reply (`TA`), acts on a claim through a `YA`, which names the act."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from daemons.files.formats.aif.nodeset import Nodeset
from daemons.files.formats.works import author_named
from daemons.model.fragment import Document, Edge, Ref
from daemons.model.vocabulary import CLAIM

# The colon of a web address or of a time of day ends no name.
_SPEAKER = re.compile(r"([^:\n]{1,60}):(?!//|(?<=\d:)\d\d\b)")
_STANCES = {"agreeing": "AGREES_WITH", "disagreeing": "DISPUTES"}
_COPYING = ("analysing", "analyzing")
_QUESTIONS = ("pure questioning", "questioning", "default questioning")
_UNCOMMITTED = (*_QUESTIONS, "directive questioning", "challenging", "pure challenging", "hypothesising")


def add_speech(document: Document, nodeset: Nodeset, placeholder: re.Pattern[str]) -> None:
    speech = _Speech(document, nodeset, placeholder)
    for anchor in nodeset.of_type("YA"):
        for id_ in nodeset.after(anchor, "I"):
            if Ref(CLAIM, id_) in document.nodes:
                speech.add(anchor, Ref(CLAIM, id_))
    asserted = {edge.end for edge in document.edges if edge.type == "ASSERTS"}
    for claim in speech.asked - asserted:
        document.nodes[claim]["kind"] = "question"


def _stance(act: str) -> str | None:
    return None if act in _UNCOMMITTED else _STANCES.get(act, "ASSERTS")


class _Speech:
    def __init__(self, document: Document, nodeset: Nodeset, placeholder: re.Pattern[str]) -> None:
        self.document, self.nodeset, self.placeholder = document, nodeset, placeholder
        self.asked: set[Ref] = set()
        copying = (anchor for anchor in nodeset.of_type("YA") if self._act(anchor) in _COPYING)
        self.copies = {locution for anchor in copying for locution in nodeset.before(anchor, "L")}
        self.reporters = self._outermost_reporters()
        self.labels = self._labels()

    def add(self, anchor: str, claim: Ref) -> None:
        act = self._act(anchor)
        if act in _QUESTIONS:
            self.asked.add(claim)
        for locution in self.nodeset.before(anchor, "L"):
            if locution in self.reporters:
                self._add_report(locution, act, claim)
            else:
                self._link(locution, _stance(act), claim)
        if act in _STANCES or act == "asserting":
            for transition in self.nodeset.before(anchor, "TA"):
                for reply in self.nodeset.after(transition, "L"):
                    self._link(self.reporters.get(reply, (reply,))[0], _stance(act), claim)

    def _add_report(self, quoted: str, act: str, claim: Ref) -> None:
        reporter, reporting_act = self.reporters[quoted]
        if _stance(act) == "ASSERTS":
            self._link(reporter, _stance(reporting_act), claim)
        # Quoting oneself renders nobody else's view, and what one is said to deny is not one's view.
        if self._name(quoted) != self._name(reporter) and _stance(act) != "DISPUTES":
            self._link(quoted, "ATTRIBUTED_TO", claim)

    def _act(self, anchor: str) -> str:
        return " ".join(self.nodeset.nodes[anchor].text.lower().split())

    def _quotes(self, locution: str) -> Iterator[tuple[str, str]]:
        if locution not in self.copies:
            for anchor in self.nodeset.after(locution, "YA"):
                for quoted in self.nodeset.after(anchor, "L"):
                    if quoted != locution:
                        yield quoted, self._act(anchor)

    def _outermost_reporters(self) -> dict[str, tuple[str, str]]:
        """For each quoted locution: the one that was really spoken, however deep the nesting, and its act."""
        quotes = {locution: list(self._quotes(locution)) for locution in self.nodeset.of_type("L")}
        quoted = {inner for found in quotes.values() for inner, _ in found}
        waiting = [(inner, (id_, act)) for id_ in quotes if id_ not in quoted for inner, act in quotes[id_]]
        reporters: dict[str, tuple[str, str]] = {}
        for locution, reporter in waiting:
            if locution not in reporters:
                reporters[locution] = reporter
                waiting += ((inner, reporter) for inner, _ in quotes[locution])
        return reporters

    def _name(self, locution: str) -> str:
        listed, prefix = self._listed(locution), self._prefix(locution)
        reporter = self.reporters.get(locution)
        # Some tables list a quotation under whoever quotes it.
        if (
            not listed
            or self.placeholder.search(listed)
            or (reporter and listed == self._listed(reporter[0]))
        ):
            return prefix or listed
        return self.labels.get(listed, listed)

    def _listed(self, locution: str) -> str:
        return " ".join(self.nodeset.participants.get(locution, "").split())

    def _prefix(self, locution: str) -> str:
        found = _SPEAKER.match(self.nodeset.nodes[locution].text.lstrip())
        return " ".join(found[1].split()) if found else ""

    def _labels(self) -> dict[str, str]:
        """A listed speaker whose every locution starts with one part of their name goes by that part."""
        prefixes = defaultdict(set)
        for locution in self.nodeset.of_type("L"):
            if locution not in self.reporters:
                prefixes[self._listed(locution)].add(self._prefix(locution))
        labels = {name: min(used) for name, used in prefixes.items() if len(used) == 1}
        users = Counter(labels.values())
        return {
            name: label
            for name, label in labels.items()
            if users[label] == 1 and label and set(label.casefold().split()) <= set(name.casefold().split())
        }

    def _link(self, locution: str, type_: str | None, claim: Ref) -> None:
        if type_ is None or locution in self.copies or not (name := self._name(locution)):
            return
        author, props = author_named(name, self.document, self.placeholder)
        edge = Edge(type_, claim, author) if type_ == "ATTRIBUTED_TO" else Edge(type_, author, claim)
        self.document.add(author, f"node {locution}", props)
        self.document.add(edge, f"node {locution}")
