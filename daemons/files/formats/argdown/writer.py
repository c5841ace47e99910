"""Writes Argdown as an outline: each conclusion, with its reasons and objections nested under it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from unicodedata import normalize
from urllib.parse import unquote

from daemons.files.formats.argdown.escaping import escape_text, spelt
from daemons.files.formats.argdown.includes import LARGEST_MEGABYTES
from daemons.files.formats.argdown.metadata import KEYS, entry_for
from daemons.files.formats.argdown.structures import LEADS, MARK
from daemons.files.formats.argdown.syntax import DEEPEST, SIGNS
from daemons.files.formats.argdown.titles import title_for
from daemons.files.formats.native.exportable import exportable
from daemons.files.formats.nesting import Branch, Link, claims_in_order, nest
from daemons.model.fragment import Edge, Fragment, Props, Ref
from daemons.model.vocabulary import (
    ARGUMENT,
    ARGUMENT_TARGETS,
    AUTHOR,
    CLAIM,
    CONCEPT,
    LISTS,
    PASSAGE,
    PROPERTIES,
    PROVENANCE,
    SHARED,
)

_HELD = {*KEYS, *ARGUMENT_TARGETS, "PREMISE_OF", "CONTRADICTS"}
# These hold ids, which the map does not keep, or describe an author, who is only a name in it.
_LOST = {*LISTS, *PROVENANCE, "superseded_by", "neutral"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MAP_ORIGIN = re.compile(r"(.+)\.(?:argdown|ad): ", re.IGNORECASE)
_TITLE = re.compile(r"(?![-+_!~])[^\[\]<>{}\\@\x00-\x1f]{1,180}")
_RULES = re.compile(r"[^\W_]+(?:,? [^\W_]+)*")
_LONGEST_NAME = 180


def dumps(fragment: Fragment, left_out: list[str]) -> str:
    """`left_out` gets a line for each broken part, and each kind of thing that Argdown cannot hold."""
    sound = exportable(fragment)
    left_out += sound.skipped
    left_out += [
        f"{what}, which Argdown cannot hold: {n:,}" for what, n in sorted(Counter(_lost(sound)).items())
    ]
    claims = [claim for claim in claims_in_order(fragment) if claim in sound.nodes]
    text = "\n".join(f"{block}\n" for block in _Map(sound, claims, _own_names(fragment)).blocks())
    if len(text.encode()) > LARGEST_MEGABYTES * 1_000_000:
        left_out.append(f"nothing more, but `import` reads no map of over {LARGEST_MEGABYTES} MB, as this is")
    return text


def _lost(sound: Fragment) -> Iterator[str]:
    held = {end for edge in sound.edges if edge.type in _HELD for end in (edge.start, edge.end)}
    for ref, props in sound.nodes.items():
        if ref.label in SHARED and ref not in held:
            yield "concepts" if ref.label == CONCEPT else f"{ref.label.lower()}s of no claim"
        yield from (f"the property {key!r} of {ref.label.lower()}s" for key in props.keys() & _LOST)
    for edge, props in sound.edges.items():
        if edge.type not in _HELD:
            yield f"{edge.type} links"
        elif not props.keys().isdisjoint(PROVENANCE):
            yield f"the provenance of {edge.type} links"


def _own_names(graph: Fragment) -> dict[Ref, tuple[str, bool]]:
    """The titles that items had in an Argdown map, each with whether it was an <argument>'s.

    Saved under its old name, the map then gives them their ids again.
    """
    origins = (_MAP_ORIGIN.match(str(props.get("origin"))) for props in graph.nodes.values())
    maps, names = {normalize("NFC", found[1]) for found in origins if found}, {}
    for ref in graph.nodes:
        scope, _, name = ref.id.partition(":")
        is_argument = name.startswith("<") and name.endswith(">")
        title = unquote(name[1:-1] if is_argument else name)
        if scope in maps and _TITLE.fullmatch(title):
            names[ref] = title, is_argument
    return names


class _Map:
    """An argument is a mere `+`, `-` or `_` where that says all of it. Any other has a title of its own."""

    def __init__(self, sound: Fragment, claims: list[Ref], own_names: dict[Ref, tuple[str, bool]]) -> None:
        self._graph, self._claims = sound, claims
        self._rank = {claim: at for at, claim in enumerate(claims)}
        self._edges: dict[Ref, list[Edge]] = defaultdict(list)
        self._premises: dict[Ref, list[Ref]] = defaultdict(list)
        self._undercuts: dict[Ref, list[Ref]] = defaultdict(list)
        self._aims: dict[Ref, Edge] = {}
        for edge in sorted(sound.edges):
            if edge.type == "PREMISE_OF":
                self._premises[edge.end].append(edge.start)
            elif edge.type in ARGUMENT_TARGETS:
                self._aims[edge.start] = edge
                self._undercuts[edge.end] += [edge.start] * (edge.type == "UNDERCUTS")
            else:
                self._edges[edge.end if edge.start.label == AUTHOR else edge.start].append(edge)
        self._titled = self._titled_arguments()
        self._structures = {ref for ref in self._titled if self._aims[ref].type == "SUPPORTS"}
        self._names = self._author_names()
        self._name_claims_and_arguments(own_names)

    def _titled_arguments(self) -> set[Ref]:
        uses = Counter(premise for premises in self._premises.values() for premise in premises)
        first: dict[tuple[Ref, str, Ref], Ref] = {}
        for argument, aim in self._aims.items():
            if len(self._premises[argument]) == 1 and "scheme" not in self._graph.nodes[argument]:
                first.setdefault((self._premises[argument][0], aim.type, aim.end), argument)
        simple = set(first.values())
        bare = {argument for argument in simple if not self._undercuts[argument]}
        # An undercut under a statement meets every relation that leaves it.
        undercut = {
            argument
            for argument in simple
            if uses[self._premises[argument][0]] == 1
            and self._aims[argument].type != "UNDERCUTS"
            and bare.issuperset(self._undercuts[argument])
        }
        return self._aims.keys() - bare - undercut

    def _author_names(self) -> dict[Ref, str]:
        names, taken, copies = {}, set[str](), Counter[str]()
        for ref in sorted(ref for ref in self._graph.nodes if ref.label == AUTHOR):
            name = stem = _plain(self._graph.nodes[ref].get("name", ref.id))[:_LONGEST_NAME].strip() or AUTHOR
            while name in taken:
                copies[stem] += 1
                name = f"{stem} ({copies[stem] + 1})"
            taken.add(name)
            names[ref] = name
        return names

    def _name_claims_and_arguments(self, own_names: dict[Ref, tuple[str, bool]]) -> None:
        # Only a statement may stand in a premise-conclusion structure or a contradiction.
        statements = {claim for ref in self._structures for claim in self._premises[ref]}
        statements |= {self._aims[ref].end for ref in self._structures}
        statements |= {end for edge in self._graph.edges if edge.type == "CONTRADICTS" for end in edge[1:]}
        taken: dict[bool, set[str]] = {True: set(), False: set()}
        items = [*sorted(self._titled), *self._claims]
        for ref in sorted(items, key=lambda ref: ref not in own_names):
            title, was_argument = own_names.get(ref, ("", False))
            is_argument = ref.label == ARGUMENT or (was_argument and ref not in statements)
            if not title or title in taken[is_argument]:
                title = title_for(title or _plain(self._words(ref)), taken[is_argument])
            taken[is_argument].add(title)
            self._names[ref] = f"<{title}>" if is_argument else f"[{title}]"

    def _words(self, ref: Ref) -> str:
        if ref.label == CLAIM:
            return str(self._graph.nodes[ref]["text"])
        type_, _, target = self._aims[ref]
        return f"{LEADS[type_]} {self._words(target if target.label == CLAIM else self._premises[target][0])}"

    def _links(self) -> Iterator[Link]:
        def standing_for(node: Ref) -> Ref:
            return node if node.label == CLAIM or node in self._titled else self._premises[node][0]

        for argument, aim in self._aims.items():
            yield standing_for(argument), aim.type, standing_for(aim.end)
            if argument in self._titled:
                yield from ((premise, "PREMISE_OF", argument) for premise in self._premises[argument])

    def blocks(self) -> Iterator[str]:
        def place(ref: Ref) -> tuple[int, Ref]:
            return min(self._rank[claim] for claim in self._premises.get(ref, [ref])), ref

        order = sorted([*self._claims, *self._titled], key=place)
        for top in nest(order, self._links(), DEEPEST - 2):
            yield "\n".join(self._lines(top, "", ""))
            for branch in top.walk():
                if branch.node in self._structures and not branch.is_reference:
                    yield self._structure(branch)

    def _lines(self, branch: Branch, marker: str, indent: str) -> Iterator[str]:
        node, name, inner = branch.node, self._names[branch.node], indent + "    "
        if branch.is_reference or node in self._structures:
            yield f"{indent}{marker}{name}"
        elif node.label == CLAIM:
            yield f"{indent}{marker}{self._statement(node)}"
            contradicted = (edge.end for edge in self._edges[node] if edge.type == "CONTRADICTS")
            yield from (f"{inner}>< {self._names[other]}" for other in contradicted)
        else:
            yield f"{indent}{marker}{name} {spelt(MARK | self._props(node))}"
        for below in branch.below:
            if below.link != "PREMISE_OF" or node not in self._structures:
                yield from self._lines(below, f"{SIGNS.get(below.link, '+')} ", inner)

    def _structure(self, argument: Branch) -> str:
        premises = [branch for branch in argument.below if branch.link == "PREMISE_OF"]
        lines = [self._names[argument.node], ""]
        for number, premise in enumerate(premises, 1):
            lines += self._lines(premise, f"({number}) ", "")
        scheme = self._graph.nodes[argument.node].get("scheme")
        rules = scheme and (scheme if _RULES.fullmatch(scheme) else spelt({"scheme": scheme}))
        lines.append(f"-- {rules} --" if rules else "----")
        return "\n".join([*lines, f"({len(premises) + 1}) {self._names[self._aims[argument.node].end]}"])

    def _statement(self, claim: Ref) -> str:
        data, name = self._props(claim), self._names[claim]
        text = _plain(data.pop("text")) or "\ufffd"
        tag = f" #{data.pop('kind')}" if "kind" in data else ""
        listed: dict[str, list[object]] = defaultdict(list)
        for edge in self._edges[claim]:
            other = edge.end if edge.start == claim else edge.start
            if edge.type == "CITES":
                listed["source"].append(self._source(edge))
            elif edge.type in KEYS:
                entry = self._names[other] if other.label == AUTHOR else entry_for(self._names[other])
                listed[KEYS[edge.type][0]].append(entry)
        data |= {key: entries if len(entries) > 1 else entries[0] for key, entries in listed.items()}
        return f"{name}: {escape_text(text)}{tag}{f' {spelt(data)}' if data else ''}"

    def _source(self, citation: Edge) -> Props | str:
        source = self._props(citation.end)
        if not source.keys() & {"title", "url", "doi"}:
            source["title"] = citation.end.id
        if passage := self._graph.edges[citation].get(PASSAGE):
            source[PASSAGE] = passage
        is_address = list(source) == ["url"] and re.fullmatch(r"https?://\S+", source["url"])
        return str(source["url"]) if is_address else source

    def _props(self, ref: Ref) -> Props:
        props = self._graph.nodes[ref]
        return {key: props[key] for key in PROPERTIES[ref.label] if key in props and key not in _LOST}


def _plain(text: str) -> str:
    return " ".join(_CONTROL.sub(" ", normalize("NFC", text)).split())
