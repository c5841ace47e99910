"""Accepting and rejecting. Each runs in one gated transaction, as a named person."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Self

from pydantic import ConfigDict, Field, with_config

from daemons.errors import BadInput, Refused
from daemons.gate.findings import live_graph
from daemons.gate.tiers import Tier, stamped
from daemons.gate.transaction import Transaction
from daemons.model.actor import READING, Machine, Person, parse_actor
from daemons.model.change import Operation
from daemons.model.codec import digest, encode
from daemons.model.finding import Status
from daemons.model.record import Record
from daemons.review import ledger
from daemons.review.authorship import add_author
from daemons.review.brakes import weigh_rejection
from daemons.review.change_text import change_in_words
from daemons.review.daemon_state import state_of
from daemons.review.handing_over import AWAITED, applying_host
from daemons.review.life import Transition, left_to_do, moved_on, transition
from daemons.review.moves.target import Target
from daemons.review.versions import Version, require_same_effect
from daemons.review.views import in_words
from daemons.settings.running import Brakes
from daemons.store.reader import Reader

LONGEST_REASON = 10_000


@with_config(ConfigDict(json_schema_serialization_defaults_required=True))
@dataclass(frozen=True)
class Outcome:
    id: str
    status: str
    message: str
    done: Annotated[
        bool, Field(description="False if the graph had moved on, and the finding was closed instead.")
    ] = True
    paused: str | None = None
    """Set if this decision paused the daemon."""
    change: list[str] = field(default_factory=list)
    """What was done to people's graph, by ids."""
    change_in_words: list[str] = field(default_factory=list)
    version: Annotated[str | None, Field(description="Send it with an undo.")] = None
    notes: list[str] = field(default_factory=list)
    """The first lines of `change_in_words`, which are on the whole map: that debates join."""

    @classmethod
    def of_change(
        cls,
        id_: str,
        status: str,
        message: str,
        change: Sequence[Operation],
        words: list[str],
        paused: str | None = None,
        notes: Sequence[str] = (),
    ) -> Self:
        steps = list(map(in_words, change))
        return cls(id_, status, message, True, paused, steps, [*notes, *words], notes=list(notes))


def accept(tx: Transaction, record: Record, reason: str = "", seen: Version | None = None) -> Outcome:
    """Applies a proposal, or confirms a flag."""
    require_undecided(tx.reader, record)
    if closed := close_if_outdated(tx, record):
        return closed
    if record.finding.tier == "flag":
        transition(tx, [Transition(record, Status.CONFIRMED, reason)])
        ledger.keep(tx, record, "confirm", reason)
        return Outcome(record.id, Status.CONFIRMED, f"Confirmed {record.id}: true, and not mended yet.")
    target, left = Target.of_finding(tx.reader, record), left_to_do(tx.reader, record.finding)
    if not left:
        return _closed(tx, Transition(record, Status.RESOLVED, "the graph has all this already"))
    require_same_effect(target, left, seen)
    change = stamped(left, record.provenance | {"accepted_by": str(tx.actor)})
    if tx.reader.host and tx.reader.host.needs_author():
        change = add_author(tx.reader, change, str(tx.actor))
    _, words, awaited = apply_change(tx, target, change, Tier.ACCEPT, reason)
    message = f"Accepted {record.id}" + (f". {AWAITED}" if awaited else ", and applied its change.")
    return Outcome.of_change(record.id, Status.ACCEPTED, message, change, words)


def reject(tx: Transaction, record: Record, reason: str, brakes: Brakes) -> Outcome:
    require_undecided(tx.reader, record)
    if closed := close_if_outdated(tx, record):
        return closed
    transition(tx, [Transition(record, Status.REJECTED, reason)])
    ledger.keep(tx, record, "reject", reason)
    message = f"Rejected {record.id}. It stays so until its content changes."
    return Outcome(record.id, Status.REJECTED, message, paused=apply_brake(tx, record, brakes))


def apply_brake(tx: Transaction, record: Record, brakes: Brakes) -> str | None:
    if isinstance(record.raiser, Person) or "revoked_at" in state_of(tx.reader, record.finding.daemon):
        return None
    daemon = record.finding.daemon
    # A model that is good at one kind of fault may be poor at another.
    rule = record.finding.rule if brakes.scope == "rule" or daemon == READING else None
    if rule and record.props.get("urgent"):
        return None
    why = weigh_rejection(tx, daemon, brakes, rule)
    return why and f"{daemon} has paused {f'its rule {rule}' if rule else 'itself'}: {why}."


def require_undecided(reader: Reader, record: Record, *also: Status) -> None:
    if record.is_undecided or record.status in also:
        return
    by, at = record.props.get("status_by", "someone"), record.props["status_at"]
    # A run that tidies up after a decision is not who decided.
    if isinstance(parse_actor(by), Machine) and (standing := ledger.standing(reader, record.id)):
        raise Refused(
            f"{record.id} is already {record.status}: {ledger.describe(standing[-1])} at {standing[-1]['at']}"
        )
    raise Refused(f"{record.id} is already {record.status}, by {by} at {at}")


def close_if_outdated(tx: Transaction, record: Record) -> Outcome | None:
    """Closes the finding if the graph is no longer as it was seen. Its nodes stay locked either way."""
    tx.lock(record.finding.nodes())
    closing = moved_on(record, live_graph(tx.reader, [record.finding]), tx.today)
    return closing and _closed(tx, closing)


def _closed(tx: Transaction, closing: Transition) -> Outcome:
    transition(tx, [closing])
    message = f"Nothing was applied: {closing.record.id} is now {closing.status}, since {closing.reason}."
    return Outcome(closing.record.id, closing.status, message, done=False)


def apply_change(
    tx: Transaction, target: Target, change: Sequence[Operation], tier: Tier, reason: str, **move: str
) -> tuple[str, list[str], bool]:
    """Writes, logs and keeps it. Gives the id that undoes it, its words, and if the application writes it."""
    words = change_in_words(tx.reader, change)
    details = {"change": encode(change), "words": words, **move}
    host = applying_host(tx.reader)
    steps = host.rehearse(change) if host else []
    if steps:
        tx.check(change, tier)
        details["steps"] = steps
    else:
        tx.apply(change, tier)
    if target.record:
        transition(tx, [Transition(target.record, Status.ACCEPTED, reason, details)])
        ledger.keep(tx, target.record, "accept", reason, change, **move)
        return target.id, words, bool(steps)
    id_ = digest(f"edit {tx.head['hash']}")[:12]
    tx.log("claim.edited", target.id, details | {"edit": id_}, reason)
    ledger.keep(tx, id_, ledger.EDIT, reason, change, claim=target.id, **move)
    return id_, words, bool(steps)


def require_sound_text(reason: str, *others: str) -> None:
    """The limits on what a person types beside a decision."""
    if len(reason) > LONGEST_REASON:
        raise BadInput(f"a reason or a note has at most {LONGEST_REASON:,} characters", field="reason")
    for text in (reason, *others):
        if text.encode(errors="replace").decode() != text:
            raise BadInput(f"{text!a} holds half of a character")
