"""The daemons' page, with pause and resume."""

from fastapi import APIRouter, Response

from daemons.web.drawing import rejection_plot
from daemons.web.pages.notices import Notice
from daemons.web.pages.visit import Typed, Visit
from daemons.web.pages.wording import counted

router = APIRouter()


@router.get("/daemons")
def daemons(visit: Visit) -> Response:
    return visit.page("daemons.html", plot=rejection_plot, **visit.client.daemons.status())


@router.post("/daemons/{name}/pause")
def pause(visit: Visit, name: str, typed: Typed) -> Response:
    done = visit.client.daemons.pause(visit.person, name, typed.get("reason", "").strip())
    said = "is paused. Its open findings stay in the queue" if done["changed"] else "was paused already"
    return visit.go("/daemons", Notice(f"{done['name']} {said}.", done["changed"]))


@router.post("/daemons/{name}/resume")
def resume(visit: Visit, name: str, typed: Typed) -> Response:
    without, again = typed.getlist("without"), typed.getlist("again")
    done = visit.client.daemons.resume(visit.person, name, typed.get("reason", "").strip(), without, again)
    said = f"{done['name']} is active."
    if without:
        said += f" It runs without {', '.join(without)}: {counted(done['withdrawn'], 'finding')} withdrawn."
    return visit.go("/daemons", Notice(said))
