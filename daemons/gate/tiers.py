"""Describes a write by its tier, actor and acts, which `ontology/tiers.shapes.ttl` then judges."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from daemons.model.actor import Actor, Agent, Machine, Person
from daemons.model.change import AddEdge, AddNode, Operation, RemoveEdge, RemoveNode, SetProperty
from daemons.model.events import SEALED
from daemons.model.fragment import Props
from daemons.model.quoting import GONE
from daemons.model.record import LIFE, OPINION
from daemons.model.vocabulary import JUDGMENT, JUDGMENT_LIFE, JUDGMENT_TEXTS, PROPERTIES
from daemons.store.queries import VERDICT


class Tier(StrEnum):
    COMMIT = "commit"
    PROPOSE = "propose"
    OBSERVE = "observe"
    HEARTBEAT = "heartbeat"
    ACCEPT = "accept"
    MOVE = "move"
    UNDO = "undo"
    DECIDE = "decide"
    FLAG = "flag"
    SUGGEST = "suggest"
    DECLINE = "decline"
    PURGE = "purge"
    FORGET = "forget"
    ERASE = "erase"
    IMPORT = "import"
    JUDGE = "judge"
    ASSIST = "assist"
    LOG = "log"


class Write(NamedTuple):
    """All that the tiers' shapes are told of a write."""

    tier: Tier
    actor: tuple[str, str]
    acts: frozenset[str]
    accepted_by: frozenset[str]


def erasing_tier(actor: Actor) -> Tier:
    return Tier.ERASE if isinstance(actor, Person) else Tier.FORGET


def describe_write(tier: Tier, actor: Actor, change: Sequence[Operation]) -> Write:
    role = {Person: "person", Machine: "daemon", Agent: "agent"}[type(actor)]
    added = (operation.props for operation in change if isinstance(operation, AddNode | AddEdge))
    accepted_by = frozenset(str(props["accepted_by"]) for props in added if "accepted_by" in props)
    return Write(tier, (role, actor.name), frozenset(map(_act, change)), accepted_by)


def stamped(change: Sequence[Operation], provenance: Props) -> list[Operation]:
    """The change with provenance on all that it adds, in place of whatever that said of itself."""
    return [
        replace(operation, props=operation.props | provenance)
        if isinstance(operation, AddNode | AddEdge)
        else operation
        for operation in change
    ]


def _act(operation: Operation) -> str:
    match operation:
        case AddNode(node, props):
            state = None if node.label in PROPERTIES else props.get("status", props.get("state"))
            return f"add {node.label} as {state}" if state else f"add {node.label}"
        case AddEdge(edge):
            return f"add {edge.type}"
        case RemoveNode(node, props):
            return _removal(node.label, props)
        case RemoveEdge(edge, props):
            return _removal(edge.type, props)
        case SetProperty():
            return _setting(operation)


def _removal(what: str, props: Props) -> str:
    return f"remove machine {what}" if "daemon" in props and "accepted_by" not in props else f"remove {what}"


def _setting(operation: SetProperty) -> str:
    label, key = operation.node.label, operation.key
    if label == VERDICT and key == "outcome":
        return f"answer {label} as {operation.after}"
    if label in PROPERTIES or label == VERDICT or key == "id":
        return f"{'set' if operation.before is None and key != 'id' else 'change'} {label}.{key}"
    if label in (JUDGMENT, "Draft", "Entry", "OutcomeSource"):
        return _on_the_record(operation)
    if label == "Event" and key.removesuffix("_salt") in SEALED and operation.after is None:
        return "erase Event"
    if key in ("status", "state"):
        return f"change {label}.{key} to {operation.after}"
    if label != "Finding" or key in LIFE + OPINION:
        return f"annotate {label}"
    erases = operation.after in (None, [], "[]") or GONE in str(operation.after)
    return f"{'erase' if erases or key in ('erased', 'quoted', 'quoted_texts') else 'rewrite'} Finding.{key}"


def _on_the_record(operation: SetProperty) -> str:
    label, key = operation.node.label, operation.key
    cleared = operation.after is None
    if (cleared and key in (*JUDGMENT_TEXTS, "text", "salt")) or (key == "erased_at" and not cleared):
        return f"erase {label}"
    if label == JUDGMENT and key == "state":
        return f"take Judgment from {operation.before} to {operation.after}"
    free = key in JUDGMENT_LIFE if label == JUDGMENT else label == "Draft" and key != "subject"
    return f"annotate {label}" if free else f"rewrite {label}.{key}"
