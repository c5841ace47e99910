"""The application layer. Every front end calls the `Client`, and nothing deeper."""

from importlib import import_module
from typing import TYPE_CHECKING, Self

from daemons import places
from daemons.api.session import Say, Session, Watching
from daemons.errors import BadInput
from daemons.model.actor import Caller
from daemons.workspace import Workspace

if TYPE_CHECKING:
    from daemons.api.admin import Admin
    from daemons.api.agents import Agents
    from daemons.api.choices import Choices
    from daemons.api.claims import Claims
    from daemons.api.daemons import Daemons
    from daemons.api.debates import Debates
    from daemons.api.files import Files
    from daemons.api.findings import Findings
    from daemons.api.judgments import Judgments
    from daemons.api.log import Log
    from daemons.api.reading import Reading
    from daemons.api.reviewers import Reviewers
    from daemons.api.rules import Rules
    from daemons.api.runs import Runs

_BUILT_ON = {"agents": ["debates"], "choices": ["debates"], "claims": ["debates"], "reading": ["runs"]}


class Client:
    """Each part is loaded at its first use, since a command would wait longer for all than for its work."""

    admin: "Admin"
    agents: "Agents"
    choices: "Choices"
    claims: "Claims"
    daemons: "Daemons"
    debates: "Debates"
    files: "Files"
    findings: "Findings"
    judgments: "Judgments"
    log: "Log"
    reading: "Reading"
    reviewers: "Reviewers"
    rules: "Rules"
    runs: "Runs"

    def __init__(self, session: Session, caller: Caller | None = None) -> None:
        self._caller = caller
        self._session, self.home = session, session.home

    # Hidden from mypy, which would let any misspelt name pass.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            if name not in Client.__annotations__:
                raise AttributeError(f"a Client has no part {name!r}")
            # Two threads may both make it, and must then use the same one.
            return vars(self).setdefault(name, self._make_part(name))

    def _make_part(self, name: str) -> object:
        kind = getattr(import_module(f"{__name__}.{name}"), name.title())
        return kind(self._session, *(getattr(self, other) for other in _BUILT_ON.get(name, ())))

    @property
    def me(self) -> Caller:
        """Whom it was opened for, to pass to whatever writes."""
        if self._caller is None:
            raise BadInput("say who you are: connect(person=NAME) or connect(agent=NAME)")
        return self._caller

    @classmethod
    def open(cls, say: Say, watching: Watching) -> Self:
        """On the home and the database that the environment names."""
        return cls(Session(places.home(), say, watching))

    @classmethod
    def over(cls, space: Workspace) -> Self:
        """On a workspace that the caller has opened, and will close."""
        session = Session(space.home)
        session.space = session.unexamined = space
        return cls(session)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.closing.close()
