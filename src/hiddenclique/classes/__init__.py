"""Sorting the vertices into classes, where the chance of an edge depends only on the classes of its ends.

`projection` is McSherry's algorithm, and uses `kmeans`. `likelihood`, `rearranging` and `regularised` are our
additions to it. `finding` runs them in turn.
"""
