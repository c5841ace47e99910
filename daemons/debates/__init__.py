"""The graph as debates: the catalog of them, one as an outline, and search."""
