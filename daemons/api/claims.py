"""One claim: what surrounds it, and what its strength is made of."""

from daemons.api.session import Part
from daemons.judgments.views import JudgmentView, listed
from daemons.review.claims import ClaimView, claim_view
from daemons.review.excerpt import Excerpt, Surroundings, surroundings
from daemons.review.picture_subject import Subject, of_claim
from daemons.review.source_checks import CheckedSource, checked_sources
from daemons.review.strengths import Explanation, WeighedArgument, explain

__all__ = ["CheckedSource", "Excerpt", "Subject", "Surroundings", "WeighedArgument"]


class Claim(ClaimView):
    judgments: list[JudgmentView]


class Claims(Part):
    def show(self, id_: str) -> Claim:
        return self._space.database.read(
            lambda reader: Claim(**claim_view(reader, id_), judgments=listed(reader, claim=id_))
        )

    def sources(self) -> list[CheckedSource]:
        """What the machine has read about each. Fetches nothing."""
        return self._space.database.read(checked_sources)

    def strength(self, id_: str) -> Explanation:
        """Exact, even where that means reading the whole graph."""
        return self._space.database.read(lambda reader: explain(reader, id_, whole=True))

    def surroundings(self, id_: str) -> Surroundings:
        return self._space.database.read(lambda reader: surroundings(reader, of_claim(id_)))
