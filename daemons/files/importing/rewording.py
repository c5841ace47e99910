"""Keeps the ids that a reader makes from words or addresses, when an edited file would give it others."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from rapidfuzz.distance import Indel

from daemons.files.formats.kept_ids import TURNED, turned
from daemons.files.formats.merge import renamed, shapes
from daemons.files.formats.works import has_made_id, merge_sources
from daemons.files.importing.difference import Difference, gist, named
from daemons.files.importing.origins import Record, mark
from daemons.files.importing.peoples_work import WORDINGS, Past
from daemons.model.fragment import Document, Edge, Fragment, Ref
from daemons.model.vocabulary import ARGUMENT, CLAIM, ENDS, MACHINE_EDGES
from daemons.signals import contrast, lexical
from daemons.store.reader import Reader

_WORDS, _LETTERS = 0.6, 0.85
"""The least share of its words that a reworded claim keeps, or of its letters if it is too short for that."""
_MARGIN = 0.1
"""By which the best match must beat the next, or it is a guess."""
_MOST_RIVALS = 200
_UNTITLED = ":~"
"""In the id of an Argdown statement that had no title."""

Place = tuple[str, object]


def with_former_ids(document: Document, past: Past, graph: Fragment) -> Document:
    """The record then has the former id with the new words or title, by which later imports match them."""
    noted = {ref: kept for ref, kept in past.last.aliases.items() if ref not in document.kept}
    document = _under(document, {ref: kept for ref, kept in noted.items() if kept not in document.nodes})
    matching = _Matching(document, past, graph)
    matching.by_words()
    while matching.by_place():
        pass
    doubts = [
        f"{document.places.get(ref, ref)}: taken as a new claim, "
        f"though it may reword {' or '.join(sorted(ids))}"
        for ref, ids in matching.doubts.items()
        if ref not in matching.found
    ]
    document = _under(replace(document, skipped=[*document.skipped, *doubts]), matching.found)
    while arguments := _former_arguments(document, past, graph):
        document = _under(document, arguments)
    known = (link for link in (*past.last.entries, *past.links) if isinstance(link, Edge))
    return turned(document, [link for link in known if link.type == TURNED] if document.scope else [])


def _under(document: Document, ids: dict[Ref, Ref]) -> Document:
    ids = {ref: kept for ref, kept in ids.items() if ref in document.nodes}
    if not ids:
        return document
    titled = {ref: kept for ref, kept in ids.items() if document.scope and ref not in document.worded}
    return replace(
        renamed(document, ids), kept=document.kept.union(ids.values()), aliases=document.aliases | titled
    )


def says_otherwise(new: str, old: str) -> bool:
    """Whether two like texts may differ in a name, an amount, a negation or a direction.

    In doubt they do: a citation that is left behind is reported, but one on the wrong claim is false.
    """
    sentences = [re.split(r"(?<=[.!?])\s+", text) for text in (new, old)]
    shared = set(sentences[0]).intersection(sentences[1])
    edited = [" ".join(sentence for sentence in own if sentence not in shared) for own in sentences]
    if max(map(len, edited)) > lexical.MAX_CHARACTERS:
        return True
    now, before = map(lexical.read, edited)
    if contrast.difference(now, before) not in (None, "reservation"):
        return True
    # A name at the start of a sentence, or in a headline, looks like any other word there.
    return bool(_capitalised(edited[0]) & (now.stems - before.stems)) and bool(
        _capitalised(edited[1]) & (before.stems - now.stems)
    )


def _capitalised(text: str) -> set[str]:
    return {lexical.stem(word.casefold()) for word in re.findall(r"\w+", text) if word[0].isupper()}


def with_carried_over(reader: Reader, document: Document, differences: list[Difference]) -> list[Difference]:
    """Each rewording then says what its new words have taken over from the old."""
    changed = {found.item for found in differences if (found.kind, found.key) == ("changed", "text")}
    reworded = {ref for ref in document.worded if named(ref) in changed}
    if not reworded:
        return differences
    # What the file itself says of the new words is not carried over.
    links = sorted(reader.edges_at(reworded, tuple(ENDS)).keys() - document.edges.keys())
    links = [link for link in links if link.type not in MACHINE_EDGES]
    sources = reader.nodes({link.end for link in links if link.type == "CITES"})
    at: dict[Ref, list[Edge]] = defaultdict(list)
    for link in links:
        at[link.start].append(link)
        at[link.end].append(link)
    reasons = {}
    for claim in reworded:
        cited = [gist(sources[link.end]) or link.end.id for link in at[claim] if link.end in sources]
        others = Counter(link.type for link in at[claim] if link.end not in sources)
        kept = [f"the citation of “{source}”" for source in cited]
        kept += [f"{count:,} {type_} link{'s' * (count > 1)}" for type_, count in others.items()]
        reasons[named(claim)] = f"taken as a rewording, so it keeps {', '.join(['its id', *kept])}"
    return [
        replace(found, reason=reasons[found.item]) if found.key == "text" and found.item in reasons else found
        for found in differences
    ]


class _Matching:
    def __init__(self, document: Document, past: Past, graph: Fragment) -> None:
        self._document, self._past, self._last, self._graph = document, past, past.last, graph
        had = {ref for ref in self._last.nodes if self._last.entries[ref].place is not None}
        fresh = document.nodes.keys() - self._last.nodes - graph.nodes.keys() - document.kept
        self.new = {ref for ref in fresh if ref.label == CLAIM and ref in document.worded}
        self.gone = {ref for ref in had - document.nodes.keys() if ref.label == CLAIM}
        self._fresh = {ref for ref in fresh if ref.label != ARGUMENT}
        self.found: dict[Ref, Ref] = {}
        self.doubts: dict[Ref, set[str]] = {}

    def by_words(self) -> None:
        """The file said these words under the former id, or a decision or the graph did."""
        past, said = self._past, self._document.nodes
        decided = past.wordings.keys() - said.keys()
        by_mark: dict[tuple[str, str | None], list[Ref]] = defaultdict(list)
        for old in self.gone | decided:
            marks = set(past.wordings.get(old, ()))
            if old in self.gone:
                marks |= {self._last.entries[old].marks.get("text"), mark(self._text(old))}
            for wording in marks:
                by_mark[old.label, wording].append(old)
        scores: dict[Ref, dict[Ref, float]] = defaultdict(dict)
        for new in self._fresh if self._document.scope else self.new:
            wording = next((mark(said[new][key]) for key in WORDINGS if key in said[new]), "")
            for old in by_mark[new.label, wording][:_MOST_RIVALS]:
                # An id that a title gave must stay free for that title.
                if new in self.new or old.label != CLAIM or old in past.added or _UNTITLED in old.id:
                    scores[new][old] = scores[old][new] = 1.0
        # Their places may tell apart those with equal words.
        self.gone |= {ref for ref in decided & scores.keys() if ref.label == CLAIM}
        for new, old in self._clear_pairs(scores, self._fresh):
            self._match(new, old)

    def by_place(self) -> bool:
        """One match can settle the place of the claims beside it, so this says whether to go on."""
        if not self.new or not self.gone:
            return False
        now = _neighbours(self._document.edges, self.found)
        then = _neighbours([*self._last.entries, *self._past.links], {})
        before = len(self.found)
        ways: list[tuple[Callable[[Ref], set[Place]], Callable[[Ref], set[Place]]]] = [
            (now.__getitem__, then.__getitem__),
            # Where its neighbours are all reworded too, or it has none, only its line is left.
            (
                lambda ref: {("line", self._document.places.get(ref))},
                lambda ref: {("line", self._last.entries[ref].place)} if ref in self._last.nodes else set(),
            ),
        ]
        for new_places, old_places in ways:
            for new, old in self._rivals(new_places, old_places):
                self._match(new, old)
            if len(self.found) > before:
                return True
        return False

    def _rivals(
        self, new_places: Callable[[Ref], set[Place]], old_places: Callable[[Ref], set[Place]]
    ) -> list[tuple[Ref, Ref]]:
        """The pairs that share a place, and are each other's clear best match."""
        left = defaultdict(list)
        for old in self.gone:
            for place in old_places(old):
                left[place].append(old)
        scores: dict[Ref, dict[Ref, float]] = defaultdict(dict)
        for new in self.new:
            for place in new_places(new):
                for old in left[place] if len(left[place]) <= _MOST_RIVALS else ():
                    if score := self._likeness(new, old):
                        scores[new][old] = scores[old][new] = score
        return self._clear_pairs(scores, self.new)

    def _clear_pairs(self, scores: dict[Ref, dict[Ref, float]], among: set[Ref]) -> list[tuple[Ref, Ref]]:
        best = {ref: _clear_best(rivals) for ref, rivals in scores.items()}
        self.doubts |= {new: {old.id for old in scores[new]} for new in self.new & scores.keys()}
        return [(new, match) for new in among if (match := best.get(new)) and best[match] == new]

    def _likeness(self, new: Ref, old: Ref) -> float:
        texts = self._document.nodes[new]["text"], self._text(old)
        if mark(texts[0]) in self._past.wordings.get(old, ()):
            return 1.0
        one, other = (text.casefold()[:2000] for text in texts)
        words = Indel.normalized_similarity(*([w.strip(".,;:!?") for w in t.split()] for t in (one, other)))
        letters = Indel.normalized_similarity(one, other)
        alike = words >= _WORDS or letters >= _LETTERS
        return (words + letters) / 2 if alike and not says_otherwise(*texts) else 0

    def _text(self, old: Ref) -> str:
        return str(self._graph.nodes.get(old, {}).get("text", ""))

    def _match(self, new: Ref, old: Ref) -> None:
        self.found[new] = old
        self.new.discard(new)
        self.gone.discard(old)


