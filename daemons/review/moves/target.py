"""What a move acts on: a claim, or the claims and links that a finding names."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from daemons.errors import NotFound
from daemons.model.actor import FLAGGED
from daemons.model.finding import Move, Status
from daemons.model.fragment import Edge, Fragment, Ref, edge, ends_of
from daemons.model.graph import is_text
from daemons.model.record import Record
from daemons.model.vocabulary import CLAIM, RETIRED, STANCES
from daemons.model.witness import Fact, Linked, Ring
from daemons.store.reader import Reader


@dataclass(frozen=True)
class Target:
    reader: Reader
    about: tuple[str, ...]
    record: Record | None = None

    @classmethod
    def of_claim(cls, reader: Reader, id_: str) -> Self:
        if not is_text((reader.node(Ref(CLAIM, id_)) or {}).get("text")):
            raise NotFound(f"there is no claim {id_!r}. `daemons search WORDS` finds its id.")
        return cls(reader, (id_,))

    @classmethod
    def of_finding(cls, reader: Reader, record: Record) -> Self:
        return cls(reader, record.finding.seen.about, record)

    def __str__(self) -> str:
        return self.id if self.record else f"claim {self.id}"

    @property
    def id(self) -> str:
        return self.record.id if self.record else self.about[0]

    @property
    def claim(self) -> Ref:
        return Ref(CLAIM, self.about[0])

    @property
    def rule(self) -> str:
        """A claim takes the same moves as a flag that a person or an agent has raised on it."""
        return self.record.finding.rule if self.record else FLAGGED

    @property
    def is_claim(self) -> bool:
        """No rule has said what is wrong, so a move may act on anything at the claim."""
        return self.rule == FLAGGED

    @property
    def is_waiting(self) -> bool:
        """Its finding, if it has one, can still be mended."""
        return not self.record or self.record.is_undecided or self.record.status == Status.CONFIRMED

    @cached_property
    def is_retired(self) -> bool:
        return is_text((self.reader.node(self.claim) or {}).get(RETIRED))

    @property
    def witness(self) -> tuple[Fact, ...]:
        return self.record.finding.seen.witness if self.record else ()

    @property
    def suggested(self) -> tuple[Move, ...]:
        """The moves that came with its finding."""
        return self.record.finding.seen.moves if self.record else ()

    @property
    def subjects(self) -> set[Ref]:
        """The claim, or each node that its finding names."""
        return self.record.finding.nodes() if self.record else {self.claim}

    @cached_property
    def links(self) -> list[Edge]:
        """The links that a move may name."""
        if self.is_claim:
            around = self._without_retired(self.reader.neighbourhood([self.claim]))
            return sorted(link for link in around if link.type not in STANCES)
        links = [fact.edge for fact in self.witness if isinstance(fact, Linked)]
        # A finding that suggests dropping a source need not have the citation in its witness.
        sources = (id_ for move in self.suggested if move.name == "uncite" for _, id_ in move.arguments)
        if not any(link.type == "CITES" for link in links):
            links += self.reader.edges(edge(self.claim.id, "CITES", id_) for id_ in sources)
        return links + [link for fact in self.witness if isinstance(fact, Ring) for link in fact.edges]

    def _without_retired(self, around: Fragment) -> list[Edge]:
        """A link up to a retired parent stays, so that the claim can be moved out from under it."""
        gone = {ref for ref, props in around.nodes.items() if is_text(props.get(RETIRED))} - {self.claim}
        premised = [link for link in around.edges if link.type == "PREMISE_OF"]
        gone |= {link.end for link in premised} - {link.end for link in premised if link.start not in gone}
        return [
            link
            for link in around.edges
            if link.start not in gone and (link.end not in gone or link.type in ("SUPPORTS", "ATTACKS"))
        ]

    def nodes(self, label: str) -> list[Ref]:
        """The nodes that a move may name."""
        return sorted(node for node in self.subjects | ends_of(self.links) if node.label == label)

    def links_from(self, start: Ref, *types: str) -> list[Edge]:
        return [link for link in self.links if link.start == start and link.type in types]

    def links_to(self, end: Ref, *types: str) -> list[Edge]:
        return [link for link in self.links if link.end == end and link.type in types]

    def uses(self, *types: str) -> list[Edge]:
        """The links of these types from the arguments that have the claim as a premise."""
        arguments = {link.end for link in self.links_from(self.claim, "PREMISE_OF")}
        return [link for link in self.links if link.start in arguments and link.type in types]

    def cited(self) -> list[Ref]:
        return [link.end for link in self.links_from(self.claim, "CITES")]
