"""What every page starts from: a signed-in person, and what they sent."""

from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import RedirectResponse, Response
from starlette.datastructures import ImmutableMultiDict

from daemons.web.access import Api, Reviewer
from daemons.web.pages.notices import Notice, Notices
from daemons.web.pages.rendering import rendered

Fields = ImmutableMultiDict[str, str]
_NOTICES = Notices()


class _Visit:
    def __init__(self, person: Reviewer, client: Api, said: str = "") -> None:
        self.person, self.client, self._ticket = person, client, said

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        notice = _NOTICES.take(self.person, self._ticket)
        return rendered(
            template, status, person=self.person, now=self.client.daemons.now(), notice=notice, **values
        )

    def go(self, address: str, notice: Notice) -> Response:
        ticket = _NOTICES.leave(self.person, notice)
        return RedirectResponse(f"{address}{'&' if '?' in address else '?'}said={ticket}", 303)


async def _typed(request: Request) -> Fields:
    form = await request.form(max_files=0, max_fields=10_000)
    # A browser sends every line break as CR LF.
    return Fields([(name, str(value).replace("\r\n", "\n")) for name, value in form.multi_items()])


Visit = Annotated[_Visit, Depends()]
Typed = Annotated[Fields, Depends(_typed)]
