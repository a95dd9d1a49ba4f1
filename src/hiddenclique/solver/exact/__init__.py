"""Proofs that a clique is the best: branch and bound, its checkpoints, and the bound by an eigenvalue.

- A clique's value is its size or, if the vertices have weights, their sum.
- A place is a vertex's position in the order of the search.
- Task t is the search among the cliques whose first place is t. Its members are the later neighbours of that place.
- A part is a piece of a task: some places that are fixed as a clique, and the candidates for extending it.
- A lane is one depth-first search that can pause. In each round, every lane that has work gets one turn.
- The remainder of a proof is the tasks and parts that are left.
- A colour class is a set of vertices with no edge among them, so a clique holds at most one of them.
"""
