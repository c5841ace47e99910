"""The database and the home: set-up, backups, audits and purges."""

from daemons.api.session import Part


class Admin(Part):
    pass
