"""Who may sign in to the web page, and at which address."""

from typing_extensions import TypedDict

from daemons.api.session import Part
from daemons.api.team import list_team
from daemons.errors import BadInput
from daemons.gate.gate import local_time
from daemons.model.actor import Person, folded, require_person
from daemons.model.events import timestamp
from daemons.rules.registry import installed
from daemons.service.admin import reviewers
from daemons.service.notifications.page_address import keep_port, page_address
from daemons.settings.serving import Web
from daemons.workspace import configured

SESSION_SECONDS = reviewers.SESSION_SECONDS


class Invitation(TypedDict):
    name: str
    token: str
    link: str | None
    """A service cannot sign in."""
    read_only: bool


class Reviewers(Part):
    @property
    def tokens(self) -> reviewers.Reviewers:
        """People's tokens and their browsers' sessions. An agent's token has no holder here."""
        return reviewers.Reviewers(self._session.home)

    def add(self, person: Person) -> Invitation:
        settings, daemons = configured(self._session.home), installed()
        require_person(person.name, (daemon.name for daemon in daemons))
        agents = reviewers.Reviewers(self._session.home, of_agents=True).listed()
        if folded(person.name) in (folded(one["name"]) for one in agents):
            raise BadInput(f"{person.name!r} is an agent's name; give the person one of their own")
        token = self.tokens.add(person, timestamp(local_time()))
        link = f"{page_address(self._session.home, settings.web)}/sign-in?token={token}"
        return {
            "name": person.name,
            "token": token,
            "link": None if person.via else link,
            "read_only": person.read_only,
        }

    def names(self) -> list[str]:
        """Of those to whom a finding can be assigned."""
        return list_team(self._session)

    def revoke(self, name: str) -> int:
        """Ends every token of that person, and counts them."""
        if not (count := self.tokens.revoke(name)):
            raise BadInput(f"{name!r} has no token. `daemons reviewer list` shows who has.")
        return count

    @property
    def web(self) -> Web:
        """The page's settings. The database need not answer."""
        return self._session.unexamined.settings.web

    def served_on(self, port: int) -> str:
        """Gives the page's address, and leaves the port in the home for later links."""
        keep_port(self._session.home, port)
        return page_address(self._session.home, self.web, port)
