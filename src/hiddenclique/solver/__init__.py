"""The search for the largest, the heaviest or the hidden clique.

`find` poses a `Problem` and makes a `Plan`, which runs one of the `methods` and ends in a `Result`. The library's own
methods let the engines of `planted`, `local` and `exact` take turns. These words are used throughout.

- The hidden set is the set of k vertices that a model has planted. Its pairs are edges with the probability q, and all
  other pairs with the probability p.
- Message passing gives each vertex a belief, which is the estimated chance that it is in the hidden set, and improves
  the beliefs in iterations. A field is the logarithm of a belief's odds, up to a constant.
- Cleaning turns scores that are roughly right into a clique or a dense set.
- A guess assumes that some vertices are in the hidden set, and searches only their common neighbours.
- Peeling deletes a vertex of least degree, again and again. The c-core is what is left when all degrees are at least c.
- The incumbent holds the best set that has been found, and the best bound that has been proved.
- An engine is a search that can be run for a while, put aside and resumed.
- Work is an estimate of running time, in nanoseconds of an ordinary core. It comes from formulas and never from the
  clock, so that searches can be repeated exactly.
- A regime is a kind of graph. It decides the portfolio, which is the engines that run and each one's share of the work.
"""
