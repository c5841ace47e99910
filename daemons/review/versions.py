"""Holds an act to what its maker saw. A version names that, and does not depend on what they type.

It is `ACT.ARGUMENT.STRENGTHS`: the event of the last act of a person on the finding or claim, or 0; a hash of
the words and links around it; and a hash of the strengths shown. Where no argument is shown, as in a list,
the version is `ACT` alone. A move that reaches further adds `.EDIT`, the graph's last edit when it was shown.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from daemons.errors import BadInput, Input, Refused, Stale
from daemons.gate.transaction import Transaction
from daemons.model.actor import folded
from daemons.model.chain import payload_of
from daemons.model.change import Operation, RemoveEdge, SetProperty, inverse, item_of, overlap, touched
from daemons.model.codec import canonical, digest
from daemons.model.edits import touched_since
from daemons.model.events import LOG
from daemons.model.fragment import Edge, Fragment, Props, Ref, ends_of
from daemons.model.vocabulary import ARGUMENT, CLAIM, LISTS, PROPERTIES, STANCES
from daemons.model.witness import Passed, Valued
from daemons.review import ledger, strengths
from daemons.review.change_text import change_in_words
from daemons.review.moves.notes import retired_by, taken_off_the_map
from daemons.review.moves.target import Target
from daemons.review.strength_reach import Feed, downstream
from daemons.store.reader import Reader
from daemons.terminal import one_line

_VERSION = re.compile(r"(\d{1,18})(?:\.([0-9a-f]{8})\.([0-9a-f]{8})(?:\.([0-9a-f]{16}|0))?)?")
ACTS = {
    "finding.accepted": "accepted it",
    "finding.confirmed": "confirmed it",
    "finding.rejected": "rejected it",
    "finding.undone": "took a decision back",
    "finding.reopened": "reopened it",
    "finding.snoozed": "snoozed it until {until}",
    "finding.assigned": "assigned it to {to}",
    "claim.edited": "made the move {move}",
    "claim.restored": "undid the move {move}",
}
_RECALLED, _WIDTH = 100, 300


class Version(NamedTuple):
    act: int
    argument: str | None = None
    strengths: str | None = None
    edit: str | None = None


def parse(text: str | None) -> Version | None:
    if not text:
        return None
    parts = _VERSION.fullmatch(text.strip().lower())
    if not parts:
        raise BadInput(Input("if_version"), f" is {text!r:.40}, which no finding gave, nor any claim")
    return Version(int(parts[1]), parts[2], parts[3], parts[4])


def version_of(target: Target) -> str:
    act = short_versions(target.reader, [target.id])[target.id]
    return f"{act}.{_hash_argument(target)}.{_hash_strengths(target)}"


def with_last_edit(reader: Reader, version: str) -> str:
    return f"{version}.{(reader.node(LOG) or {}).get('edit') or 0}"


def short_versions(reader: Reader, ids: Sequence[str]) -> dict[str, str]:
    acts = reader.records("last_acts", subjects=ids, kinds=list(ACTS))
    return dict.fromkeys(ids, "0") | {act["subject"]: str(act["seq"]) for act in acts}


def require_no_act_since(target: Target, seen: Version) -> None:
    act = _last_act(target, ACTS)
    if seen.act != act.get("seq", 0):
        raise stale(target, _describe(act) if act else "That version is not its own.")


def argument_change(target: Target, seen: Version) -> str | None:
    """Who did what, if the words or links around the target are not those that were seen."""
    if seen.argument in (None, _hash_argument(target)):
        return None
    around = _read_argument(target)
    return _last_change(target.reader, around.nodes, _linked_nodes(target, around))


def require_same_effect(target: Target, change: Sequence[Operation], seen: Version | None) -> None:
    """Strengths that have moved stop only a change that moves them too."""
    if not (seen and seen.strengths) or seen.strengths == _hash_strengths(target):
        return
    if any(row["before"] != row["after"] for row in strengths.preview(target.reader, change, target.about)):
        feed = Feed(target.reader)
        feed.follow(_weighed_claims(target))
        nodes = feed.fragment().nodes
        cause = _last_change(target.reader, nodes, nodes)
        raise stale(target, f"The strengths have moved, and so has what this would do. {cause}")


def require_same_reach(target: Target, change: Sequence[Operation], seen: Version | None) -> None:
    """Refuses if a claim that the change names, or one beneath a claim that it retires, has been edited."""
    if not (seen and seen.edit):
        return
    reader, named = target.reader, touched(change)[0]
    edited = touched_since(reader.node(LOG) or {}, "" if seen.edit == "0" else seen.edit)
    if edited is None:
        raise stale(target, "The graph has had changes that may bear on what this would do.")
    retired = retired_by(change)
    above = reader.above(ref for ref in edited if retired and ref.label in (CLAIM, ARGUMENT))
    if edited & named or any(link.end in retired for link in above.edges):
        raise stale(target, _last_change(reader, edited & named or edited, edited & named or edited))


def require_own_work(tx: Transaction, target: Target, change: Sequence[Operation]) -> None:
    """For a caller who has not said that they saw the argument. An import is nobody's decision."""
    steps = [step for step in change if _destroys_unseen(step, target)]
    ids = [canonical(node.id) for node in touched(steps)[0]]
    for decision in tx.reader.records("decisions_naming", ids=ids) if steps else ():
        made = ledger.inverse_of(decision)
        others = [step for step in steps if not overlap([step], made)]
        if others != steps and not is_own(tx, decision["by"]):
            raise unseen(f"this would change another's work: {ledger.describe(decision)}", version_of(target))
        steps = others


