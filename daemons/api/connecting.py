"""`daemons.connect`: the `Client` for a program of one's own, on a home or over HTTP."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import httpx2

from daemons import errors, places
from daemons.api import Client
from daemons.api.calls import is_offered, method_of
from daemons.api.session import Part, Session
from daemons.errors import BadInput, DaemonsError, Forbidden
from daemons.model.actor import Agent, Caller, Person

_PATIENCE_SECONDS = 300
_ERRORS = {
    name: one for name, one in vars(errors).items() if isinstance(one, type) and issubclass(one, DaemonsError)
}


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
        for name in [name for name, part in vars(self).items() if isinstance(part, Part)]:
            setattr(self, name, _RemotePart(self, name))

    @property
    def me(self) -> Caller:
        if self._caller is None:
            said = self._sent("GET", "/api/me")
            self._caller = Agent(said["name"]) if said["agent"] else Person(said["name"], said["read_only"])
        return self._caller

    def call(self, part: str, name: str, /, *positional: Any, **named: Any) -> Any:
        method = method_of(part, name)
        _, *given = method.signature.bind(None, *positional, **named).arguments.items()
        arguments = dict(given)
        if method.caller and arguments.pop(method.caller) != self.me:
            raise Forbidden(f"this token acts only as {self.me}. Pass client.me")
        body = {key: method.parameters[key].dump_python(one, mode="json") for key, one in arguments.items()}
        return method.result.validate_python(self._sent("POST", f"/api/call/{part}/{name}", body))

    def _sent(self, verb: str, path: str, body: object = None) -> Any:
        try:
            response = self._http.request(verb, path, json=body)
            answer = response.json()
        except (httpx2.HTTPError, ValueError) as error:
            raise DaemonsError(f"{self._http.base_url} gave no answer that can be read: {error}") from error
        if response.is_success:
            return answer
        kind = _ERRORS.get(
            answer.get("kind"), Forbidden if response.status_code in (401, 403) else DaemonsError
        )
        raise kind(answer.get("error"), field=answer.get("field"))


class _RemotePart:
    def __init__(self, client: _Remote, part: str) -> None:
        self._client, self._part = client, part

    def __getattr__(self, name: str) -> Any:
        if not is_offered(self._part, name):
            raise AttributeError(f"{self._part}.{name} needs a home, and cannot be called over HTTP")
        return partial(self._client.call, self._part, name)
