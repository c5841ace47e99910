"""How long work reports on itself, without knowing who is listening."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and the total."""


def unwatched(task: str, done: int, total: int) -> None:
    """The `Progress` of work that nobody is watching."""
