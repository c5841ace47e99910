"""The daemons' page, and what its forms send."""

from fastapi import APIRouter, Response

from daemons.api.daemons import Resumed
from daemons.errors import Stale
from daemons.web.drawing import rejection_plot
from daemons.web.forms import Typed
from daemons.web.pages.notices import Notice
from daemons.web.pages.visit import Visit
from daemons.web.wording import counted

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
    reason, version = typed.get("reason", "").strip(), typed.get("version")
    try:
        done = visit.client.daemons.resume(visit.person, name, reason, without, again, version=version)
    except Stale as error:
        return visit.go("/daemons", Notice(f"Nothing was changed: {error}.", done=False))
    return visit.go("/daemons", Notice(f"{done['name']} is active.{_left_off(done, without)}"))


@router.post("/daemons/{name}/rules")
def choose_rules(visit: Visit, name: str, typed: Typed) -> Response:
    without = typed.getlist("without")
    done = visit.client.daemons.choose_rules(visit.person, name, without, typed.getlist("again"))
    said = f"The rules of {done['name']} are saved. It is {done['state']}."
    return visit.go("/daemons", Notice(said + _left_off(done, without)))


@router.post("/daemons/{name}/run")
def run(visit: Visit, name: str) -> Response:
    name = visit.client.daemons.ask_to_run(visit.person, name)
    return visit.go("/daemons", Notice(f"{name} will run in a few seconds."))


@router.post("/daemons/ask-again")
def ask_again(visit: Visit) -> Response:
    questions = counted(len(visit.client.daemons.ask_again(visit.person)["findings"]), "question")
    return visit.go("/daemons", Notice(f"The next run will ask {questions} again."))


def _left_off(done: Resumed, rules: list[str]) -> str:
    withdrawn = counted(done["withdrawn"], "finding")
    return f" It runs without {', '.join(rules)}: {withdrawn} withdrawn." if rules else ""
