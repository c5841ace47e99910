"""Who is asking. Without a reviewer's token, nothing of the graph is shown."""

import re
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from daemons.api import Client
from daemons.api.reviewers import SESSION_SECONDS
from daemons.errors import BadInput, Forbidden
from daemons.model.actor import AGENTS_MAY, Caller, Person
from daemons.model.codec import digest
from daemons.web.forms import Typed

router = APIRouter(include_in_schema=False)
_BEARER = HTTPBearer(
    auto_error=False,
    description="The token that `daemons reviewer add NAME` or `daemons agent add NAME` gave.",
)
_ACTING_FOR = "Acting-For"
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


def _client(request: Request) -> Client:
    client: Client = request.app.state.client
    return client


Api = Annotated[Client, Depends(_client)]


Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]


def _anyone(request: Request, client: Api, bearer: Bearer) -> Caller:
    if bearer and _ACTING_FOR not in request.headers and (agent := client.agents.holder(bearer.credentials)):
        return agent
    return _reviewer(request, client, bearer)


def _reviewer(request: Request, client: Api, bearer: Bearer) -> Person:
    if bearer:
        if client.agents.holder(bearer.credentials):
            raise Forbidden(f"this is for people. {AGENTS_MAY}")
        person = _known(client.reviewers.tokens.holder(bearer.credentials), bearer.credentials)
    else:
        secret = request.cookies.get(_cookie(client), "")
        person = _known(client.reviewers.tokens.signed_in(secret), secret)
    # A browser adds the cookie to whatever any site makes it send, but never a bearer token.
    if not bearer and request.method not in ("GET", "HEAD") and "origin" not in request.headers:
        raise HTTPException(
            403, "This request does not say which page sent it. A script should send its token."
        )
    request.state.person = person = _acting(request, person)
    client.daemons.probe.require_answer()
    return person


Reviewer = Annotated[Person, Depends(_reviewer)]
Anyone = Annotated[Caller, Depends(_anyone)]
"""A person or an agent."""


def _acting(request: Request, holder: Person) -> Person:
    """A service is nobody itself. It may read, and decides only for the user that the request names."""
    users = request.headers.getlist(_ACTING_FOR)
    if users and not holder.via:
        raise Forbidden(f"only a service's token can send {_ACTING_FOR}")
    if not users:
        if holder.via and request.method not in ("GET", "HEAD"):
            raise Forbidden(f"a service must name the id of the user that it acts for, in {_ACTING_FOR}")
        return holder
    user = users[0].encode("latin-1").decode(errors="surrogateescape")
    if len(users) > 1 or not user or not user.isprintable():
        raise BadInput(f"{_ACTING_FOR} takes one user's id, in UTF-8")
    return replace(holder, name=user)


@router.get("/sign-in")
def sign_in_by_link(client: Api, token: str = "", then: str = "/") -> RedirectResponse:
    if _known(client.reviewers.tokens.holder(token), token).via:
        raise Forbidden("a service's token is for the API, and cannot sign in")
    # The redirect takes the token out of the address bar. It never leads to another site.
    response = RedirectResponse(then if _OWN_PAGE.fullmatch(then) else "/", 303)
    secret, secure = (
        client.reviewers.tokens.sign_in(token),
        (client.reviewers.web.url or "").startswith("https:"),
    )
    response.set_cookie(
        _cookie(client), secret, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure
    )
    return response


@router.post("/sign-in")
def sign_in_by_form(client: Api, typed: Typed) -> RedirectResponse:
    # People paste the whole link, too.
    return sign_in_by_link(client, typed.get("token", "").rpartition("=")[2], typed.get("then", "/"))


@router.post("/sign-out")
def sign_out(request: Request, client: Api) -> RedirectResponse:
    client.reviewers.tokens.sign_out(request.cookies.get(_cookie(client), ""))
    response = RedirectResponse("/", 303)
    response.delete_cookie(_cookie(client))
    return response


def _known(person: Person | None, secret: str) -> Person:
    if person:
        return person
    why = (
        "That token is not known here, or has been revoked." if secret else "Sign in with a reviewer's token."
    )
    raise HTTPException(401, why, {"WWW-Authenticate": "Bearer"})


def _cookie(client: Client) -> str:
    # Cookies are shared across ports, and several homes may be served from one machine.
    return f"daemons-{digest(str(client.home))[:8]}"
