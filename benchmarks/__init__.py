"""Speed, measured side by side with plain Cypher. `docs/speed.md` has the method and the figures."""
