"""Rewording what somebody else wrote, or voted on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from daemons.errors import Refused
from daemons.model.actor import folded
from daemons.model.change import Operation, SetProperty
from daemons.model.vocabulary import STANCES
from daemons.review.lookup import namesakes
from daemons.store.reader import Reader
from daemons.terminal import one_line

_INSTEAD = "Add the new words as a claim of their own, with the move attack"


class _Rewording(NamedTuple):
    authors: dict[str, str]
    """Their names, by id."""
    votes: int
    reverses: bool

    @property
    def whose(self) -> str:
        return one_line(" and ".join(sorted(self.authors.values())), 200)


def notes_on_rewording(reader: Reader, change: Sequence[Operation]) -> Iterator[str]:
    for one in _rewordings(reader, change):
        if one.authors:
            yield f"These are the words of {one.whose}, and stay under that name."
        if one.votes:
            yield f"Votes and stances given on the old words, which stay on the new: {one.votes:,}."
        if one.reverses and one.authors:
            yield f"This reverses them, so it is refused from anyone else. {_INSTEAD}."


def refuse_reversal(reader: Reader, change: Sequence[Operation], person: str) -> None:
    for one in _rewordings(reader, change):
        if one.reverses and not all(
            person == id_ or _is_named(reader, person, name) for id_, name in one.authors.items()
        ):
            raise Refused(
                f"this would reverse what {one.whose} said, under that name. {_INSTEAD}", field="text"
            )


def _is_named(reader: Reader, person: str, name: str) -> bool:
    """A name that two authors share proves nothing."""
    return folded(person) == folded(name) and len(namesakes(reader, person)) == 1


def _rewordings(reader: Reader, change: Sequence[Operation]) -> Iterator[_Rewording]:
    for step in change:
        if isinstance(step, SetProperty) and step.key == "text":
            from daemons.signals.contrast import reverses
            from daemons.signals.lexical import read

            links = reader.edges_at([step.node], ("ASSERTS", *STANCES))
            authors = reader.nodes(link.start for link in links if link.type == "ASSERTS")
            yield _Rewording(
                {ref.id: str(props.get("name") or ref.id) for ref, props in authors.items()},
                sum(link.type in STANCES for link in links),
                reverses(read(step.before), read(step.after)),
            )
