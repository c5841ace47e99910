"""The words that are stored with a finding for Neo4j Browser, where no code of ours runs to make them."""

from collections.abc import Sequence

from daemons.model.finding import Finding, Move
from daemons.model.fragment import Edge, Props, Ref
from daemons.review.change_text import change_in_words, quote_items
from daemons.review.moves import MOVES
from daemons.review.moves.spec import items_named
from daemons.store.reader import Reader


def word_findings(reader: Reader, findings: Sequence[Finding]) -> dict[str, Props]:
    """By id: `change_words`, and in `move_words` what the arguments of each move name."""
    named = {move: _named_items(move) for finding in findings for move in finding.seen.moves}
    items = list({item for listed in named.values() for item in listed})
    words = quote_items(reader, items) if items else {}
    found: dict[str, Props] = {}
    for finding in findings:
        props = found[finding.id] = {}
        if finding.seen.change:
            props["change_words"] = change_in_words(reader, finding.seen.change)
        if any(named[move] for move in finding.seen.moves):
            props["move_words"] = [
                ", ".join(words[item] for item in named[move]) for move in finding.seen.moves
            ]
    return found


def _named_items(move: Move) -> list[Ref | Edge]:
    items: list[Ref | Edge] = []
    for key, value in move.arguments if move.name in MOVES else ():
        kind = MOVES[move.name].named_by(key)
        # Nothing is read here to choose among an id's readings. The last is a claim, where one may be.
        for item in items_named(kind, value)[-1:] if kind else ():
            # A premise comes with its link, whose words name only the conclusion.
            items += [item.start, item] if isinstance(item, Edge) and item.type == "PREMISE_OF" else [item]
    return items