def _clear_best(scores: dict[Ref, float]) -> Ref | None:
    first, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    exact = bool(others) and scores[first] == 1 > scores[others[0]]
    return first if not others or exact or scores[first] - scores[others[0]] >= _MARGIN else None


def _neighbours(items: Iterable[Ref | Edge], former: dict[Ref, Ref]) -> dict[Ref, set[Place]]:
    """For each claim, what it tells for or against, and what tells for or against it."""
    places: dict[Ref, set[Place]] = defaultdict(set)
    for shape in shapes(items).values():
        for aim in (link for link in shape if link.type != "PREMISE_OF" and link.end.label == CLAIM):
            for premise in (link.start for link in shape if link.type == "PREMISE_OF"):
                places[premise].add((aim.type, former.get(aim.end, aim.end)))
                places[aim.end].add((f"has {aim.type}", former.get(premise, premise)))
    return places


def _former_arguments(document: Document, past: Past, graph: Fragment) -> dict[Ref, Ref]:
    """An argument's id is made from those of its claims, and follows them back."""

    def parts(items: Iterable[Ref | Edge]) -> dict[Ref, frozenset[tuple[str, Ref]]]:
        return {
            ref: frozenset((link.type, link.start if link.end == ref else link.end) for link in shape)
            for ref, shape in shapes(items).items()
        }

    said, recorded, decided = parts(document.edges), parts(past.last.entries), parts(past.links)
    gone = {recorded[ref]: ref for ref in sorted(recorded.keys() - document.nodes.keys())}
    # An argument that decisions changed may stand in the file in any shape that it has had.
    ever = {ref: decided[ref].union(recorded.get(ref, ())) for ref in decided if ref not in document.nodes}
    with_part = defaultdict(list)
    for old, had in ever.items():
        for part in had:
            with_part[part].append(old)
    found: dict[Ref, Ref] = {}
    for new in sorted(said.keys() - past.last.nodes - graph.nodes.keys() - document.kept):
        shape = said[new]
        is_derived = new in document.worded or any(end in document.worded for _, end in shape)
        fitting = [gone[shape]] if is_derived and shape in gone else []
        fitting += (old for old in reversed(with_part[min(shape)]) if shape <= ever[old])
        if free := [old for old in fitting if old not in found]:
            found[free[0]] = new
    return {new: old for old, new in found.items()}


def with_former_sources(document: Document, last: Record) -> Document:
    """A source that was stored without its highlight stays so, since other files may cite it too."""
    former = {last.entries[ref].marks.get("url"): ref for ref in sorted(filter(has_made_id, last.nodes))}
    nodes, into = dict(document.nodes), dict[Ref, Ref]()
    for ref in filter(has_made_id, document.nodes):
        url = nodes[ref].get("url")
        if ref in last.nodes or not url:
            continue
        for stored in (url, url.partition("#:~:")[0]):
            old = former.get(mark(stored))
            if old and nodes.get(old, {}).get("url", stored) == stored:
                nodes[ref], into[ref] = nodes[ref] | {"url": stored}, old
                break
    return merge_sources(replace(document, nodes=nodes), into)
