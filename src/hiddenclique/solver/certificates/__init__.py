"""Certificates: files of evidence that no clique is better than a given one, which are checked with no search.

`writer.py` makes one from the transcript of a branch and bound. `checker.py` checks it, and imports nothing of ours, so
that a fault of the solver cannot hide itself. docs/formats.md gives the format.
"""
