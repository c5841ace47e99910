"""Plain types and pure functions: the graph, changes, findings. No I/O."""
