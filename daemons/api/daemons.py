"""How the daemons are doing, and pausing or resuming one."""

from daemons.api.session import Part


class Daemons(Part):
    pass
