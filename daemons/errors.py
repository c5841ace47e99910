"""The failures that a user is told about in words, each with its exit code."""

from collections.abc import Callable
from typing import NamedTuple


class Input(NamedTuple):
    """Stands in a message for a field of the request, which each front end has its own word for."""

    name: str


class DaemonsError(Exception):
    """Something failed for a reason that the message explains. Its parts are texts and `Input`s."""

    exit_code = 1

    def __init__(self, *parts: object, field: str | None = None) -> None:
        super().__init__(*parts)
        self.field = field or next((part.name for part in parts if isinstance(part, Input)), None)
        """The one at fault, so that a form can show the message beside it."""

    def worded(self, word: Callable[[str], str]) -> str:
        return "".join(word(part.name) if isinstance(part, Input) else str(part) for part in self.args)

    def __str__(self) -> str:
        return self.worded(lambda name: f"the {name.replace('_', ' ')}")


class BadInput(DaemonsError):
    """A file, setting or argument is wrong. The message names the place and the cause."""

    exit_code = 2


def wrong_value(field: str, why: object) -> BadInput:
    return BadInput(f"{field}: {why}", field=field)


class NotFound(BadInput):
    """An id names nothing."""


class Refused(DaemonsError):
    """The gate or the rules of review said no, and nothing was changed."""


class Forbidden(Refused):
    """Whoever asks may not do this at all."""


class TooMany(Refused):
    """An agent has reached its rate limit."""


class Stale(Refused):
    """The graph is no longer as a change expects it."""


class Blocked(DaemonsError):
    """Something that the work needs, such as a model, is not to be had. Nothing answers in its place."""


class DatabaseDown(DaemonsError):
    """Neo4j does not answer."""


class DiskFull(DatabaseDown):
    """The local Neo4j is given no more to write, while its disk still has room for what is under way."""


class ServerTooOld(DaemonsError):
    """This release of Neo4j is not supported."""


class OverMemoryLimit(DaemonsError):
    """Neo4j ended a transaction at its memory limit. Unlike an outage, this does not pass by waiting."""


class ReplyLost(DatabaseDown):
    """Neo4j was asked to commit, and did not say whether it had."""
