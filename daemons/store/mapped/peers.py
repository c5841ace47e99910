"""What their nodes of one kind have, and in which types. Their queries rely on it, so a move keeps to it."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from daemons.errors import Refused
from daemons.model.fragment import Props
from daemons.model.vocabulary import AUTHOR, CLAIM, ENDS, LISTS, MACHINE_EDGES, PROPERTIES, SOURCE
from daemons.settings.mapping import LINKS, Mapping
from daemons.store.mapped.stored import Stored
from daemons.store.mapped.values import in_type_of, type_in_words
from daemons.store.queries import SessionSource
from daemons.store.rows import native

_SAMPLE, _FEWEST, _NEARLY_ALL = 200, 5, 0.95
_MILLISECONDS_FROM = 10**11
_TYPED = {CLAIM: ("text",), SOURCE: ("title", "url", "doi", "published")}


class Peers(NamedTuple):
    values: dict[str, list[Any]]
    """A sample of each property that any of them has."""
    keys: set[str]
    links: dict[str, list[str]]
    """With the far ends. Only types that the mapping has no meaning for, and that most have just one of."""
    authored: bool

    def lacking(self, having: Collection[str]) -> list[str]:
        return sorted((self.keys | self.links.keys()) - {*having})

    def now(self, key: str) -> Any:
        """In the type that the property has."""
        now, example = datetime.now(UTC), next(iter(self.values.get(key, ())), None)
        if isinstance(example, int | float):
            return type(example)(now.timestamp() * (1000 if example > _MILLISECONDS_FROM else 1))
        if isinstance(example, str):
            return now.strftime("%Y-%m-%dT%H:%M:%SZ" if len(example) > len("2024-06-30") else "%Y-%m-%d")
        if isinstance(example, datetime):
            return now.replace(tzinfo=example.tzinfo and UTC)
        return now.date() if isinstance(example, date) else now


def peers_of(stored: Stored, label: str) -> Peers:
    mapping, kind, authors = stored.mapping, stored.kind(label), stored.kind(AUTHOR)
    asserts, optional = mapping.link("ASSERTS").type, mapping.node(label).optional
    names = kind.names | {"author_labels": authors.labels}
    rows = stored.run("peers", names, where=kind.where, authors=authors.where, asserts=asserts, limit=_SAMPLE)
    values, ends, having, single = defaultdict(list), defaultdict(list), Counter[str](), Counter[str]()
    for props, links in rows:
        for key, value in native(dict(props)).items():
            values[key].append(value)
        for type_, far in links:
            ends[type_].append(far)
        counts = Counter(type_ for type_, _ in links)
        having.update(counts.keys())
        single.update(type_ for type_, count in counts.items() if count == 1)
    least = max(_NEARLY_ALL * len(rows), _FEWEST)
    usual = {type_ for type_, count in having.items() if count >= least and type_ not in optional}
    known = {*MACHINE_EDGES, *(type_ for ours in (*ENDS, *LINKS) for type_ in mapping.link(ours).type)}
    return Peers(
        values,
        {key for key, held in values.items() if len(held) >= least and key not in optional},
        {type_: ends[type_] for type_ in usual - known if 2 * single[type_] > len(rows)},
        not usual.isdisjoint(asserts),
    )


def given_to_new(mapping: Mapping, label: str) -> set[str]:
    """The properties and links that the mapping or a move's arguments can give a new node."""
    names = mapping.node(label)
    typed = (names.properties.get(key, key) for key in _TYPED.get(label, ()))
    sides = (key for link in mapping.links.values() for key in link.argument_where)
    return {names.id, *typed, *sides, *names.where, *names.new, *names.new_times, *names.from_parent}


def read_peers(database: SessionSource, mapping: Mapping, label: str) -> Peers:
    with database.session() as session:
        return session.execute_read(lambda transaction: peers_of(Stored(transaction, mapping), label))


def in_column_types(stored: Stored, label: str, props: Props) -> Props:
    """Gives each value the commonest type in a sample of its property. `props` are under their names."""
    kind, typed = stored.kind(label), dict(props)
    for key in PROPERTIES.get(label, ()):
        theirs = kind.stored_as(key) or ""
        if key in LISTS or (value := props.get(theirs)) is None or theirs not in stored.catalogue.keys:
            continue
        rows = stored.run("values", kind.names | {"key": theirs}, where=kind.where, limit=_SAMPLE)
        if not (held := list(native(dict(enumerate(rows[0][0]))).values())):
            continue
        ((usual, _),) = Counter(map(type, held)).most_common(1)
        example = next(sample for sample in held if type(sample) is usual)
        typed[theirs] = in_type_of(example, key, value)
        if typed[theirs] is None:
            raise Refused(
                f"{theirs!r} holds {type_in_words(example)} here, such as {example!s:.40}, "
                f"and {value!r:.40} cannot be written as one of them"
            )
    return typed
