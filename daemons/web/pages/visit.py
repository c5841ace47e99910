"""What every page starts from: a signed-in person, and what they sent."""

from math import ceil
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, Query
from fastapi.responses import RedirectResponse, Response

from daemons.errors import DaemonsError
from daemons.web.access import Api, Reviewer
from daemons.web.forms import Fields, Typed, status_of, unsent
from daemons.web.pages.messages import in_words
from daemons.web.pages.notices import DRAFTS, NOTICES, Notice
from daemons.web.pages.rendering import rendered


class _Visit:
    def __init__(self, typed: Typed, person: Reviewer, client: Api, said: str = "", draft: str = "") -> None:
        """The form is read first, so that someone whose sign-in has ended gets their words back."""
        self.person, self.client, self._ticket = person, client, said
        self.typed = typed or DRAFTS.read(person, draft) or Fields()

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        """Its forms hold what was typed."""
        notice, now = NOTICES.take(self.person, self._ticket), self.client.daemons.now()
        return rendered(
            template, status, person=self.person, now=now, notice=notice, typed=self.typed, **values
        )

    def refuse(self, template: str, error: DaemonsError, /, *ids: str, **values: Any) -> Response:
        """`ids` are those of the claims that the page is about."""
        problem = self.in_words(str(error), *ids)
        return self.page(template, status_of(error), problem=problem, wrong_field=error.field, **values)

    def in_words(self, message: str, *ids: str) -> str:
        chosen = (value for name, value in self.typed.multi_items() if name.startswith(("pick.", "fixed.")))
        return in_words(self.client, message, [*ids, *chosen], self.typed.get("edit"))

    def go(self, address: str, notice: Notice) -> Response:
        """After a form was acted on. What the others hold goes along."""
        return self._redirect(address, unsent(self.typed), said=NOTICES.leave(self.person, notice))

    def show_again(self, address: str, typed: Fields) -> Response:
        """At an address of its own, so that Back and Reload send no form again."""
        return self._redirect(address, typed)

    def _redirect(self, address: str, draft: Fields, **tickets: str) -> Response:
        if draft:
            tickets["draft"] = DRAFTS.leave(self.person, draft)
        return RedirectResponse(f"{address}{'&' if '?' in address else '?'}{urlencode(tickets)}", 303)


Visit = Annotated[_Visit, Depends()]
PageNumber = Annotated[int, Query(ge=1, le=10**9)]


def page_count(total: int, size: int) -> int:
    """An empty list still has a page."""
    return max(1, ceil(total / size))
