"""`[mapping]`: what an existing graph calls the things that the daemons know."""

from collections.abc import Iterable
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from daemons.model.vocabulary import ARGUMENT_TARGETS, ENDS, KINDS, MACHINE_EDGES, PROPERTIES, RESERVED_LABEL
from daemons.settings.base import Section
from daemons.settings.spelling import did_you_mean

Name = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=r"^[^\x00]+$")]
Names = Annotated[
    tuple[Name, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v), Field(min_length=1)
]
LINKS = tuple(type_ for type_ in ENDS if type_ not in MACHINE_EDGES)


class NodeNames(Section):
    """Any further key is one of our properties, with their name for it."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Name]

    label: Names | None = None
    """Any one of several. A new node gets the first."""
    id: Name = "id"

    @property
    def properties(self) -> dict[str, str]:
        return dict(self.__pydantic_extra__)


class LinkNames(Section):
    type: Names
    reversed: bool = False
    where: dict[Name, str | bool | int | float] = {}  # noqa: RUF012 (pydantic copies defaults)
    """For a type that stands for several of ours, told apart by a property."""
    argument: Names | None = None
    """Or told apart by the argument's label, as AIF's RA and CA are."""


def _links(given: Any) -> Any:
    if not isinstance(given, dict):
        return given
    return {key.upper(): one if isinstance(one, dict) else {"type": one} for key, one in given.items()}


class Mapping(Section):
    claim: NodeNames = NodeNames()
    argument: NodeNames | None = None
    """Without it, supports and attacks run straight from claim to claim."""
    author: NodeNames = NodeNames()
    source: NodeNames = NodeNames()
    links: Annotated[dict[str, LinkNames], BeforeValidator(_links)] = {}  # noqa: RUF012
    kinds: dict[str, Name] = {}  # noqa: RUF012
    """Their word for each of our kinds of claim."""

    @property
    def has_direct_links(self) -> bool:
        """Where an argument's label says which side it is on, a link without one says nothing."""
        return not any(link.argument for link in self.links.values())

    def node(self, label: str) -> NodeNames:
        return getattr(self, label.lower()) or NodeNames()

    def labels(self, label: str) -> tuple[str, ...]:
        return self.node(label).label or (label,)

    def link(self, type_: str) -> LinkNames:
        return self.links.get(type_) or LinkNames(type=(type_,))

    @model_validator(mode="after")
    def _sound(self) -> Self:
        _known("links", self.links, LINKS)
        _known("kinds", self.kinds, KINDS)
        if len(set(self.kinds.values())) < len(self.kinds):
            raise ValueError("kinds: two kinds have one name")
        for type_, link in self.links.items():
            possible = self.labels("Argument") if self.argument and type_ in ARGUMENT_TARGETS else ()
            if not set(link.argument or ()) <= set(possible):
                raise ValueError(
                    f"links: `argument` in {type_} needs a label of [mapping.argument], "
                    "and a support, attack or undercut"
                )
        for label, keys in PROPERTIES.items():
            _known(label.lower(), theirs := self.node(label).properties, (*NodeNames.model_fields, *keys))
            if len(set(theirs.values())) < len(theirs):
                raise ValueError(f"{label.lower()}: two properties have one name")
            if RESERVED_LABEL in self.labels(label):
                raise ValueError(f"{label.lower()}: the label {RESERVED_LABEL} is the product's own")
        for a, b in combinations(PROPERTIES, 2):
            if shared := set(self.labels(a)) & set(self.labels(b)) if self._in_use(a, b) else None:
                raise ValueError(f"{a.lower()} and {b.lower()} both have the label {min(shared)!r}")
        for a, b in combinations(ENDS, 2):
            one, other = self.link(a), self.link(b)
            told_apart = any(other.where.get(key, value) != value for key, value in one.where.items())
            told_apart |= bool(one.argument and other.argument and not {*one.argument} & {*other.argument})
            if set(one.type) & set(other.type) and self._ends(a) == self._ends(b) and not told_apart:
                raise ValueError(
                    f"links: {a} and {b} are one type; tell them apart with `where`, or rename one"
                )
        return self

    def _in_use(self, *labels: str) -> bool:
        return self.argument is not None or "Argument" not in labels

    def _ends(self, type_: str) -> tuple[str, ...]:
        direct = type_ in ("SUPPORTS", "ATTACKS") and self.argument is None
        ends = ("Claim", "Claim") if direct else ENDS[type_]
        return ends[::-1] if self.link(type_).reversed else ends


def _known(table: str, given: Iterable[str], known: tuple[str, ...]) -> None:
    if unknown := set(given) - set(known):
        name, near = min(unknown), did_you_mean(min(unknown), known)
        raise ValueError(f"{table}: there is no {name!r} to map{near}; there are {', '.join(known)}")
