"""What a move is, and how its arguments are read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from daemons.errors import BadInput, wrong_value
from daemons.model.change import Operation, updates
from daemons.model.finding import Move
from daemons.model.fragment import Edge, Props, Ref, edge
from daemons.model.parsing import values
from daemons.model.parsing.faults import shown, suggestion
from daemons.model.vocabulary import AUTHOR, CLAIM, ENDS, SOURCE
from daemons.review.moves.target import Target
from daemons.store.reader import Reader
from daemons.terminal import one_line

Named = Literal["claim", "premise", "source", "author", "objection", "cited", "link", "belonging"]
"""A `premise` is a claim that is not yet a reason there, and `cited` is a source that the claim cites.

A `belonging` is any of the claim's reasons, objections, undercuts and sources.
"""
_LABELS = {"source": SOURCE, "cited": SOURCE, "author": AUTHOR}


@dataclass(frozen=True)
class Parameter:
    key: str
    placeholder: str
    hint: str
    clean: values.Cleaner = values.text
    required: bool = False
    usual: bool = False
    """Not required, but part of the command that is offered."""
    repeats: bool = False
    prose: bool = False
    """It holds a claim's words."""
    choices: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    """The rules whose findings take it. All, if none is named."""
    not_for: tuple[str, ...] = ()
    """The rules whose findings do not take it."""
    names: Named | None = None
    """What it holds the id of. The pages then offer a list or a search in place of a field."""
    picks: bool = False
    """It only picks among several objections or links. A claim offers a move for each, so leaves it out."""

    @property
    def adds_claims(self) -> bool:
        return self.prose and self.repeats


@dataclass(frozen=True)
class Mending:
    """All that a move may look at."""

    target: Target
    given: dict[str, Any]
    """By key: a value, or a list of them for a parameter that repeats."""
    today: date
    reason: str = ""
    """The decision's. A preview may have none yet."""

    @property
    def reader(self) -> Reader:
        return self.target.reader

    @property
    def claim(self) -> Ref:
        return self.target.claim

    def existing(self, label: str, key: str, id_: str) -> Ref:
        ref = Ref(label, id_)
        if self.reader.node(ref) is None:
            raise wrong_value(key, f"the graph has no {label.lower()} with the id {id_!r}")
        if self.reader.retired_among([ref]):
            raise wrong_value(key, f"{self.quote(ref)} is retired, or hangs on a claim that is")
        return ref

    def other_claim(self, key: str) -> Ref:
        if self.given[key] == self.claim.id:
            raise wrong_value(key, "it is this claim itself")
        return self.existing(CLAIM, key, self.given[key])

    def quote(self, claim: Ref) -> str:
        return f"“{one_line((self.reader.node(claim) or {}).get('text', claim.id), 100)}”"

    def setting(self, node: Ref, wanted: Props) -> list[Operation]:
        return updates(node, self.reader.node(node) or {}, wanted)

    def adding(self, node: Ref, key: str, entries: Sequence[str]) -> list[Operation]:
        """To a property that holds a list."""
        before = (self.reader.node(node) or {}).get(key, [])
        kept = before if isinstance(before, list) else [before]
        return self.setting(node, {key: sorted({*entries, *map(str, kept)})})

    def named(self, label: str, key: str) -> Ref:
        """The node that an argument names, which must be one that the target speaks of."""
        ids = [node.id for node in self.target.nodes(label)]
        if self.given[key] not in ids:
            raise wrong_value(key, f"{self.given[key]!r} is none of those here; choose from {', '.join(ids)}")
        return Ref(label, self.given[key])


