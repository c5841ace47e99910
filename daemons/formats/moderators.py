"""Who probably chairs a debate, from its structure alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from daemons.model.fragment import Fragment, Ref
from daemons.settings.importing import Importing


def likely_moderators(fragment: Fragment, settings: Importing | None = None) -> list[str]:
    """The names of those who put a large share of the questions, the likeliest first."""
    settings = settings or Importing()
    askers = _askers(fragment)
    least = max(settings.moderator_questions, settings.moderator_share * len(askers))
    counts = Counter(author for authors in askers.values() for author in authors)
    # Among a few speakers who all ask alike, each has a large share and none is the chair.
    least = max(least, 2 * counts.total() / max(len(counts), 3))
    return [
        str(props.get("name", author.id))
        for author in sorted(counts, key=lambda author: (-counts[author], author))
        if counts[author] >= least
        and not (props := fragment.nodes[author]).get("placeholder")
        and not props.get("neutral")
    ]


def _askers(fragment: Fragment) -> dict[Ref, set[Ref]]:
    """Nobody asserts a pure question, but whoever puts one tends to assert what leads up to it."""
    speakers = defaultdict(set)
    for type_, author, claim in fragment.edges:
        if type_ == "ASSERTS":
            speakers[claim].add(author)
    questions = {ref for ref, props in fragment.nodes.items() if props.get("kind") == "question"}
    askers = {question: speakers[question] for question in questions & speakers.keys()}
    for lead, question in _leads(fragment):
        if question in questions and question not in speakers and lead in speakers:
            askers.setdefault(question, set()).update(speakers[lead])
    return askers


def _leads(fragment: Fragment) -> Iterator[tuple[Ref, Ref]]:
    """A premise with what it supports, and a claim with what rephrases it. The reverse is an answer."""
    conclusions = {start: end for type_, start, end in fragment.edges if type_ == "SUPPORTS"}
    for type_, start, end in fragment.edges:
        if type_ == "PREMISE_OF" and end in conclusions:
            yield start, conclusions[end]
        elif type_ == "REPHRASES":
            yield end, start
