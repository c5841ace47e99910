"""What every page starts from: a signed-in person, and what they sent."""

from typing import Annotated, Any

from fastapi import Depends
from fastapi.responses import RedirectResponse, Response

from daemons.web.access import Api, Reviewer
from daemons.web.forms import Typed
from daemons.web.pages.notices import NOTICES, Notice
from daemons.web.pages.rendering import rendered


class _Visit:
    def __init__(self, _: Typed, person: Reviewer, client: Api, said: str = "") -> None:
        """The form is read first, so that someone whose sign-in has ended gets their words back."""
        self.person, self.client, self._ticket = person, client, said

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        notice = NOTICES.take(self.person, self._ticket)
        return rendered(
            template, status, person=self.person, now=self.client.daemons.now(), notice=notice, **values
        )

    def go(self, address: str, notice: Notice) -> Response:
        ticket = NOTICES.leave(self.person, notice)
        return RedirectResponse(f"{address}{'&' if '?' in address else '?'}said={ticket}", 303)


Visit = Annotated[_Visit, Depends()]
