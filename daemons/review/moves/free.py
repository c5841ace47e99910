"""The moves on a claim of which no daemon has said what is wrong."""

from dataclasses import replace

from daemons.errors import NotFound
from daemons.model.actor import FLAGGED
from daemons.model.finding import Finding, Move, Observation
from daemons.model.fragment import Edge, Ref
from daemons.model.graph import is_text
from daemons.model.vocabulary import ARGUMENT_TARGETS, CLAIM
from daemons.model.witness import Fact, Linked, Present
from daemons.store.reader import Reader

MEANINGS = {
    "attack": "Object to it",
    "flip": "Move a link to the other side",
    "undercut": "Say why an objection does not tell against it",
    "concede": "Grant an objection",
    "common-ground": "Say that both sides hold it",
    "contradicts": "Record that it contradicts another claim",
    "attribute": "Say that it only reports someone's view",
    "neutral": "Say that its author takes no side",
    "uncite": "Stop citing a source",
    "readdress": "Give a source a new address",
    "retract": "Remove a link",
}
"""Where a move's own words would need a finding to make sense."""
_MOST_ALIKE = 12
"""A hub has too many links to offer a move for each. The others can still be named."""


def on_claim(reader: Reader, id_: str) -> Finding:
    """Stands in for a finding, so that an edit is planned as any move is."""
    if not is_text((reader.node(Ref(CLAIM, id_)) or {}).get("text")):
        raise NotFound(f"there is no claim {id_!r}. `daemons search WORDS` finds its id.")
    return with_live_moves(reader, Finding("", FLAGGED, Observation(about=(id_,), summary=""), ""))


def with_live_moves(reader: Reader, finding: Finding) -> Finding:
    """A flag that someone raised offers whatever fits its claim now. A daemon's stays as it is."""
    if finding.rule != FLAGGED:
        return finding
    claim = Ref(CLAIM, finding.seen.about[0])
    links = sorted(reader.neighbourhood([claim]).edges)
    witness: tuple[Fact, ...] = (Present(claim), *map(Linked, links))
    return replace(finding, seen=replace(finding.seen, witness=witness, moves=_moves(claim, links)))


def _moves(claim: Ref, links: list[Edge]) -> tuple[Move, ...]:
    own = {link.end for link in links if link.type == "PREMISE_OF" and link.start == claim}
    aims = [link for link in links if link.type in ARGUMENT_TARGETS and link.start in own]
    sided = [link for link in links if link.type in ("SUPPORTS", "ATTACKS") and link.end == claim]
    attacks = {link.start for link in sided if link.type == "ATTACKS"}
    objections = [link.start.id for link in links if link.type == "PREMISE_OF" and link.end in attacks]
    cited = [link.end.id for link in links if link.type == "CITES" and link.start == claim]
    authors = [link.start.id for link in links if link.type == "ASSERTS" and link.end == claim]
    between = [link for link in links if link.start.label == link.end.label == CLAIM]
    premises = [Edge("PREMISE_OF", claim, aim.start) for aim in aims]

    def each(names: str, key: str, values: list[str] | list[Edge]) -> list[Move]:
        return [Move(name, ((key, str(one)),)) for name in names.split() for one in values[:_MOST_ALIKE]]

    return (
        *map(Move, ("reword", "support", "attack", "cite")),
        *each("flip", "link", [*(aim for aim in aims if aim.type != "UNDERCUTS"), *sided]),
        *each("undercut concede", "objection", objections),
        *map(Move, ("terminus", "kind", "reaffirm", "common-ground", "contradicts")),
        *each("attribute", "claim", [claim.id]),
        *each("neutral", "author", authors),
        *each("uncite readdress", "source", cited),
        *each("retract", "link", [*premises, *between, *sided]),
    )
