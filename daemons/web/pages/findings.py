"""A finding's page, and the decisions that its forms send."""

from functools import partial

from fastapi import APIRouter, Response

from daemons.api.findings import FullFinding, Request, marked
from daemons.errors import BadInput, DaemonsError, Refused
from daemons.model.finding import Status
from daemons.web.drawing import argument_picture
from daemons.web.forms import Fields, unsent, written
from daemons.web.pages import moves
from daemons.web.pages.notices import Notice
from daemons.web.pages.queue import Filters
from daemons.web.pages.visit import Visit
from daemons.web.wording import sentence

router = APIRouter()
_TAKEN_BACK_BY = {"accept": "take-back", "reject": "take-back", "snooze": "wake"}


@router.get("/findings/{id_}")
def show(visit: Visit, filters: Filters, id_: str) -> Response:
    return _page(visit, filters, id_)


@router.post("/findings/{id_}")
def decide(visit: Visit, filters: Filters, id_: str) -> Response:
    findings, typed = visit.client.findings, visit.typed
    action, here = typed.get("action", ""), filters.at(f"/findings/{id_}")
    if action == "follow":
        return moves.follow(visit, _target(visit, findings.show(id_)))
    if draft := moves.draft(visit):
        return visit.show_again(here, draft)
    # Asked first, since a decision takes the finding out of its place.
    following = filters.place(findings, id_).next
    try:
        # A notice's Undo is for the finding before this one.
        outcome = findings.decide(visit.person, _request(typed.get("finding") or id_, typed))
    except (BadInput, Refused) as error:
        return _page(visit, filters, id_, error)
    if not outcome.done and written(typed):
        return _page(visit, filters, id_, Refused(outcome.message))
    undo = _TAKEN_BACK_BY.get(action) if outcome.done else None
    said = sentence(visit.in_words(outcome.message))
    notice = Notice(said, outcome.done, outcome.id, undo, outcome.paused, outcome.version)
    if unsent(typed):
        return visit.go(here, notice)
    unmended = action == "accept" and outcome.status == Status.OPEN
    if undo is None or unmended:
        return visit.go(filters.at(f"/findings/{outcome.id}"), notice)
    return visit.go(filters.at(f"/findings/{following}" if following else "/"), notice)


def _request(id_: str, typed: Fields) -> Request:
    action, version = typed.get("action", ""), typed.get("version")
    if action == "take-back":
        return Request("undo", id_, requeue=True, version=version)
    if action == "wake":
        return Request("snooze", id_, until="0d", version=version)
    return Request(
        action,
        id_,
        typed.get("reason", "").strip(),
        typed.get("move"),
        moves.checked_arguments(typed),
        typed.get("until", ""),
        "requeue" in typed,
        version=version,
        to=typed.get("to", ""),
    )


def _target(visit: Visit, finding: FullFinding) -> moves.Target:
    return moves.Target(
        dict(zip(finding["about"], finding["texts"], strict=True)),
        finding["offers"],
        partial(visit.client.findings.preview, finding["id"]),
        None if finding["basis"] == "said" else finding["id"],
    )


def _page(visit: Visit, filters: Filters, id_: str, error: DaemonsError | None = None) -> Response:
    findings = visit.client.findings
    finding = findings.show(id_)
    texts = marked(finding["texts"])
    return moves.page(
        visit,
        "finding.html",
        _target(visit, finding),
        error,
        finding=finding,
        picture=argument_picture(findings.surroundings(finding["id"])),
        texts=list(zip(finding["about"], texts, strict=True)),
        differing=any(differs for text in texts for _, differs in text),
        snoozed=findings.is_snoozed(finding),
        filters=filters,
        place=filters.place(findings, finding["id"]),
        team=visit.client.reviewers.names(),
    )
