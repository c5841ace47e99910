"""The one way to write: tiers, shapes, provenance and the log, in one transaction."""
