"""Judgment records: commit before the outcome, and let someone else settle."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from typing_extensions import TypedDict

from daemons.api.session import Part
from daemons.errors import Refused
from daemons.gate.transaction import Transaction
from daemons.model.actor import Person
from daemons.model.vocabulary import CLAIM
from daemons.review.judgments import drafts, outcomes, publishing, scores, sources, views
from daemons.review.judgments.drafts import Terms
from daemons.review.judgments.integrity import find_intact
from daemons.review.judgments.publishing import Export, ExportVerdict
from daemons.review.judgments.record import CLOSED, MAX_TEXT, Judgment, worded
from daemons.review.judgments.scores import Calibration
from daemons.review.judgments.sources import Source
from daemons.review.judgments.views import (
    FILTERS,
    AdvisedJudgment,
    FullJudgment,
    JudgmentView,
    Step,
    state_as_sentence,
    state_in_words,
)
from daemons.store import stored_query

__all__ = [
    "CLOSED",
    "FILTERS",
    "MAX_TEXT",
    "AdvisedJudgment",
    "Calibration",
    "ExportVerdict",
    "FullJudgment",
    "JudgmentView",
    "Source",
    "Step",
    "Terms",
    "state_as_sentence",
    "state_in_words",
]


class JudgmentPage(TypedDict):
    judgments: list[JudgmentView]
    total: int
    next_offset: int | None


class Observed(JudgmentView):
    value: str


class Judgments(Part):
    def listed(self, state: str | None = None, claim: str | None = None) -> list[JudgmentView]:
        """Newest first, without the words of internal records."""
        return self._space.database.read(lambda reader: views.listed(reader, state, claim))

    def page(
        self, state: str | None = None, claim: str | None = None, offset: int = 0, limit: int = 50
    ) -> JudgmentPage:
        found, end = self.listed(state, claim or None), offset + limit
        following = end if end < len(found) else None
        return {"judgments": found[offset:end], "total": len(found), "next_offset": following}

    def claim_texts(self, judgments: list[JudgmentView]) -> dict[str, str]:
        """The words of the claims that these are about, by id."""
        ids = [view["claim"] for view in judgments if view["claim"]]
        found = self._space.database.read(lambda reader: reader.captions(CLAIM, ids, ("text",), 400))
        return {ref.id: props["text"] for ref, props in found.items() if props.get("text")}

    def read(self, person: Person, id_: str) -> FullJudgment:
        """A write, since reading an internal record is logged. Whoever can only look may do that much."""
        return self._space.gate.write(replace(person, read_only=False), lambda tx: views.read(tx, id_))

    def create(self, person: Person, terms: Terms) -> AdvisedJudgment:
        return self._act(person, lambda tx: drafts.create(tx, terms))

    def edit(self, person: Person, id_: str, terms: Terms) -> AdvisedJudgment:
        return self._act(person, lambda tx: drafts.edit(tx, id_, terms))

    def commit(self, person: Person, id_: str) -> AdvisedJudgment:
        return self._act(person, lambda tx: drafts.commit(tx, id_, self._session.home))

    def append(self, person: Person, id_: str, text: str) -> AdvisedJudgment:
        return self._act(person, lambda tx: outcomes.append(tx, id_, text))

    def observe(
        self, person: Person, id_: str, source: str, value: str | None, available_at: str | None = None
    ) -> Observed:
        """A source with a stored query gives its own value."""
        space = self._space
        moment = None if available_at is None else outcomes.available_from(available_at, space.clock())
        bound = space.database.read(
            lambda r: outcomes.reporting_source(r, find_intact(r, id_), source, person.name)
        )
        # Outside the write, so that a slow query does not hold the log's lock.
        if query := bound.get("query"):
            result = stored_query.result_of(space.database, query, space.settings.judgments.query_time_limit)
            if value is not None and value.strip() != result:
                raise Refused(
                    f"the query of {source!r} gives {result!r:.200}, and only that can be reported for it"
                )
            value = result
        said = value or ""
        judgment = space.gate.write(person, lambda tx: outcomes.observe(tx, id_, source, said, moment))
        return {**views.summary(judgment), "value": said}

    def settle(
        self,
        person: Person,
        id_: str,
        outcome: str,
        reason: str,
        source: str | None = None,
        revision: int | None = None,
    ) -> AdvisedJudgment:
        """With the `revision` that was read, it is refused if anyone has acted on the record since.

        Hearing a dispute replaces another person's settlement, so it needs the revision.
        """

        def work(tx: Transaction) -> Judgment:
            if revision is None:
                views.require_no_settlement_replaced(tx, id_)
            views.require_revision(tx.reader, id_, revision)
            return outcomes.settle(tx, id_, outcome, reason, source)

        return self._act(person, work)

    def dispute(self, person: Person, id_: str, reason: str, revision: int | None = None) -> AdvisedJudgment:
        def work(tx: Transaction) -> Judgment:
            views.require_revision(tx.reader, id_, revision)
            return outcomes.dispute(tx, id_, reason)

        return self._act(person, work)

    def calibration(self, person: Person) -> Calibration:
        return self._space.database.read(lambda reader: scores.calibration(reader, person.name))

    def export(self, person: Person) -> Export:
        return self._space.gate.write(person, publishing.export)

    def verify(self, file: Path) -> ExportVerdict:
        """Checks an export, and opens no database."""
        return publishing.verify_export(file)

    def sources(self) -> list[Source]:
        return self._space.database.read(sources.all_sources)

    def add_source(self, person: Person, name: str, query: str | None = None) -> Source:
        if query is not None:
            stored_query.require_read_only(self._space.database, worded("query", query))
        return self._space.gate.write(person, lambda tx: sources.add_source(tx, name, query))

    def _act(self, person: Person, work: Callable[[Transaction], Judgment]) -> AdvisedJudgment:
        return self._space.gate.write(person, lambda tx: views.advised(tx.reader, work(tx), tx.today))
