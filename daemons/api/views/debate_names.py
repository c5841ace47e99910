"""Which debate a claim or a finding is in."""

from contextlib import suppress

from daemons.errors import Blocked
from daemons.review.catalog.tables import Debate
from daemons.review.views import RecordView
from daemons.workspace import Workspace


def debates_of(space: Workspace, claims: list[str]) -> dict[str, Debate]:
    """Empty where the catalog cannot be written, since a full disk must not stop a decision."""
    with suppress(Blocked):
        if claims:
            with space.catalog.current() as tables:
                return tables.of_claims(claims)
    return {}


def with_debates(space: Workspace, views: list[RecordView]) -> list[RecordView]:
    debates = debates_of(space, [claim for view in views for claim in view["about"][:1]])
    for view in views:
        if debate := debates.get(next(iter(view["about"]), "")):
            view["debate"], view["debate_title"] = debate.id, debate.title
    return views
