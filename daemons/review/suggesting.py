"""An agent's proposals and flags, which wait in the queue under a daemon's brakes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from daemons.errors import Forbidden, Refused, wrong_value
from daemons.gate.agents import require_added
from daemons.gate.findings import live_graph
from daemons.gate.transaction import Transaction
from daemons.model.actor import Agent
from daemons.model.finding import Finding, Move, Observation, Signal, Status
from daemons.model.fragment import Ref
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import CLAIM
from daemons.model.witness import Said
from daemons.review import lookup
from daemons.review.change_text import change_in_words
from daemons.review.decisions import Outcome, require_sound_text
from daemons.review.flags import new_flag
from daemons.review.proposals import Proposal, draft_proposal
from daemons.review.raising import open_said, require_new
from daemons.review.views import PROPOSED
from daemons.settings.running import Agents
from daemons.store.reader import Reader

MOST_QUESTIONS = 3
LONGEST_REASON = 2000


def propose(
    tx: Transaction,
    agent: Agent,
    proposal: Proposal,
    limits: Agents,
    signals: Sequence[Signal] = (),
    evidence: Sequence[str] = (),
) -> Outcome:
    finding, _ = proposed(tx.reader, agent, proposal, tx.today)
    finding = replace(finding, seen=replace(finding.seen, signals=tuple(signals), evidence=tuple(evidence)))
    open_said(tx, finding, limits.max_open)
    change = finding.seen.change
    message = f"Proposed as {finding.id}. Nothing changes until a person accepts it."
    return Outcome.of_change(finding.id, Status.OPEN, message, change, change_in_words(tx.reader, change))


def proposed(reader: Reader, agent: Agent, proposal: Proposal, today: date) -> tuple[Finding, ArgumentGraph]:
    """Refuses one that is wrong in itself, or has been made before."""
    _require_reason(proposal.reason, proposal.claim, proposal.other, proposal.text, *proposal.parts)
    if proposal.kind == "question":
        _require_may_inquire(reader, agent, proposal.claim)
    draft = draft_proposal(reader, proposal, today)
    witness = (Said(Ref(CLAIM, draft.about[0]), draft.content), *draft.facts)
    seen = Observation(
        about=draft.about,
        summary=proposal.reason.strip(),
        witness=witness,
        change=tuple(draft.change),
        weight=1,
    )
    live = live_graph(reader, [Finding(str(agent), "", seen, "")])
    finding = Finding.of(str(agent), PROPOSED + proposal.kind, seen, live)
    require_new(reader, finding)
    return finding, live


def flag(tx: Transaction, claim: str, reason: str, move: Move | None, limits: Agents) -> Outcome:
    _require_reason(reason, claim)
    finding = new_flag(tx, claim, reason, 1, move)
    open_said(tx, finding, limits.max_open)
    return Outcome(finding.id, Status.OPEN, f"Flagged as {finding.id}. A person will look at it.")


def _require_reason(reason: str, *others: str) -> None:
    require_sound_text(reason, *others)
    if not reason.strip() or len(reason) > LONGEST_REASON:
        raise wrong_value("reason", f"say why, in at most {LONGEST_REASON:,} characters")


def _require_may_inquire(reader: Reader, agent: Agent, claim: str) -> None:
    if not require_added(reader, agent).get("may_inquire"):
        raise Forbidden(
            f"{agent.name} may not open new lines of inquiry. A person allows it with --may-inquire."
        )
    waiting = lookup.listed(reader, "", lookup.Listing(rule=f"{PROPOSED}question"))
    if [*waiting.values()].count(claim) >= MOST_QUESTIONS:
        raise Refused(f"{MOST_QUESTIONS} questions about this claim wait already. Ask no more.")
