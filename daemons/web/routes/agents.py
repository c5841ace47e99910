"""Routes for agents' proposals, and for `daemons.connect`."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from daemons.api import calls
from daemons.api.agents import Proposal
from daemons.api.claims import EditTrial
from daemons.api.findings import Outcome
from daemons.model.actor import Agent, Person
from daemons.web.access import Anyone, Api

router = APIRouter()


@router.get("/me")
def me(caller: Anyone) -> dict[str, str | bool]:
    """Whose token it is."""
    read_only = isinstance(caller, Person) and caller.read_only
    return {"name": caller.name, "agent": isinstance(caller, Agent), "read_only": read_only}


@router.post("/proposals")
def propose(agent: Anyone, client: Api, proposal: Proposal) -> Outcome:
    """With an agent's token. It waits in the queue for a person."""
    return client.agents.propose(agent, proposal)


@router.post("/proposals/preview")
def preview_proposal(agent: Anyone, client: Api, proposal: Proposal) -> EditTrial:
    """What accepting it would do. Nothing is stored."""
    return client.agents.preview(agent, proposal)


@router.post("/call/{part}/{method}")
def call(
    caller: Anyone, client: Api, part: str, method: str, given: Annotated[dict[str, Any], Body()]
) -> Any:
    """A method of the Python client, with its arguments by name."""
    return calls.call(client, caller, part, method, given)
