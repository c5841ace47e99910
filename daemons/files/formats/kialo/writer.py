"""Writes one debate as Kialo's text export: numbered pros and cons, and then their sources."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from daemons.files.formats.kialo.markup import read_wording, source_of
from daemons.files.formats.kialo.outline import DEEPEST, LONGEST_ENTRY
from daemons.files.formats.native.exportable import exportable
from daemons.files.formats.nesting import Branch, Link, claims_in_order, nest
from daemons.model.addresses import is_address_of
from daemons.model.fragment import Edge, Fragment, Props, Ref
from daemons.model.vocabulary import (
    ARGUMENT,
    ARGUMENT_TARGETS,
    AUTHOR,
    CLAIM,
    CONCEPT,
    PASSAGE,
    PROVENANCE,
    SOURCE,
)

_DISCUSSION = re.compile(r"Kialo discussion #([0-9]+)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Words that the reader would take for the start of an entry, a title or a link to another claim.
_STRUCTURE = re.compile(
    r"[0-9][0-9.]* ?(?:pro|con|thesis|question) ?:|discussion (?:title|name) ?:|(?:->|→) ?See", re.IGNORECASE
)


def dumps(fragment: Fragment, left_out: list[str]) -> str:
    """`left_out` gets a line for each broken part, and each kind of thing that Kialo cannot hold."""
    sound = exportable(fragment)
    order = claims_in_order(fragment)
    titles = [fragment.nodes[claim].get("debate_title") for claim in order]
    writer = _Writer(sound, [claim for claim in order if claim in sound.nodes])
    text = writer.text(next((title for title in titles if isinstance(title, str)), ""))
    left_out += sound.skipped
    left_out += (f"{what}: {n:,}" for what, n in sorted(writer.lost.items()))
    return text


class _Writer:
    def __init__(self, graph: Fragment, claims: list[Ref]) -> None:
        self.lost = Counter[str]()
        self._graph = graph
        self._premises: dict[Ref, list[Ref]] = defaultdict(list)
        self._citations: dict[Ref, list[Edge]] = defaultdict(list)
        self._sources: list[str] = []
        for edge in sorted(graph.edges):
            if edge.type == "PREMISE_OF":
                self._premises[edge.end].append(edge.start)
            elif edge.type == "CITES":
                self._citations[edge.start].append(edge)
            elif edge.type not in ARGUMENT_TARGETS:
                self._lose(f"{edge.type} links")
        self._tops = self._under_question(nest(claims, self._links(), DEEPEST - 2))
        self._count_lost_properties()

    def text(self, title: str) -> str:
        if not self._tops:
            return ""
        entries = list(_numbered(self._tops, ""))
        numbers = {branch.node: number for number, branch in entries if not branch.is_reference}
        blocks = [f"Discussion Name:\n{_one_line(title or self._graph.nodes[self._tops[0].node]['text'])}"]
        for number, branch in entries:
            indent = "  " * (number.count(".") - 1)
            words = f"-> See {numbers[branch.node]}" if branch.is_reference else self._words(branch.node)
            blocks.append(f"{indent}{number} {branch.link}:\n{indent}{words}")
        if self._sources:
            blocks.append("\n".join(["Sources:", *self._sources]))
        return "\n\n".join(blocks) + "\n"

    def _lose(self, what: str) -> None:
        self.lost[f"{what}, which Kialo cannot hold"] += 1

    def _links(self) -> set[Link]:
        links: set[Link] = set()
        for type_, argument, target in self._graph.edges:
            if type_ not in ARGUMENT_TARGETS:
                continue
            if type_ == "UNDERCUTS":
                self.lost["that a claim undercuts a link; it is written as a con of the link's premise"] += 1
                target = self._premises[target][0]
            if len(self._premises[argument]) > 1:
                self.lost["that premises work together; each is written as a pro or con of its own"] += 1
            for premise in self._premises[argument]:
                link = premise, "Pro" if type_ == "SUPPORTS" else "Con", target
                if premise == target or link in links:
                    self._lose("repeated links and links from a claim to itself")
                else:
                    links.add(link)
        return links

    def _under_question(self, tops: list[Branch]) -> list[Branch]:
        """The graph does not link a discussion's question to its theses."""
        questions = [top for top in tops if self._graph.nodes[top.node].get("kind") == "question"]
        theses = [replace(top, link="Thesis") for top in tops if not questions or top is not questions[0]]
        if not questions:
            return theses
        return [replace(questions[0], link="Question", below=[*theses, *questions[0].below])]

    def _count_lost_properties(self) -> None:
        questions = {top.node for top in self._tops if top.link == "Question"}
        cited = {edge.end for edges in self._citations.values() for edge in edges}
        for ref, props in self._graph.nodes.items():
            if ref.label in (AUTHOR, CONCEPT) or (ref.label == SOURCE and ref not in cited):
                self._lose("sources of no claim" if ref.label == SOURCE else f"{ref.label.lower()}s")
                continue
            held = {CLAIM: {"text", "debate_title", *["kind"] * (ref in questions)}, ARGUMENT: set()}
            kept = source_of(_address(ref, props)).keys() if ref.label == SOURCE else held[ref.label]
            for key in props.keys() - {*kept, *PROVENANCE}:
                self._lose(f"{key} of {ref.label.lower()}s")
        for props in (*self._graph.nodes.values(), *self._graph.edges.values()):
            if not props.keys().isdisjoint(PROVENANCE):
                self._lose("provenance")

    def _words(self, claim: Ref) -> str:
        citations, lead = self._citations[claim], ""
        sources = [self._graph.nodes[edge.end] for edge in citations]
        words = _escaped(_one_line(self._graph.nodes[claim]["text"]), sources)
        for edge, source in zip(citations, sources, strict=True):
            address, passage = _address(edge.end, source), self._graph.edges[edge].get(PASSAGE)
            discussion = _DISCUSSION.fullmatch(address)
            if discussion and not lead and not passage:
                lead = f"-> See discussion #{discussion[1]}: "
                continue
            number = f"[{len(self._sources) + 1}]"
            quote = f'\n"{_one_line(passage)}"' if passage else ""
            self._sources.append(f"{number} " + address.replace("\\", "\\\\") + quote)
            words += f" {number}"
        if len(lead + words) > LONGEST_ENTRY:
            self.lost[f"nothing more, but `import` refuses claims of over {LONGEST_ENTRY:,} characters"] += 1
        return lead + words


def _numbered(branches: list[Branch], above: str) -> Iterator[tuple[str, Branch]]:
    for at, branch in enumerate(branches, 1):
        yield f"{above}{at}.", branch
        yield from _numbered(branch.below, f"{above}{at}.")


def _address(source: Ref, props: Props) -> str:
    doi = props.get("doi") and f"https://doi.org/{props['doi']}"
    return _one_line(props.get("url") or doi or props.get("title") or source.id)


def _one_line(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", text).split()) or "\ufffd"


def _escaped(text: str, sources: list[Props]) -> str:
    """Markdown's link to nowhere keeps words from being read as a citation, or as part of the outline."""
    written = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    uncited = {
        address
        for address in read_wording(written, ()).addresses
        if not any(is_address_of(source, address) for source in sources)
    }
    if uncited:
        written = " ".join(
            f"[{word}]()" if any(address in word.replace("\\", "") for address in uncited) else word
            for word in written.split(" ")
        )
    return f"[](){written}" if _STRUCTURE.match(written) else written
