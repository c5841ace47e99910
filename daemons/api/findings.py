"""The queue, and what a person decides about a finding."""

from daemons.api.session import Part


class Findings(Part):
    pass
