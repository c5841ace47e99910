"""Keeps people's text from rearranging a page."""

from daemons.terminal import inert


def harmless(value: object) -> object:
    """Spells out control characters and direction overrides, as in a terminal. Markup is ours, and passes."""
    return inert(value.replace("\r\n", "\n")) if type(value) is str else value
