"""The search for tightly linked groups in a network whose degrees are uneven.

`find_groups` makes a `GroupSearch`, takes significant sets from `sources.py` and `coordinated.py`, and hands them to
`ranking.py`. The evidence from times is in `timing/`. Which groups are hidden is decided in `hidden_rule.py` alone,
from the measures of `outside_ties.py` and `overlap.py`.

These words are used throughout.

- The null model is a random graph with the same expected degrees. It gives each vertex a number x, and links two
  vertices with the probability min(1, x_u x_v). A vertex's mass is min(1, x).
- The surprise of a set is minus the natural logarithm of a bound on its p-value under that model. Its price is the part
  of the bound that pays for having looked at every set.
- A view is some of the graph's edges, with a null model.
- A vertex's links are its edges into a set.
- A seed is a pair of vertices from which a set is grown.
- A part is a class of a partition by the Louvain method.
- A suspect is a vertex that the caller named in `around`.
- A candidate is a tight set that is not significant.
- A normal score is the value that a weight would have, by its rank, if the weights were standard normal.
"""
