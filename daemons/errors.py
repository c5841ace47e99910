"""The failures that a user is told about in words, each with its exit code."""


class DaemonsError(Exception):
    """Something failed for a reason that the message explains."""

    exit_code = 1


class BadInput(DaemonsError):
    """A file, setting or argument is wrong. The message names the place and the cause."""

    exit_code = 2


class NotFound(BadInput):
    """An id names nothing."""


class Refused(DaemonsError):
    """The gate or the rules of review said no, and nothing was changed."""


class Stale(Refused):
    """The graph is no longer as a change expects it."""


class Blocked(DaemonsError):
    """A model that the work needs is not to be had. Nothing answers in its place."""


class DatabaseDown(DaemonsError):
    """Neo4j does not answer."""


class ReplyLost(DatabaseDown):
    """Neo4j was asked to commit, and did not say whether it had."""
