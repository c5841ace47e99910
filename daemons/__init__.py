"""Daemons that tend an argument graph in Neo4j. The timer observes, a person decides."""
