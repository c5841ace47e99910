"""A run of one daemon, as steps over a `Plan`: plan, scan, consult, reconcile, record.

Each step returns a new value and keeps nothing. `run.py` puts them in order. `check` and `try_on` write
nothing, so they stop after the scan.
"""
