"""Who is asking. Without a reviewer's token, nothing of the graph is shown."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from daemons.api import Client
from daemons.model.actor import Person
from daemons.model.codec import digest

router = APIRouter(include_in_schema=False)
_BEARER = HTTPBearer(auto_error=False, description="The token that `daemons reviewer add NAME` gave.")
_COOKIE_SECONDS = 30 * 86400


def _client(request: Request) -> Client:
    client: Client = request.app.state.client
    return client


Api = Annotated[Client, Depends(_client)]


def _reviewer(
    request: Request, client: Api, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> Person:
    token = bearer.credentials if bearer else request.cookies.get(_cookie(client), "")
    person = _holder(client, token)
    # A browser adds the cookie to whatever any site makes it send, but never a bearer token.
    if not bearer and request.method not in ("GET", "HEAD") and "origin" not in request.headers:
        raise HTTPException(
            403, "This request does not say which page sent it. A script should send its token."
        )
    request.state.person = person
    return person


Reviewer = Annotated[Person, Depends(_reviewer)]


@router.get("/sign-in")
def sign_in_by_link(client: Api, token: str = "") -> RedirectResponse:
    _holder(client, token)
    # The redirect takes the token out of the address bar.
    response = RedirectResponse("/", 303)
    secure = (client.reviewers.web.url or "").startswith("https:")
    response.set_cookie(
        _cookie(client), token.strip(), _COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure
    )
    return response


@router.post("/sign-in")
def sign_in_by_form(client: Api, token: Annotated[str, Form()] = "") -> RedirectResponse:
    # People paste the whole link, too.
    return sign_in_by_link(client, token.rpartition("=")[2])


@router.post("/sign-out")
def sign_out(client: Api) -> RedirectResponse:
    response = RedirectResponse("/", 303)
    response.delete_cookie(_cookie(client))
    return response


def _holder(client: Client, token: str) -> Person:
    if person := client.reviewers.holder(token):
        return person
    why = (
        "That token is not known here, or has been revoked." if token else "Sign in with a reviewer's token."
    )
    raise HTTPException(401, why, {"WWW-Authenticate": "Bearer"})


def _cookie(client: Client) -> str:
    # Cookies are shared across ports, and several homes may be served from one machine.
    return f"daemons-{digest(str(client.home))[:8]}"
