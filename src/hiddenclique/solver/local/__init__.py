"""Local search, which moves from one set to a similar one: walks, chains of pushes and the Metropolis process.

- A vertex misses a member of a clique if it is not adjacent to it, and fits if it misses none.
- A walker is one search over cliques, and its rule says how it chooses its moves. A chainer is one over
  independent sets.
- A search's record is the value of the best set that it has met.
- A team is several searches that take their turns side by side. Its leader is the one with the highest record.
"""
