"""Local search: walks, annealing and the Metropolis process."""
