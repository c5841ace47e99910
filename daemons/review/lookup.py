"""Finds stored findings."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from daemons.errors import BadInput, NotFound
from daemons.model.actor import folded
from daemons.model.finding import Status
from daemons.model.fragment import Ref
from daemons.model.record import Record
from daemons.model.vocabulary import AUTHOR, STANCES
from daemons.store.reader import Reader

SHORTEST_PREFIX = 4
_QUOTES = str.maketrans("“”„«»‘’", 5 * '"' + 2 * "'")


class Listing(NamedTuple):
    status: Status = Status.OPEN
    daemon: str | None = None
    rule: str | None = None
    snoozed: bool = False
    """Open findings are listed either with a snooze that still runs, or without."""
    search: str = ""
    """Words that must all be in a finding's texts, ids, rule or summary."""
    assignee: str | None = None
    about: Sequence[list[str]] = ()
    """A finding must be about a claim of each list."""
    stances: bool = True
    """Whether to list those whose witness has a vote or a stance."""


def find(reader: Reader, id_: str) -> Record:
    """The finding with this id, or the only one whose id starts so."""
    prefix = id_.strip().lower()
    found = []
    if len(prefix) >= SHORTEST_PREFIX and prefix.isalnum():
        found = reader.records("records_by_prefix", label="Finding", prefixes=[prefix])
    if not found:
        raise NotFound(f"there is no finding {id_!r}. `daemons queue` lists the open ones.")
    if len(found) > 1:
        raise BadInput(f"{id_!r} could be {' or '.join(props['id'] for props in found[:5])}")
    return Record.of(found[0])


def with_status(
    reader: Reader, *statuses: Status, daemon: str | None = None, said: bool = False
) -> list[Record]:
    """Heaviest first. With `said`, only those that rest on someone's word."""
    found = reader.records(
        "findings", statuses=[status.value for status in statuses], daemon=daemon, said=said
    )
    return [Record.of(props) for props in found]


def listed(reader: Reader, now: str, listing: Listing) -> dict[str, str]:
    """The first claim of each, by id and heaviest first. Among open findings, the urgent ones come first."""
    words = terms(listing.search)
    rows = _rows(reader, now, listing, searched=bool(words))
    if listing.assignee is not None:
        rows = [row for row in rows if folded(row[2]) == folded(listing.assignee)]
    return {row[0]: row[1] for row in rows if all(word in fold(" ".join(row)) for word in words)}


def listed_ids(reader: Reader, now: str, listing: Listing) -> list[str]:
    """In the same order. Where the database can apply every filter, nothing else travels."""
    if listing.search or listing.assignee is not None:
        return list(listed(reader, now, listing))
    return _rows(reader, now, listing, bare=True)


def _rows(
    reader: Reader, now: str, listing: Listing, *, searched: bool = False, bare: bool = False
) -> list[Any]:
    filters = listing._asdict() | {"status": listing.status.value}
    filters["hidden"] = [] if listing.stances else list(STANCES)
    return list(reader.value("listed_findings", now=now, searched=searched, bare=bare, **filters))


def namesakes(reader: Reader, name: str) -> list[Any]:
    """The ids of the authors that have this name."""
    return [one.id for one in reader.authors() if folded(str(one.name or "")) == folded(name) != ""]


def author(reader: Reader, who: str) -> Ref:
    """By id, or by a name that only one has."""
    if reader.node(Ref(AUTHOR, who)) is not None:
        return Ref(AUTHOR, who)
    named = namesakes(reader, who)
    if len(named) > 1:
        raise BadInput(f"{len(named)} authors have the name {who!r}; give an id, such as {named[0]!r}")
    if not named:
        raise NotFound(f"there is no author with the id or name {who!r:.200}")
    return Ref(AUTHOR, named[0])


def asserted_by(reader: Reader, who: str) -> list[str]:
    return [link.end.id for link in reader.edges_at([author(reader, who)], ("ASSERTS",))]


def terms(search: str) -> list[str]:
    """Words, and phrases that stand between quotation marks."""
    found = re.findall(r'"([^"]*)"|([^\s"]+)', fold(search))
    return [term for phrase, word in found if (term := phrase.strip() or word.strip("'"))]


def fold(text: str) -> str:
    return " ".join(text.lower().translate(_QUOTES).split())


def with_ids(reader: Reader, ids: list[str]) -> list[Record]:
    """In the order of the ids."""
    found = reader.nodes(refs := [Ref("Finding", id_) for id_ in ids])
    return [Record(ref.id, found[ref]) for ref in refs if ref in found]


def first_texts(reader: Reader, ids: list[str]) -> dict[str, str]:
    """The words of each finding's first claim, as they were when it was raised."""
    return {record.id: text for record in with_ids(reader, ids) for text in record.props.get("texts", [])[:1]}


def waiting(reader: Reader, now: str, daemon: str | None = None) -> list[Record]:
    """The queue: the open findings that are not snoozed."""
    return with_ids(reader, listed_ids(reader, now, Listing(daemon=daemon)))
