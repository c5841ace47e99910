"""What a move's argument may name, in words, so that nobody has to know an id."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from daemons.api.debates import Debates, FoundClaim
from daemons.api.session import Part, Session
from daemons.api.views.debate_names import debates_of
from daemons.model.fragment import Ref
from daemons.model.vocabulary import ARGUMENT_TARGETS, CLAIM
from daemons.review import lookup
from daemons.review.change_text import items_in_words
from daemons.review.moves import MOVES
from daemons.review.moves.arguing import objections
from daemons.review.moves.replacing import belongings
from daemons.review.moves.spec import Named, items_named
from daemons.review.moves.target import Target
from daemons.store.reader import Reader

__all__ = ["SEARCHED", "Choice", "Choices", "Named"]

SEARCHED = ("claim", "premise", "source", "author")
"""These may be anywhere in the graph. The others are at the claim, and are listed."""
_FOUND, _LONGEST = 8, 400


class Choice(NamedTuple):
    id: str
    words: str
    debate: str | None = None
    """The title of a claim's debate."""
    why_not: str = ""
    """Why it cannot be chosen here."""


class Choices(Part):
    def __init__(self, session: Session, debates: Debates) -> None:
        super().__init__(session)
        self._debates = debates

    def kind(self, move: str, key: str) -> Named | None:
        """What the parameter is declared to name."""
        return MOVES[move].named_by(key)

    def describe(self, named: Iterable[tuple[Named, str]]) -> dict[tuple[Named, str], Choice]:
        """Each id that the graph has, by its kind."""
        items = {(kind, id_): items_named(kind, id_) for kind, id_ in named}
        wanted = [item for readings in items.values() for item in readings]
        if not wanted:
            return {}
        words = self._space.database.read(lambda reader: items_in_words(reader, wanted, _LONGEST))
        debates = debates_of(self._space, [id_ for kind, id_ in items if kind in ("claim", "premise")])
        titles = {Ref(CLAIM, id_): debate.title for id_, debate in debates.items()}
        return {
            key: Choice(key[1], words[item], titles.get(item) if isinstance(item, Ref) else None)
            for key, readings in items.items()
            for item in readings
            if item in words
        }

    def at_claim(self, kind: Named, claim: str, finding: str | None = None) -> list[str]:
        """The ids of a claim's objections, sources or links. A daemon's finding allows only its own."""

        def read(reader: Reader) -> list[str]:
            record = lookup.find(reader, finding) if finding else None
            target = Target(reader, (claim,), record)
            if kind == "link":
                return list(map(str, Target(reader, (claim,)).uses(*ARGUMENT_TARGETS)))
            if kind == "belonging":
                return [node.id for node in belongings(reader, target.claim)]
            return [node.id for node in (target.cited() if kind == "cited" else objections(target))]

        return self._space.database.read(read)

    def search(self, kind: Named, words: str, claim: str) -> list[Choice]:
        """For a move on this claim, best first."""
        if kind == "author":
            authors = self._space.database.read(lambda reader: reader.authors())
            names = sorted((str(author.name or author.id), str(author.id)) for author in authors)
            return [Choice(id_, name) for name, id_ in names if words.casefold() in name.casefold()][:_FOUND]
        found = self._debates.search(words, 2 * _FOUND)
        if kind == "source":
            return [
                Choice(hit["id"], hit["title"] or hit["url"] or hit["doi"] or hit["id"])
                for hit in found["sources"]
            ]
        return [choice for choice in self.among(found["claims"], kind, claim) if not choice.why_not][:_FOUND]

    def among(self, found: Sequence[FoundClaim], kind: Named, claim: str) -> list[Choice]:
        """No move takes the claim itself, and what is a reason or an objection there is no new premise."""
        taken = {}
        if found and kind == "premise":
            premises = self._space.database.read(lambda reader: _premises_at(Target(reader, (claim,))))
            taken = dict.fromkeys(premises, "It is given here already")
        taken[claim] = "It is this claim itself"
        return [
            Choice(hit["id"], hit["text"], hit["debate_title"], taken.get(hit["id"], "")) for hit in found
        ]


def _premises_at(target: Target) -> list[str]:
    """Of the arguments for and against the claim, and of their undercuts."""
    arguments = {link.start for link in target.links_to(target.claim, *ARGUMENT_TARGETS)}
    arguments |= {link.start for link in target.links if link.type == "UNDERCUTS" and link.end in arguments}
    return [link.start.id for link in target.reader.edges_at(arguments, ("PREMISE_OF",))]