@dataclass(frozen=True)
class MoveSpec:
    name: str
    meaning: str
    build: Callable[[Mending], list[Operation]]
    parameters: tuple[Parameter, ...] = ()
    removes: bool = False
    """It takes a person's link or claim off the map, so it needs a reason."""
    sample: tuple[tuple[str, str], ...] = ()
    """Stands in for what the person has yet to type, so that the effect on strength can be shown."""
    removes_for: tuple[str, ...] = ()
    """The rules for whose findings it removes a link, if it does not for all."""
    on_claim: str | bool = True
    """Whether every claim offers it. A text stands in for a `meaning` that needs a finding to make sense."""
    for_each: tuple[str, Callable[[Target], Sequence[Ref | Edge]]] | None = None
    """A claim offers it once for each of these nodes or links, filled in under this key."""
    reaches_far: bool = False
    """It bears on claims that the target's page does not show, so its version covers those too."""
    may_join: bool = False
    """It may link two debates, other than by giving an argument a premise that the graph has."""
    is_possible: Callable[[Target, Move], bool] = lambda _target, _move: True
    """Whether this graph can take it, with the arguments that are filled in. If not, it is not offered."""

    def plan(
        self, target: Target, arguments: Sequence[tuple[str, str]], today: date, reason: str = ""
    ) -> list[Operation]:
        """The change that it would make now. Raises `BadInput` naming an argument that is wrong."""
        given = _read_arguments(self.name, self.parameters_for(target.rule), self.fill(target, arguments))
        change = self.build(Mending(target, given, today, reason))
        if not change:
            field = next(iter(given), None)
            raise BadInput(f"{self.name} would change nothing: the graph says this already", field=field)
        return change

    def fill(self, target: Target, arguments: Sequence[tuple[str, str]]) -> Sequence[tuple[str, str]]:
        """With no arguments, those that the finding has filled in, if it has in only one way."""
        filled = [move.arguments for move in target.suggested if move.name == self.name]
        return filled[0] if len(filled) == 1 and not arguments else arguments

    def spell(self, arguments: Sequence[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
        """Sound arguments under their parameters' own keys."""
        keys = {key: p.key for p in self.parameters for key in (p.key, *p.aliases)}
        return tuple((keys[_key(typed)], value) for typed, value in arguments)

    def is_suggested(self, target: Target, arguments: Sequence[tuple[str, str]]) -> bool:
        """Whether the finding came with just this move, and left nothing to be said."""
        given = sorted(self.fill(target, arguments))
        if not any(move.name == self.name and sorted(move.arguments) == given for move in target.suggested):
            return False
        # A flag that suggests nothing lists every move.
        return bool(given) or (len(target.suggested) == 1 if target.is_claim else not self.parameters)

    def named_by(self, key: str) -> Named | None:
        return next((parameter.names for parameter in self.parameters if parameter.key == key), None)

    def needs_reason(self, rule: str) -> bool:
        return self.removes or rule in self.removes_for

    def parameters_for(self, rule: str) -> list[Parameter]:
        return [p for p in self.parameters if rule not in p.not_for and (not p.rules or rule in p.rules)]


def pairs(arguments: Sequence[str]) -> list[tuple[str, str]]:
    """Splits each `KEY=VALUE`."""
    for argument in arguments:
        if "=" not in argument:
            raise BadInput(f"a move's argument is written KEY=VALUE, and {argument!r} has no =")
    return [(key, value) for key, _, value in (argument.partition("=") for argument in arguments)]


def items_named(kind: Named, id_: str) -> list[Ref | Edge]:
    """What an argument may name. An id may hold a colon, so a link's spelling can have several readings."""
    if kind == "belonging":
        return [Ref(SOURCE, id_), Ref(CLAIM, id_)]
    if kind != "link":
        return [Ref(_LABELS.get(kind, CLAIM), id_)]
    parts = id_.split(":")
    return [
        edge(":".join(parts[:at]), parts[at], ":".join(parts[at + 1 :]))
        for at in range(1, len(parts) - 1)
        if parts[at] in ENDS
    ]


def _read_arguments(
    move: str, parameters: Sequence[Parameter], arguments: Sequence[tuple[str, str]]
) -> dict[str, Any]:
    known = {key: parameter for parameter in parameters for key in (parameter.key, *parameter.aliases)}
    given: dict[str, Any] = {}
    for typed, text in arguments:
        key = _key(typed)
        if key not in known:
            advice = suggestion(key, [p.key for p in parameters]) if parameters else "it takes none here"
            raise BadInput(f"{move} has no argument {typed!r}; {advice}")
        parameter = known[key]
        value = _clean(parameter, text)
        if parameter.repeats:
            given[parameter.key] = list(dict.fromkeys([*given.get(parameter.key, ()), value]))
        elif given.setdefault(parameter.key, value) != value:
            raise BadInput(f"{parameter.key} is given twice, and {move} takes one", field=parameter.key)
    missing = [parameter for parameter in parameters if parameter.required and parameter.key not in given]
    if missing:
        named = " and ".join(f"{parameter.key} ({parameter.hint})" for parameter in missing)
        raise BadInput(f"{move} needs the argument {named}", field=missing[0].key)
    return given


def _key(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def _clean(parameter: Parameter, text: str) -> Any:
    try:
        if text.strip() in (parameter.placeholder, "…"):
            raise ValueError(f"{text} is only a placeholder; put in {parameter.hint}")
        return parameter.clean(text)
    except ValueError as error:
        raise wrong_value(parameter.key, error) from error


def one_of(noun: str, choices: Sequence[str]) -> values.Cleaner:
    """Reads an argument that must be one of these words."""

    def clean(value: object) -> str:
        word = values.text(value).strip().lower()
        if word not in choices:
            raise ValueError(f"{shown(value)} is not a {noun}; {suggestion(word, choices)}")
        return word

    return clean
