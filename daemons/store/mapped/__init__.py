"""A graph with names of its own, seen and written in ours."""
