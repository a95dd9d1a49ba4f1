"""Proofs that a clique is the best: branch and bound, its checkpoints, and the bound by an eigenvalue."""
