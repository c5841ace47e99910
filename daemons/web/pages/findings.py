"""A finding's page, and the decisions that its forms send."""

from typing import Any

from fastapi import APIRouter, Response

from daemons.api.findings import FullFinding, Request, marked
from daemons.errors import BadInput, Refused
from daemons.model.finding import Status
from daemons.web.drawing import argument_picture
from daemons.web.pages.notices import Notice
from daemons.web.pages.queue import Filters
from daemons.web.pages.visit import Fields, Typed, Visit

router = APIRouter()
_ARGUMENT = "with."
_TAKEN_BACK_BY = {"accept": "take-back", "reject": "take-back", "snooze": "wake"}
_DECIDED = (Status.ACCEPTED, Status.CONFIRMED, Status.REJECTED)


@router.get("/findings/{id_}")
def show(visit: Visit, filters: Filters, id_: str) -> Response:
    return _page(visit, filters, visit.client.findings.show(id_), Fields())


@router.post("/findings/{id_}")
def decide(visit: Visit, filters: Filters, id_: str, typed: Typed) -> Response:
    findings, action = visit.client.findings, typed.get("action", "")
    request = _request(id_, typed)
    # Asked first, since a decision takes the finding out of its place.
    following = filters.place(findings, id_).next
    try:
        if action == "preview":
            trial = findings.preview(id_, request.move, request.arguments)
            return _page(visit, filters, findings.show(id_), typed, trial=trial)
        outcome = findings.decide(visit.person, request)
    except (BadInput, Refused) as error:
        return _refusal(visit, filters, findings.show(id_), typed, error)
    undo = _TAKEN_BACK_BY.get(action) if outcome.done else None
    notice = Notice(outcome.message, outcome.done, outcome.id, undo, outcome.paused)
    unmended = action == "accept" and outcome.status == Status.OPEN
    if undo is None or unmended:
        return visit.go(filters.at(f"/findings/{outcome.id}"), notice)
    return visit.go(filters.at(f"/findings/{following}" if following else "/"), notice)


def _request(id_: str, typed: Fields) -> Request:
    action, reason = typed.get("action", ""), typed.get("reason", "").strip()
    if action == "take-back":
        return Request("undo", id_, requeue=True, own=True)
    if action == "wake":
        return Request("snooze", id_, until="0d")
    arguments = [
        (name.removeprefix(_ARGUMENT), value)
        for name, value in typed.multi_items()
        if name.startswith(_ARGUMENT) and value.strip()
    ]
    return Request(action, id_, reason, typed.get("move"), arguments, typed.get("until", ""))


def _refusal(
    visit: Visit, filters: Filters, finding: FullFinding, typed: Fields, error: Exception
) -> Response:
    refused = isinstance(error, Refused)
    moved = finding["status"] in _DECIDED and finding["status"] != typed.get("seen", finding["status"])
    overtaken = refused and moved and finding["status_by"] != str(visit.person)
    status = 409 if refused else 400
    return _page(visit, filters, finding, typed, status, problem=str(error), overtaken=overtaken)


def _page(
    visit: Visit, filters: Filters, finding: FullFinding, typed: Fields, status: int = 200, **more: Any
) -> Response:
    findings, id_ = visit.client.findings, finding["id"]
    texts = marked(finding["texts"])
    return visit.page(
        "finding.html",
        status,
        finding=finding,
        picture=argument_picture(findings.surroundings(id_)),
        texts=list(zip(finding["about"], texts, strict=True)),
        claims=dict(zip(finding["about"], finding["texts"], strict=True)),
        differing=any(differs for text in texts for _, differs in text),
        snoozed=findings.is_snoozed(finding),
        filters=filters,
        place=filters.place(findings, id_),
        typed=typed,
        **more,
    )
