"""The list of judgments, a record's page with its forms, and calibration."""

from fastapi import APIRouter, Response

from daemons.api.judgments import CLOSED, FILTERS, MAX_TEXT, JudgmentView, state_as_sentence
from daemons.errors import BadInput, Refused
from daemons.web.drawing import reliability_plot
from daemons.web.forms import Fields, Typed, status_of
from daemons.web.pages.notices import Notice
from daemons.web.pages.queue import PAGE
from daemons.web.pages.visit import PageNumber, Visit, page_count
from daemons.web.wording import sentence

router = APIRouter()


@router.get("/judgments")
def judgments(visit: Visit, state: str = "", page: PageNumber = 1) -> Response:
    found = visit.client.judgments.page(state, claim=None, offset=(page - 1) * PAGE, limit=PAGE)
    pages = page_count(found["total"], PAGE)
    if page > pages:
        return judgments(visit, state, pages)
    about = visit.client.judgments.claim_texts(found["judgments"])
    paging = {"page": page, "pages": pages}
    return visit.page("judgments.html", state=state.lower(), states=FILTERS, about=about, **paging, **found)


@router.get("/calibration")
def calibration(visit: Visit) -> Response:
    scores = visit.client.judgments.calibration(visit.person)
    return visit.page("calibration.html", plot=reliability_plot, **scores)


@router.get("/judgments/{id_}")
def show(visit: Visit, id_: str) -> Response:
    return _page(visit, id_)


@router.post("/judgments/{id_}")
def act(visit: Visit, id_: str, typed: Typed) -> Response:
    try:
        done = _do(visit, id_, typed)
    except (BadInput, Refused) as error:
        return _page(visit, id_, status_of(error), str(error).replace(id_, "this judgment"))
    if typed["action"] == "append":
        return visit.go(f"/judgments/{done['id']}", Notice("Your words are appended."))
    said = sentence(state_as_sentence(done).replace(done["id"], "this judgment"))
    return visit.go(f"/judgments/{done['id']}", Notice(said, not done["cause"]))


def _do(visit: Visit, id_: str, typed: Fields) -> JudgmentView:
    records, person, text = visit.client.judgments, visit.person, typed.get("text", "")
    seen = typed.get("version", "")
    revision = int(seen) if seen.isdecimal() and len(seen) < 19 else None
    match typed.get("action"):
        case "settle":
            source = typed.get("other", "").strip() or typed.get("source") or None
            return records.settle(person, id_, typed.get("outcome", ""), text, source, revision)
        case "dispute":
            return records.dispute(person, id_, text, revision)
        case "append":
            return records.append(person, id_, text)
    raise BadInput("the action is settle, dispute or append")


def _page(visit: Visit, id_: str, status: int = 200, problem: str | None = None) -> Response:
    view = visit.client.judgments.read(visit.person, id_)
    about = visit.client.judgments.claim_texts([view])
    more = {"closed": view["state"] in CLOSED, "longest": MAX_TEXT}
    return visit.page("judgment.html", status, judgment=view, about=about, problem=problem, **more)
