"""Who may sign in to the web page."""

from daemons.api.session import Part


class Reviewers(Part):
    pass
