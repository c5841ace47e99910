"""The numbers of the proved rules."""

from daemons.settings.base import Section


class Staleness(Section):
    pass
