"""Files into the graph, and the graph into files."""

from daemons.api.session import Part


class Files(Part):
    pass
