"""Sorting the vertices into classes, where the chance of an edge depends only on the classes of its ends.

`partition.py` is the public function, and `search.py` runs the stages in turn. `projection.py` is McSherry's algorithm,
which ends in `kmeans.py`. `likelihood.py`, `split_and_merge.py` and `regularised.py` are our additions to it.

- m is the number of classes, and A is the adjacency matrix.
- A *belief* is the probability that a vertex belongs to a class.
- A *fit* is the beliefs of all vertices, with a score for how likely they make the graph.
"""
