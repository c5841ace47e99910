"""The queue, and what a person decides about a finding."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, get_args

from typing_extensions import TypedDict

from daemons.api.session import Part
from daemons.api.team import find_assignee
from daemons.api.views.debate_names import with_debates
from daemons.api.views.differences import marked
from daemons.api.views.evidence import record_views
from daemons.api.views.excerpt import Surroundings, surroundings
from daemons.api.views.offers import FullView, Offer, Trial, full_view, preview
from daemons.api.views.picture_subject import of_finding
from daemons.errors import BadInput, DatabaseDown, Forbidden, Refused
from daemons.llm.spool import find_question
from daemons.model.actor import FLAGGED, Caller, Machine, Person, parse_raiser
from daemons.model.arguments import require_known
from daemons.model.events import timestamp
from daemons.model.finding import Status
from daemons.review import lookup
from daemons.review.catalog.catalog import named
from daemons.review.daemon_state import PAUSED, state_of
from daemons.review.decisions import LONGEST_REASON, Outcome
from daemons.review.moves.spec import pairs
from daemons.review.moves.target import Target
from daemons.review.proposals import Kind
from daemons.review.requests import Action, Request
from daemons.review.strengths import Strength
from daemons.review.versions import short_versions
from daemons.review.views import PROPOSED, FindingView, RecordView
from daemons.rules.registry import chosen
from daemons.service.browser.pack import Pack, finding_link, write_pack

__all__ = [
    "LONGEST_REASON",
    "Action",
    "FindingView",
    "Offer",
    "Outcome",
    "RecordView",
    "Request",
    "Strength",
    "Trial",
    "marked",
    "pairs",
]

IN_BULK, MOST_AT_ONCE = ("reject", "snooze", "assign"), 500
STATUSES = ("open", "snoozed", *(status.value for status in Status if status is not Status.OPEN))


class FullFinding(FullView):
    browser: str | None


class FindingPage(TypedDict):
    findings: list[RecordView]
    total: int
    offset: int
    limit: int
    next_offset: int | None


class Raiser(NamedTuple):
    """A daemon, with those of its rules that raise findings."""

    name: str
    rules: list[str]
    paused: bool
    has_run: bool


class Findings(Part):
    """Wherever an id is asked for, the start of one will do."""

    def ids(
        self,
        status: str = "open",
        daemon: str | None = None,
        rule: str | None = None,
        search: str = "",
        debate: str | None = None,
        assignee: str | None = None,
        claim: Sequence[str] = (),
        author: str | None = None,
        stances: bool = True,
    ) -> list[str]:
        """Heaviest first."""
        if status not in STATUSES:
            raise BadInput(f"there is no status {status!r}; choose from {', '.join(STATUSES)}")
        stored = Status.OPEN if (snoozed := status == "snoozed") else Status(status)
        about = [[claim] if isinstance(claim, str) else list(claim)] if any(claim) else []
        if author:
            about.append(self._space.database.read(lambda reader: lookup.asserted_by(reader, author)))
        raiser = self._raiser(daemon, rule)
        listing = lookup.Listing(stored, raiser, rule, snoozed, search, assignee, about, stances)
        now = timestamp(self._space.clock())
        if not debate:
            return self._space.database.read(lambda reader: lookup.listed_ids(reader, now, listing))
        claims = self._space.database.read(lambda reader: lookup.listed(reader, now, listing))
        with self._session.catalog() as tables:
            wanted, of_claim = named(tables, debate), tables.of_claims(claims.values())
        return [id_ for id_, claim in claims.items() if of_claim.get(claim) == wanted]

    def listed(
        self,
        status: str = "open",
        daemon: str | None = None,
        rule: str | None = None,
        search: str = "",
        debate: str | None = None,
        assignee: str | None = None,
        offset: int = 0,
        limit: int = 50,
        claim: Sequence[str] = (),
        author: str | None = None,
        stances: bool = True,
    ) -> FindingPage:
        """A page of the queue, heaviest first. `claim` may be repeated, and `author` is an id or a name.

        Without `stances`, as always for an agent, none is counted that tells who agrees with what.
        """
        ids = self.ids(status, daemon, rule, search, debate, assignee, claim, author, stances)
        return self.page(ids, offset, limit)

    def _raiser(self, daemon: str | None, rule: str | None) -> str | None:
        """The daemon's name as it is stored."""
        if (daemon, rule) == (None, None) or (daemon and not isinstance(parse_raiser(daemon), Machine)):
            return daemon
        daemons = chosen(self._space.daemons, [daemon] if daemon else None)
        name, rules = daemons[0].name if daemon else None, [r.name for one in daemons for r in one.rules]
        if rule is not None and rule not in (
            rules := rules + [FLAGGED, *(PROPOSED + kind for kind in get_args(Kind))] * (not name)
        ):
            holder = f"{name} has" if name else "there is"
            raise BadInput(f"{holder} no rule {rule!r}; choose from {', '.join(rules)}")
        return name

    def queue(
        self,
        status: str = "open",
        daemon: str | None = None,
        rule: str | None = None,
        debate: str | None = None,
        assignee: str | None = None,
    ) -> list[RecordView]:
        return self._views(self.ids(status, daemon, rule, "", debate, assignee))

    def versions(self, ids: list[str]) -> dict[str, str]:
        """As a list shows them, which is without the argument."""
        return self._space.database.read(lambda reader: short_versions(reader, ids))

    def page(self, ids: list[str], offset: int, limit: int) -> FindingPage:
        end = offset + limit
        return {
            "findings": self._views(ids[offset:end]),
            "total": len(ids),
            "offset": offset,
            "limit": limit,
            "next_offset": end if end < len(ids) else None,
        }

    def _views(self, ids: list[str]) -> list[RecordView]:
        views = self._space.database.read(lambda reader: record_views(reader, lookup.with_ids(reader, ids)))
        return with_debates(self._space, views)

    def as_csv(self, findings: list[RecordView]) -> bytes:
        from daemons.runs.reports.finding_table import QUEUED, as_csv

        return as_csv(findings, QUEUED)

    def raisers(self) -> list[Raiser]:
        daemons = self._space.daemons
        states = self._space.database.read(lambda reader: [state_of(reader, one.name) for one in daemons])
        return [
            Raiser(
                daemon.name,
                [rule.name for rule in daemon.rules if not rule.commits],
                state["state"] == PAUSED,
                "last_run_at" in state,
            )
            for daemon, state in zip(daemons, states, strict=True)
        ]

    def show(self, id_: str) -> FullFinding:
        database, today = self._space.database, self._space.clock().date()
        view = database.read(lambda reader: full_view(reader, lookup.find(reader, id_), today))
        with_debates(self._space, [view])
        return {**view, "browser": finding_link(database.address, view["id"])}

    def is_snoozed(self, finding: RecordView) -> bool:
        return (finding["snoozed_until"] or "") > timestamp(self._space.clock())

    def surroundings(self, id_: str) -> Surroundings:
        return self._space.database.read(lambda r: surroundings(r, of_finding(lookup.find(r, id_))))

    def brief(self, id_: str) -> tuple[str, bool]:
        """What a language model is asked about the finding, and whether that has been sent."""
        question = self._space.database.read(lambda reader: find_question(reader, id_))
        return question.brief or "", question.sent_at is not None

    def preview(self, id_: str, move: str | None = None, arguments: Sequence[tuple[str, str]] = ()) -> Trial:
        """What accepting would do, with this move or with none. It refuses what accepting would."""
        today = self._space.clock().date()
        return self._space.database.read(
            lambda r: preview(
                Target.of_finding(r, lookup.find(r, id_)), self._space.gate, move, arguments, today
            )
        )

    def check_decider(self, person: Person) -> None:
        """Refuses now a name under which every decision would be refused."""
        self._space.gate.check_name(person.name)

    def decide(self, person: Caller, request: Request) -> Outcome:
        if request.action == "assign" and isinstance(person, Person):
            request = replace(request, to=find_assignee(self._session, person, request.to))
        return self._space.decide(person, request)

    def decide_each(self, person: Caller, requests: Sequence[Request]) -> list[Outcome]:
        """Each is its own decision, and one that is refused stops no other. Nothing is accepted unread."""
        if wrong := {request.action for request in requests} - set(IN_BULK):
            raise BadInput(f"{min(wrong)} takes one finding at a time", field="action")
        if not 0 < len(requests) <= MOST_AT_ONCE:
            raise BadInput(f"choose from 1 to {MOST_AT_ONCE} findings", field="ids")
        self._space.gate.check_name(str(person))
        outcomes: list[Outcome] = []
        for request in {one.id: one for one in requests}.values():
            try:
                outcomes.append(self.decide(person, request))
            except (BadInput, Refused) as error:
                # A fault in what was typed is as a rule the same for each.
                if (error.field or isinstance(error, Forbidden)) and not any(one.done for one in outcomes):
                    raise
                outcomes.append(Outcome(request.id, "unchanged", str(error), done=False))
        return outcomes

    def decide_alike(
        self,
        person: Caller,
        action: str,
        ids: Sequence[str],
        reason: str = "",
        until: str = "",
        to: str = "",
        versions: dict[str, str] | None = None,
    ) -> list[Outcome]:
        """Rejects, snoozes or assigns each. `versions` is by id. One that was refused has `done` false."""
        versions = versions or {}
        require_known("versions", versions, ids)
        requests = [
            Request(action, id_, reason, until=until, version=versions.get(id_), to=to) for id_ in ids
        ]
        return self.decide_each(person, requests)

    def take_up_verdicts(self) -> list[str]:
        """Decides as people have asked in Neo4j Browser. Gives a line for each verdict."""
        from daemons.service.browser.verdicts import take_up_verdicts

        return take_up_verdicts(self._space)

    def write_browser_pack(self, folder: Path | None = None) -> Pack:
        space = self._session.unexamined
        # The files and links are of use before the server is up.
        with suppress(DatabaseDown):
            space = self._space
        folder = (folder or space.home / "browser").expanduser().absolute()
        return write_pack(
            folder, space.database.address, space.settings.mapping, local=space.server is not None
        )
