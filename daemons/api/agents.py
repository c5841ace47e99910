"""The agents that people have let in, and what those propose."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar, cast

from daemons import places
from daemons.api.claims import EditTrial
from daemons.api.debates import Debates, FoundClaim
from daemons.api.session import Part, Session
from daemons.api.views.offers import describe_change
from daemons.errors import Blocked, Forbidden, wrong_value
from daemons.gate.agents import record_of, require_added, require_unbraked
from daemons.gate.tiers import Tier
from daemons.model.actor import Agent, Caller, Person
from daemons.model.finding import Finding, Signal
from daemons.model.graph import ArgumentGraph
from daemons.model.vocabulary import STANCES
from daemons.review import suggesting
from daemons.review.decisions import Outcome
from daemons.review.moves.proposing import plain
from daemons.review.moves.target import Target
from daemons.review.proposals import Kind, Proposal
from daemons.service.admin import agents
from daemons.service.admin.agents import Added
from daemons.service.admin.reviewers import Reviewers
from daemons.service.monitoring.status import AgentStatus, status_of
from daemons.signals.bundle import Signals
from daemons.signals.lexical import overlap

__all__ = ["Added", "AgentStatus", "Agents", "Kind", "Proposal", "without_stances"]

T = TypeVar("T")


class Agents(Part):
    def __init__(self, session: Session, debates: Debates) -> None:
        super().__init__(session)
        self._debates, self._tokens = debates, Reviewers(session.home, of_agents=True)

    def add(self, person: Person, name: str, *, may_inquire: bool = False) -> Added:
        space = self._space
        taken = [one.name for one in space.daemons] + [one["name"] for one in Reviewers(space.home).listed()]
        agent = space.gate.write(person, lambda tx: agents.add(tx, name, taken, may_inquire))
        token = self._tokens.add(Person(agent.name), space.clock().isoformat())
        return {"name": agent.name, "token": token, "may_inquire": may_inquire}

    def listed(self) -> list[AgentStatus]:
        return status_of(self._space)["agents"]

    def revoke(self, person: Person, name: str, reason: str = "") -> None:
        self._space.gate.write(person, lambda tx: agents.revoke(tx, Agent(name.strip().lower()), reason))
        self._tokens.revoke(name)

    def holder(self, token: str) -> Agent | None:
        agent = Agent(held.name) if (held := self._tokens.holder(token)) else None
        return agent if agent and self._space.database.read(lambda reader: record_of(reader, agent)) else None

    def may_inquire(self, agent: Agent) -> bool:
        """Refuses one that was never added, or has been revoked."""
        return bool(self._space.database.read(lambda reader: require_added(reader, agent))["may_inquire"])

    def preview(self, agent: Caller, proposal: Proposal) -> EditTrial:
        """What accepting it would do. Nothing is stored."""
        (finding, _, said), space = self._drafted(agent, proposal), self._space
        change = finding.seen.change
        space.database.read(lambda reader: space.gate.vet(reader, change, Tier.MOVE))
        trial = space.database.read(
            lambda reader: describe_change(Target(reader, finding.seen.about), change)
        )
        return {**trial, "id": finding.id, "version": "0", "already_said": said}

    def propose(self, agent: Caller, proposal: Proposal) -> Outcome:
        (finding, live, said), space = self._drafted(agent, proposal), self._space
        evidence = [f"This claim may say it already: “{one['text'][:300]}” ({one['id']})" for one in said]
        try:
            signals = list(self._measured(proposal, finding, live))
        except Blocked as cause:
            signals, evidence = [], [*evidence, f"The daemons' own signals could not be measured: {cause}"]
        limits, own = space.settings.agents, _agent(agent)
        return space.gate.write(
            own, lambda tx: suggesting.propose(tx, own, proposal, limits, signals, evidence)
        )

    def _drafted(self, agent: Caller, proposal: Proposal) -> tuple[Finding, ArgumentGraph, list[FoundClaim]]:
        space, said = self._space, list[FoundClaim]()
        own = _agent(agent)
        # The gate asks again. Asking here spares the models' work.
        state = space.database.read(lambda reader: require_added(reader, own))
        require_unbraked(state, own, space.settings.agents.writes_per_hour, space.clock())
        finding, live = space.database.read(
            lambda r: suggesting.proposed(r, own, proposal, space.clock().date())
        )
        for text in filter(None, (proposal.text, *proposal.parts)):
            with suppress(Blocked):
                said += self._debates.saying(text)
            if twin := next((one["id"] for one in said if plain(one["text"]) == plain(text)), None):
                advice = "propose a support or an attack with it as `other`"
                raise wrong_value(
                    "text" if proposal.text else "parts", f"claim {twin} says this already; {advice}"
                )
        return finding, live, said

    def _measured(self, proposal: Proposal, finding: Finding, live: ArgumentGraph) -> Iterator[Signal]:
        """Of the claim and the words that are set beside it. They decide nothing."""
        texts = {id_: live.text[live.claims.index[id_]] for id_ in finding.seen.about}
        claim = texts[proposal.claim]
        other = texts.get(proposal.other) or proposal.text or " ".join(proposal.parts)
        signals = Signals(self._space.settings, places.cache())
        if not other or not (signals.is_served(claim) and signals.is_served(other)):
            return
        share = overlap(signals.lexical.read(claim), signals.lexical.read(other))
        (cosine,) = signals.embedding.cosines([(claim, other)])
        yield Signal(
            "lexical", "shared_words", round(share, 3), f"{share:.0%} of their content words are shared"
        )
        yield Signal(
            "embedding",
            "nearness",
            cosine,
            f"their embeddings have the cosine {cosine:.2f}",
            signals.embedding.key,
        )
        if signals.nli and proposal.kind != "question":
            (inference,) = signals.nli.judge([(other, claim)]).values()
            for name, value in inference._asdict().items():
                detail = f"the model gives {value:.2f} for the {name} of the claim by the words set beside it"
                yield Signal("nli", name, value, detail, signals.nli.key)


def without_stances(result: T) -> T:
    """Any result as an agent may see it: with nothing that tells who voted how."""
    if _tells_a_stance(result):
        raise Forbidden("this finding tells who agrees with what, which no agent is shown")
    if isinstance(result, dict):
        return cast(T, {key: without_stances(value) for key, value in result.items()})
    if isinstance(result, list):
        return cast(T, [without_stances(item) for item in result if not _tells_a_stance(item)])
    return result


def _tells_a_stance(item: object) -> bool:
    return isinstance(item, dict) and (item.get("names_a_stance") is True or item.get("type") in STANCES)


def _agent(caller: Caller) -> Agent:
    if not isinstance(caller, Agent):
        raise Forbidden("only an agent proposes. A person makes an edit, or flags the claim")
    return caller
