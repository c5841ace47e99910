"""The log, and the digest of it."""

from daemons.api.session import Part


class Log(Part):
    pass