def require_own_claims(
    tx: Transaction, target: Target, change: Sequence[Operation], seen: Version | None
) -> None:
    """For a caller who has not said that they saw all that the change takes off the map."""
    leaving = taken_off_the_map(target, change)
    why = "too many claims are around it to tell whose work would leave the map" if leaving is None else ""
    if leaving and seen and seen.argument:
        leaving -= _read_argument(target).nodes.keys()
    if leaving:
        decisions = tx.reader.records("decisions_naming", ids=[canonical(claim.id) for claim in leaving])
        for decision in decisions:
            if not is_own(tx, decision["by"]) and leaving & touched(ledger.inverse_of(decision))[0]:
                why = f"this would take another's work off the map: {ledger.describe(decision)}"
                break
    if why:
        raise unseen(why, with_last_edit(tx.reader, version_of(target)))


def require_own_act(tx: Transaction, target: Target, kind: str) -> None:
    """For a caller with no version, who would replace a snooze or an assignment."""
    act = _last_act(target, [kind])
    if act and not is_own(tx, act.get("actor", "")):
        version = short_versions(tx.reader, [target.id])[target.id]
        raise unseen(f"{target} is not yours to change unseen: {_describe(act).rstrip('.')}", version)


def is_own(tx: Transaction, name: str) -> bool:
    return folded(name) == folded(str(tx.actor))


def stale(what: object, cause: str) -> Stale:
    return Stale(f"{what} has changed since you saw it. {cause} Look at it again")


def unseen(what: str, version: object) -> Refused:
    return Refused(f"{what}. To go on, name its version, {version} (in a command, with --if-version)")


def _last_act(target: Target, kinds: Collection[str]) -> Props:
    return next(iter(target.reader.records("last_acts", subjects=[target.id], kinds=list(kinds))), {})


def _describe(act: Props) -> str:
    payload = payload_of(act)
    done = "mended it with {move}" if act["kind"] == "finding.accepted" and "move" in payload else None
    # The log may have had its names and payloads erased.
    done = (done or ACTS[act["kind"]]).format_map(payload) if payload else "acted on it"
    words = [one_line(line, _WIDTH) for line in payload.get("words", ())[:1]]
    return " ".join([f"{act.get('actor', 'Someone')} {done}.", *words])


def _last_change(reader: Reader, nodes: Collection[Ref], linked: Collection[Ref]) -> str:
    """Who last changed one of the `nodes`, or a link at one of the `linked`."""
    for decision in reader.records("latest_changes", limit=_RECALLED):
        change = inverse(ledger.inverse_of(decision))
        items = map(item_of, change)
        if not any(
            i.start in linked or i.end in linked if isinstance(i, Edge) else i in nodes for i in items
        ):
            continue
        if "undone_at" in decision:
            undone = f"{decision['by']}'s {decision.get('move', decision['verdict'])}"
            return f"Last, at {decision['undone_at']}, {decision['undone_by']} undid {undone}."
        words = [] if decision.get("move") == ledger.IMPORT else change_in_words(reader, change)[:1]
        said = f"Last, at {decision['at']}, {ledger.describe(decision)}."
        return " ".join([said, *(one_line(line, _WIDTH) for line in words)])
    return "The log does not say by whom."


def _read_argument(target: Target) -> Fragment:
    """All that a move on it may change, remove or grant. Votes and daemons' own links are no part of it."""
    around, read = target.reader.neighbourhood(target.subjects), set[Ref]()
    # An argument that is removed takes its undercuts along, and theirs.
    while unread := {link.start for link in around.edges if link.type == "UNDERCUTS"} - read:
        more, read = target.reader.fragment(unread), read | unread
        around = Fragment(around.nodes | more.nodes, around.edges | more.edges)
    linked = _linked_nodes(target, around)
    links = {
        link: props
        for link, props in around.edges.items()
        if link.start in linked or link.end in linked
        if link.type not in STANCES and ("daemon" not in props or "accepted_by" in props)
    }
    kept = linked | ends_of(links)
    return Fragment({ref: props for ref, props in around.nodes.items() if ref in kept}, links)


def _linked_nodes(target: Target, around: Fragment) -> set[Ref]:
    """The nodes whose links count."""
    return target.subjects | {ref for ref in around.nodes if ref.label == ARGUMENT}


def _hash_argument(target: Target) -> str:
    around, subjects, shown = _read_argument(target), target.subjects, []
    for ref, props in sorted(around.nodes.items()):
        keys = ("text",) if ref.label == CLAIM and ref not in subjects else PROPERTIES.get(ref.label, ())
        shown.append([ref, *map(props.get, keys)])
    return digest(canonical([shown, sorted(around.edges)]))[:8]


def _weighed_claims(target: Target) -> list[Ref]:
    """A claim shows its own strength. A finding also shows what it would do to those that its claims feed."""
    claims = [Ref(CLAIM, id_) for id_ in target.about[: strengths.MAX_ROWS]]
    return claims if target.is_claim else downstream(target.reader, claims)[: strengths.MAX_ROWS]


def _hash_strengths(target: Target) -> str:
    """To the three places that are shown."""
    present = target.reader.nodes(_weighed_claims(target))
    rows = strengths.preview_or_none(target.reader, (), sorted(ref.id for ref in present))
    return digest(canonical([[row["claim"], round(row["before"] or 0, 3)] for row in rows]))[:8]


def _destroys_unseen(step: Operation, target: Target) -> bool:
    """Whoever names a daemon's finding has seen its witness, since the id is a hash of that."""
    if isinstance(step, RemoveEdge):
        return target.is_claim or step.edge not in target.links
    if not isinstance(step, SetProperty) or step.before is None or step.key in (*LISTS, "reviewed_at"):
        return False
    values = (fact for fact in target.witness if isinstance(fact, Valued | Passed))
    return not any((fact.node, fact.key) == (step.node, step.key) for fact in values)
