"""One claim: what surrounds it, what its strength is made of, and what a person can do to it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from daemons.api.debates import Debates, FoundClaim
from daemons.api.session import Part, Session
from daemons.api.views.claims import ClaimView, claim_view
from daemons.api.views.debate_names import debates_of, with_debates
from daemons.api.views.excerpt import Excerpt, Surroundings, surroundings
from daemons.api.views.offers import HistoryEntry, Offer, Trial, history, list_offers, preview
from daemons.api.views.picture_subject import Subject, of_claim
from daemons.api.views.source_checks import CheckedSource, checked_sources
from daemons.errors import Blocked
from daemons.gate.transaction import Transaction
from daemons.model.actor import Agent, Caller
from daemons.model.fragment import Ref
from daemons.model.vocabulary import CLAIM
from daemons.review import flags, suggesting
from daemons.review.decisions import Outcome, require_sound_text
from daemons.review.judgments.views import JudgmentView, listed
from daemons.review.moves import new_claim_texts, requested_move
from daemons.review.moves.target import Target
from daemons.review.requests import Edit
from daemons.review.strengths import Explanation, WeighedArgument, explain
from daemons.review.versions import version_of
from daemons.store.reader import Reader

__all__ = ["CheckedSource", "Edit", "Excerpt", "Subject", "Surroundings", "WeighedArgument"]


class Claim(ClaimView):
    judgments: list[JudgmentView]
    debate: str | None
    debate_title: str | None
    is_retired: Annotated[bool, Field(description="Also if it only hangs on a retired claim.")]
    version: Annotated[str, Field(description="Send it with an edit, to act only on what is shown here.")]
    offers: list[Offer]
    history: Annotated[list[HistoryEntry], Field(description="Its edits, oldest first.")]


class EditTrial(Trial):
    already_said: Annotated[
        list[FoundClaim], Field(description="Claims that may say what a new premise does.")
    ]


class Claims(Part):
    def __init__(self, session: Session, debates: Debates) -> None:
        super().__init__(session)
        self._debates = debates

    def show(self, id_: str) -> Claim:
        ref = Ref(CLAIM, id_)
        is_retired = bool(self._space.database.read(lambda reader: reader.retired_among([ref])))
        # A retired claim is in no debate, so it is given the one that it has left.
        above = self._space.database.read(lambda reader: reader.above([ref]).nodes) if is_retired else [ref]
        debates = debates_of(self._space, [node.id for node in above if node.label == CLAIM])
        debate = min(debates.values(), default=None)

        def read(reader: Reader) -> Claim:
            target = Target.of_claim(reader, id_)
            version = version_of(target)
            return Claim(
                **claim_view(reader, id_),
                judgments=listed(reader, claim=id_),
                debate=debate.id if debate else None,
                debate_title=debate.title if debate else None,
                is_retired=is_retired,
                version=version,
                offers=list_offers(target, version, self._space.clock().date()),
                history=[event for event in history(reader, id_) if event["kind"].startswith("claim.")],
            )

        claim = self._space.database.read(read)
        with_debates(self._space, claim["findings"])
        return claim

    def preview(self, edit: Edit) -> EditTrial:
        """What an edit would do. It refuses what the edit would."""
        require_sound_text(edit.reason, edit.claim, *(key for key, _ in edit.arguments))
        gate, today = self._space.gate, self._space.clock().date()
        trial = self._space.database.read(
            lambda reader: preview(
                Target.of_claim(reader, edit.claim), gate, edit.move, edit.arguments, today, edit.reason
            )
        )
        return {**trial, "already_said": self.already_said(edit.move, edit.arguments)}

    def already_said(self, move: str | None, arguments: Sequence[tuple[str, str]]) -> list[FoundClaim]:
        """Those claims that may say what the move's new premises do."""
        texts = new_claim_texts(move or "", arguments)
        with suppress(Blocked):
            return list({hit["id"]: hit for text in texts for hit in self._debates.saying(text)}.values())
        return []

    def edit(self, person: Caller, edit: Edit) -> Outcome:
        """The outcome's id is the edit's, which `findings.decide` can undo."""
        return self._space.decide(person, edit)

    def flag(
        self,
        person: Caller,
        id_: str,
        reason: str,
        version: str | None = None,
        move: str | None = None,
        arguments: Sequence[tuple[str, str]] = (),
    ) -> Outcome:
        """It may suggest a move, which is made only if a person accepts the flag with that move.

        With the claim's version, it is refused if the words or links there have changed since.
        """
        mend = requested_move(move, arguments)

        def write(tx: Transaction) -> Outcome:
            flags.require_as_seen(tx, id_, version)
            if isinstance(person, Agent):
                return suggesting.flag(tx, id_, reason, mend, self._space.settings.agents)
            return flags.flag(tx, id_, reason, mend)

        return self._space.gate.write(person, write)

    def sources(self) -> list[CheckedSource]:
        """What the machine has read about each. Fetches nothing."""
        return self._space.database.read(checked_sources)

    def strength(self, id_: str) -> Explanation:
        """Exact, even where that means reading the whole graph."""
        return self._space.database.read(lambda reader: explain(reader, id_, whole=True))

    def surroundings(self, id_: str) -> Surroundings:
        return self._space.database.read(lambda reader: surroundings(reader, of_claim(id_)))
