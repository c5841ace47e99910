"""How files are read."""

from daemons.settings.base import Section


class Importing(Section):
    pass
