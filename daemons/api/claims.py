"""One claim: what surrounds it, and what its strength is made of."""

from daemons.api.session import Part


class Claims(Part):
    pass
