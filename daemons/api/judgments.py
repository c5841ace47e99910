"""Judgment records."""

from daemons.api.session import Part


class Judgments(Part):
    pass
