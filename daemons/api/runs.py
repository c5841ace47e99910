"""Running the daemons: once, on their timers, or as a check that writes nothing."""

from daemons.api.session import Part


class Runs(Part):
    pass
