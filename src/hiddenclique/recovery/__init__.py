"""Recovering a hidden set of an assumed size from G(n, p, k, q), by message passing, guessing and cleaning.

In that model k of the n vertices are hidden. A pair of them is an edge with probability q, and any other pair with
probability p. The solver and the search for groups share this code. These words are used throughout.

- A belief is the probability that a vertex is hidden. Its field is the log-odds of that, but for a constant.
- Message passing updates all beliefs from those of the neighbours, with one matrix product for each iteration.
- The lead is how far the hidden vertices' fields lie above the others', in standard deviations.
- A guess is a few vertices that are taken to be hidden, so that only their common neighbours need be searched.
- A shortlist holds the vertices of highest score. Cleaning turns it into a clique, or for q < 1 a dense set of k.
- A hunt is all of these in turn, for one assumed size.
"""
