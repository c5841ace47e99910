"""`daemons.connect`: the `Client` for a program of one's own, on a home or over HTTP."""

import os
from collections.abc import Callable
from functools import cache, partial
from inspect import getmembers, isclass, signature
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx2
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from daemons import errors, places
from daemons.api import Client
from daemons.api.routes import ROUTES, Route
from daemons.api.session import Session
from daemons.errors import BadInput, DaemonsError, Forbidden
from daemons.model.actor import Agent, Caller, Person

_PATIENCE_SECONDS = 300
_ERRORS = {name: kind for name, kind in getmembers(errors, isclass) if issubclass(kind, DaemonsError)}
_ERRORS_BY_STATUS = {400: BadInput, 401: Forbidden, 403: Forbidden}
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def connect(
    target: str | os.PathLike[str] | None = None,
    *,
    token: str | None = None,
    person: str | None = None,
    agent: str | None = None,
) -> Client:
    """`target` is a home, by default the environment's, or the URL of `daemons serve` with a `token`.

    On a home, `person` or `agent` says who `me` is. Over HTTP the token does.
    """
    is_url = isinstance(target, str) and target.lower().startswith(("http://", "https://"))
    if is_url != bool(token) or sum(map(bool, (token, person, agent))) > 1:
        raise BadInput("give a URL with a token, or a home with at most one of person and agent")
    if token:
        return _Remote(str(target), token)
    caller = Agent(agent) if agent else Person(person) if person else None
    return Client(Session(Path(target).expanduser().resolve() if target else places.home()), caller)


class _Remote(Client):
    def __init__(self, url: str, token: str) -> None:
        super().__init__(Session(Path()))
        headers = {"Authorization": f"Bearer {token.strip()}"}
        self._http = httpx2.Client(base_url=url, headers=headers, timeout=_PATIENCE_SECONDS)
        self._session.closing.enter_context(self._http)

    def _make_part(self, name: str) -> object:
        return _RemotePart(self, name)

    @property
    def me(self) -> Caller:
        if self._caller is None:
            said = self._send("GET", "/me")
            self._caller = Agent(said["name"]) if said["agent"] else Person(said["name"], said["read_only"])
        return self._caller

    def call(self, route: Route, /, *positional: Any, **named: Any) -> Any:
        arguments = signature(route.method).bind(None, *positional, **named).arguments
        if route.caller and arguments[route.caller] != self.me:
            raise Forbidden(f"this token acts only as {self.me}. Pass client.me")
        given = {}
        for name, input_ in route.inputs.items():
            if input_.parameter in arguments:
                value = arguments[input_.parameter]
                given[name] = to_jsonable_python(getattr(value, input_.field) if input_.field else value)
        # Unescaped, an id of one or two dots would be read as a step in the path.
        ids = {name: quote(given.pop(name), safe="").replace(".", "%2E") for name in route.in_path}
        given = {name: value for name, value in given.items() if value is not None}
        sent = {"params" if route.verb == "GET" else "json": given}
        answer = self._send(route.verb, route.path.format(**ids), **sent)
        return _adapter(route.types["return"]).validate_python(answer[route.under] if route.under else answer)

    def _send(self, verb: str, path: str, **sent: Any) -> Any:
        try:
            response = self._http.request(verb, f"/api{path}", **sent)
            answer = response.json()
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise DaemonsError(f"{self._http.base_url} gave no answer that can be read: {error}") from error
        # A decision that came too late has the status 409, and is an outcome all the same.
        if response.is_success or "done" in answer:
            return answer
        kind = _ERRORS.get(answer.get("kind")) or _ERRORS_BY_STATUS.get(response.status_code, DaemonsError)
        raise kind(answer.get("error"), field=answer.get("field"))


class _RemotePart:
    def __init__(self, client: _Remote, part: str) -> None:
        self._client, self._part = client, part

    def __getattr__(self, name: str) -> Any:
        for route in ROUTES:
            if route.name == f"{self._part}.{name}":
                return partial(self._client.call, route)
        raise AttributeError(f"{self._part}.{name} needs a home, and cannot be called over HTTP")
