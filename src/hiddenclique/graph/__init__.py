"""Graphs: what users hold, what algorithms may ask, and the ways to store one. These words are used throughout.

- A vertex is a number from 0 to n - 1, and its label is the caller's name for it.
- A `Graph` is what users hold: an adjacency with its labels, sides and weights.
- An `Adjacency` says which pairs are edges, and is what algorithms take. Its subclasses are the storages: a bit matrix
  (`dense.py`), lists of neighbours (`sparse.py`), a random graph that is drawn afresh for each use (`implicit.py`), and
  the complement of another graph (`complement.py`).
- `Edges` is the table that readers produce. Each row runs from its tail to its head.
- A pass reads the whole graph once. What is at hand can be had without one.
- To peel a graph is to delete a vertex of least degree, again and again.
- A `Batch` holds several graphs, so that one call multiplies by all of them.
- A place is a vertex's position in a part of a graph, and so its number there.
"""
