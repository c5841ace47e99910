"""The models and thresholds of the judged rules."""

from daemons.settings.base import Section


class Embedding(Section):
    pass


class Reuse(Section):
    pass


class Stance(Section):
    pass
