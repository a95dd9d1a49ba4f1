"""Recovering a hidden set of an assumed size from G(n, p, k, q), by message passing, guessing and cleaning."""
