"""What each rule looks for, and how its thresholds have fared."""

from daemons.api.session import Part


class Rules(Part):
    pass
